//! The tests that a source file declares.

use serde::{Deserialize, Serialize};
use tenter_text::without_bom;

use crate::files::FilePath;
use crate::tokens::{Token, digest};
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
