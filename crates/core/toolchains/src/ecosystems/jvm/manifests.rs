//! The parts of Maven's and Gradle's files that steer tests.

use std::ops::Range;

use tenter_text::listed;

use crate::Version;
use crate::manifest::{Element, with_starting_elements};
use crate::tokens::{BRACED, Token, begins, extent, group, lines, spelling, tokenize};
use crate::versions::Change;

pub(super) fn starting_version(change: &Change) -> Option<Version> {
    Some(match change.file.name {
        "gradle.properties" => change.undone_if_lines_differ(&["test", "Test"]),
        "pom.xml" | "build.gradle" | "build.gradle.kts" if change.is_new => Version::Current,
        "pom.xml" if change.loses_word(|word| word.contains("<module>")) => change.undone(),
        "pom.xml" => with_starting_elements(change, steers_surefire),
        "settings.gradle" | "settings.gradle.kts" => change.undone_if(
            change.loses_word(|word| word.contains(['"', '\''])) || change.adds("xcludedTaskNames"),
        ),
        "build.gradle" | "build.gradle.kts" => change.with_starting_pieces(test_statements),
        _ => return None,
    })
}

fn steers_surefire(element: &Element) -> bool {
    let name = element.name();
    let plugin_marks = ["surefire", "failsafe", "testExcludes", "testIncludes", "<skip>"];
    let is_property = crate::files::parent(&element.path).ends_with("/properties")
        && !element.path.contains("/plugin/");
    match name {
        "plugin" => plugin_marks.iter().any(|mark| element.text.contains(mark)),
        "testSourceDirectory" | "testResources" => !element.path.contains("/plugin/"),
        _ if is_property => {
            listed("test groups excludedGroups argLine skipTests skipITs testFailureIgnore", name)
                || name.starts_with("maven.test.")
                || (name.starts_with("surefire.") && !name.ends_with("version"))
        }
        _ => false,
    }
}

/// The statements of a Gradle script that speak of tests, other than in their dependencies.
fn test_statements(source: &str) -> Vec<(String, Range<usize>)> {
    let tokens = tokenize(source, &BRACED);
    let statements = lines(source, &tokens).into_iter().filter_map(|line| {
        let code = without_dependencies(line.tokens());
        let is_about_tests = |token: &Token| {
            listed("test Test testing check ignoreFailures", token.unquoted().unwrap_or(token.text))
        };
        code.iter().any(is_about_tests).then(|| (spelling(&code), extent(line.tokens())))
    });
    statements.collect()
}

fn without_dependencies<'a>(mut tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let mut kept = Vec::new();
    while let [first, rest @ ..] = tokens {
        kept.push(*first);
        tokens = if begins(tokens, "dependencies {") { &rest[group(rest).len()..] } else { rest };
    }
    kept
}
