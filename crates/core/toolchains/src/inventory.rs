//! The tests that a source file declares.

use serde::{Deserialize, Serialize};
use tenter_text::{listed, without_bom};

use crate::files::FilePath;
use crate::tokens::{BRACED, Token, digest, group, inside, outermost, tokenize};
use crate::toolchain::toolchain_of;
use crate::{Role, role};

/// A test as its source shows it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DeclaredTest {
    /// The same as [`Test::name`](crate::Test::name) in a report.
    pub name: String,
    /// Whether a plain mark, such as `#[ignore]` or `skipif`, may skip it.
    pub has_skip_mark: bool,
    /// The same for the same code, whatever its name, layout and comments.
    pub body_digest: u64,
}

impl DeclaredTest {
    pub(crate) fn new(name: &str, has_skip_mark: bool, body: &[Token]) -> Self {
        Self { name: name.to_owned(), has_skip_mark, body_digest: digest(body) }
    }
}

/// The tests in `source`, the file at `path`, that its runner would plainly run by default.
pub fn declared_tests(path: &str, source: &str) -> Vec<DeclaredTest> {
    let file = FilePath::new(path);
    match toolchain_of(&file) {
        Some(toolchain) if role(path) != Role::Data => {
            (toolchain.declared_tests)(&file, &without_bom(source).replace("\r\n", "\n"))
        }
        _ => Vec::new(),
    }
}

/// How a language with classes and braces marks its tests.
pub(crate) struct MethodMarks {
    /// Attributes that make the next method a test.
    pub attributes: &'static str,
    /// The keyword before a method that is a test by its name, which starts with `test`.
    pub keyword: &'static str,
    /// Words before a method or a class, or within a method, that skip it.
    pub skipping: &'static str,
}

impl MethodMarks {
    /// The tests among the methods of the classes in `source`.
    pub fn declared_tests(&self, source: &str) -> Vec<DeclaredTest> {
        const MAX_DEPTH: usize = 8;
        let tokens = tokenize(source, &BRACED);
        let mut tests = Vec::new();
        let mut classes = vec![(&tokens[..], false, 0)];
        while let Some((members, is_class_skipped, depth)) = classes.pop() {
            let mut member = members;
            for rest in outermost(members).filter(|rest| matches!(rest[0].text, "{" | ";")) {
                let (header, body) = (&member[..member.len() - rest.len()], group(rest));
                member = &rest[body.len()..];
                let has = |tokens: &[Token], words| tokens.iter().any(|it| listed(words, it.text));
                let is_skipped = is_class_skipped || has(header, self.skipping);
                let opens_type = outermost(header)
                    .any(|it| listed("class namespace struct extension", it[0].text));
                if opens_type && depth < MAX_DEPTH && !has(header, "abstract") {
                    classes.push((inside(body), is_skipped, depth + 1));
                } else if let Some(name) = self.test_name(header) {
                    tests.push(DeclaredTest::new(
                        name,
                        is_skipped || has(body, self.skipping),
                        body,
                    ));
                }
            }
        }
        tests
    }

    fn test_name<'a>(&self, header: &[Token<'a>]) -> Option<&'a str> {
        let outer: Vec<_> = outermost(header).map(|rest| rest[0].text).collect();
        let [before, name, _] =
            outer.array_windows().rfind(|[before, _, next]| *next == "(" && *before != "@")?;
        let is_marked = header.iter().any(|token| listed(self.attributes, token.text));
        (is_marked || (*before == self.keyword && name.starts_with("test")))
            .then(|| name.trim_matches('`'))
    }
}
