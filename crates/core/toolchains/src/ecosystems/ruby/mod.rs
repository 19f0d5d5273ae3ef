//! Ruby, with `RSpec`, minitest and test-unit.

mod report;

use tenter_text::listed;

use super::shell::own_script;
use crate::files::{FilePath, Folder};
use crate::report::json::JsonReports;
use crate::report::{Format, Summaries};
use crate::route::{Call, Walk};
use crate::tokens::{Syntax, begins, block, lines, tokenize};
use crate::toolchain::{BLANK, Toolchain};
use crate::{DeclaredTest, Detected, Ecosystem, Role};

pub(crate) const TOOLCHAIN: Toolchain = Toolchain {
    ecosystem: RUBY,
    extensions: &["rb", "rake"],
    generated_folders: &[("coverage", "Gemfile"), ("tmp", "config.ru")],
    dependency_folders: "vendor .bundle",
    variables: "SPEC_OPTS SPEC TEST TESTOPTS RUBYOPT RAKEOPT",
    hiding_marks: &["exit!", "exit 0", "exit(0)", "at_exit", "RSpec", "Minitest"],
    detect,
    follow,
    role,
    declared_tests,
    scratch_environment: |scratch| scratch.repointed_variables("RUBYLIB BUNDLE_GEMFILE"),
    formats: &[
        Format::new(RSPEC, || JsonReports::parser(report::ask_rspec, report::rspec)),
        Format {
            defaults: &[("TESTOPTS", "-v")],
            is_routine: |line| line.ends_with(" s = ."),
            ..Format::new(MINITEST, || Box::new(Summaries::new(report::minitest)))
        },
    ],
    ..BLANK
};

const RUBY: Option<Ecosystem> = Some(Ecosystem::Ruby);
const RSPEC: &str = "rspec";
const MINITEST: &str = "minitest";
const LOAD_EVERY_TEST: &str =
    r#"ruby -Ilib -Itest -e 'Dir["./test/**/{test_*,*_test}.rb"].each { |it| require it }'"#;

fn detect(folder: &Folder) -> Vec<Detected> {
    let has_tests = |name| {
        folder.has(name)
            && folder.child(name).test_files(Ecosystem::Ruby, "Gemfile").next().is_some()
    };
    let bundled = |command: &str| {
        let launcher = if folder.has("Gemfile") && folder.is_installed("bundle") {
            "bundle exec "
        } else {
            ""
        };
        format!("{launcher}{command}")
    };
    let mut commands = Vec::new();
    if has_tests("spec") {
        commands.push(bundled("rspec"));
    }
    if has_tests("test") {
        commands.push(if folder.has("bin/rails") {
            "bin/rails test".to_owned()
        } else if folder.mentions("Rakefile", "TestTask")
            || folder.mentions("Rakefile", "task :test")
        {
            bundled("rake test")
        } else {
            bundled(LOAD_EVERY_TEST)
        });
    }
    commands.iter().flat_map(|command| folder.tested_by(RUBY, command)).collect()
}

fn follow(call: &Call, walk: &mut Walk) -> bool {
    let is_test_file =
        |word: &tenter_bash::Word| word.text.ends_with("_test.rb") || word.text.contains("test_");
    match call.program() {
        "rspec" => {
            walk.runner(call, RUBY, RSPEC);
            walk.narrow_if(
                call,
                !call.has_only("-f= --format= -fd --color --no-color --order= --seed= -b"),
            );
            walk.named_settings(call, "-O --options");
        }
        "rails" if call.arguments("").operand(0) == "test" => {
            walk.runner(call, RUBY, MINITEST);
            walk.narrow_if(call, !call.has_only("test -v"));
        }
        "rake" => {
            walk.settings(call, "Rakefile *.rake");
            let is_for = |task, mark| {
                listed(task, call.arguments("").operand(0))
                    && call.folder.mentions("Rakefile", mark)
            };
            if is_for("test", "TestTask") {
                walk.runner(call, RUBY, MINITEST);
            } else if is_for("spec", "RSpec") {
                walk.runner(call, RUBY, RSPEC);
            } else {
                walk.lose_track(call.manner);
            }
            walk.narrow_if(call, !call.has_only("test spec"));
        }
        "ruby" if call.words().iter().any(is_test_file) => {
            walk.runner(call, RUBY, MINITEST);
            walk.narrow_if(call, !call.words().iter().any(|it| it.text.starts_with("Dir[")));
        }
        "rubocop" => walk.settings(call, ".rubocop*.yml"),
        _ => return false,
    }
    if let Some((binstub, _)) = own_script(call, &call.command.name, walk) {
        walk.script(binstub);
    }
    true
}

fn role(file: &FilePath) -> Option<Role> {
    match file.name {
        ".rspec" | ".rspec-local" | ".simplecov" => Some(Role::Settings),
        _ if !file.is_under(&["spec"])
            || file.is_under(&["lib", "src"]) && file.folders().next() != Some("spec") =>
        {
            None
        }
        _ if file.extension == "rb" => Some(Role::Test),
        _ => file.is_under(&["support", "data", "files", "vcr_cassettes"]).then_some(Role::Data),
    }
}

fn declared_tests(file: &FilePath, source: &str) -> Vec<DeclaredTest> {
    const SYNTAX: Syntax = Syntax { line_comment: "#", special: |_, _| None };
    let is_found = ["_spec", "_test"].iter().any(|it| file.stem.ends_with(it))
        || file.stem.starts_with("test_");
    if !is_found || source.contains("shared_examples") {
        return Vec::new();
    }
    let tokens = tokenize(source, &SYNTAX);
    let lines = lines(source, &tokens);
    let tests = lines.iter().enumerate().filter_map(|(position, line)| {
        let [keyword, name, ..] = line.tokens() else { return None };
        let name = match keyword.text {
            "def" if name.text.starts_with("test_") => name.text,
            "it" | "xit" | "specify" => {
                name.unquoted().filter(|it| !it.contains("#{") && !it.contains('\\'))?
            }
            _ => return None,
        };
        let body = &block(&lines[position..])[2..];
        let skips =
            begins(line.rest, "xit") || body.iter().any(|it| listed("skip pending", it.text));
        Some(DeclaredTest::new(name, skips, body))
    });
    tests.collect()
}
