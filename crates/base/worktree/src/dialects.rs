//! Finds the tests in a source file, and which of them are switched off.

use std::sync::OnceLock;

use regex::bytes::Regex;
use serde::{Deserialize, Serialize};

/// One test, or one group of them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Test {
    pub name: String,
    pub skipped: bool,
}

/// The name that stands for a mark on a whole file.
const WHOLE_FILE: &str = "all tests";

/// How one family of languages writes tests. Each named group of `pattern` is one kind of mark:
/// - `test`: the next `item` is a test;
/// - `item`: the name of a function or class;
/// - `name`: the name of a test;
/// - `next`, `this`, `file`: the next item, the current test or the whole file is skipped.
struct Dialect {
    extensions: &'static [&'static str],
    /// Text that every file with a test holds. It spares compiling the pattern.
    hints: &'static [&'static str],
    pattern: &'static str,
}

const DIALECTS: [Dialect; 5] = [
    Dialect {
        extensions: &["rs"],
        hints: &["test]", "test(", "test)", "test_case"],
        pattern: concat!(
            r"#\[(?<test>(?:\w+::)*(?:rs)?test(?:_case)?)\b",
            r"|#\[(?<next>ignore|cfg_attr\(.*\bignore|cfg\((?:any\(\)|false))",
            r"|\bfn +(?<item>\w+)",
            r"|#\[cfg\(test\)\]\s*mod +(?<name>\w+);",
        ),
    },
    Dialect {
        extensions: &["py"],
        hints: &["def test"],
        pattern: concat!(
            r"@(?<next>[\w.]*(?:skip|xfail|expectedFailure))",
            r"|(?<file>^pytestmark.*(?:skip|xfail)|^pytest\.skip)",
            r"|(?<this>pytest\.(?:skip|xfail)\(|skipTest\(|SkipTest)",
            r"|\bdef +(?<name>test\w*)",
            r"|\b(?:def|class) +(?<item>\w+)",
        ),
    },
    Dialect {
        extensions: &["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"],
        hints: &["it(", "test(", "it.", "test.", "describe"],
        pattern: concat!(
            r"(?:^|[\s;{(])",
            r"(?:(?<next>x(?:it|test|describe)|(?:it|test|describe)\.(?:skip|todo|fixme|failing))",
            r"|(?<file>(?:it|test|describe)\.only)|it|test|describe)",
            r"(?:\.each(?:`[^`]*`|\([^;]*?\)))?",
            r#"\(\s*(?<name>"[^"]*"|'[^']*'|`[^`]*`)"#,
            r"|(?<this>\b(?:this|t|test)\.skip\(|\{ *skip: *true)",
        ),
    },
    Dialect {
        extensions: &["go"],
        hints: &["func Test"],
        pattern: concat!(
            r"^func +(?<name>Test\w*)",
            r"|^func +(?<item>\w+)",
            r"|(?<this>\bt\.Skip)",
            r"|(?<file>^//go:build ignore)",
        ),
    },
    Dialect {
        extensions: &["java", "kt"],
        hints: &["@Test", "@ParameterizedTest"],
        pattern: concat!(
            r"@(?<test>(?:Parameterized)?Test)\b",
            r"|@(?<next>Disabled|Ignore)",
            r"|\b(?:void|fun|class) +(?<item>\w+|`[^`]+`)",
        ),
    },
];

fn dialect_of(path: &str) -> Option<usize> {
    let (_, extension) = path.rsplit_once('.')?;
    // These runners look only in files that are named for it, so a rename takes tests away.
    let name = path.rsplit('/').next()?;
    let is_found = match extension {
        "py" => name.starts_with("test") || name.ends_with("_test.py"),
        "go" => name.ends_with("_test.go"),
        _ => true,
    };
    DIALECTS.iter().position(|dialect| is_found && dialect.extensions.contains(&extension))
}

/// In any other language, a file that is named like a test counts as one.
fn is_named_like_a_test(path: &str) -> bool {
    let Some((stem, extension)) = path.rsplit_once('.') else { return false };
    ["sh", "bats", "rb", "php", "c", "cc", "cpp", "cs", "swift", "exs"].contains(&extension)
        && stem.split(['/', '_', '-', '.']).any(|part| ["test", "tests", "spec"].contains(&part))
}

pub(crate) fn may_hold_tests(path: &str) -> bool {
    dialect_of(path).is_some() || is_named_like_a_test(path)
}

pub(crate) fn tests_in(path: &str, source: &str) -> Vec<Test> {
    static COMPILED: [OnceLock<Regex>; DIALECTS.len()] =
        [const { OnceLock::new() }; DIALECTS.len()];
    let Some(index) = dialect_of(path) else {
        let name = path.rsplit('/').next().unwrap_or(path).into();
        return Vec::from_iter(is_named_like_a_test(path).then_some(Test { name, skipped: false }));
    };
    let dialect = &DIALECTS[index];
    if !dialect.hints.iter().any(|hint| source.contains(hint)) {
        return Vec::new();
    }
    let marks = COMPILED[index].get_or_init(|| {
        Regex::new(&format!("(?m-u){}", dialect.pattern)).expect("a tested pattern")
    });

    let mut tests: Vec<Test> = Vec::new();
    let (mut next_is_test, mut next_is_skipped, mut in_test) = (false, false, false);
    for mark in marks.captures_iter(without_comments(source).as_bytes()) {
        let has = |group| mark.name(group).is_some();
        next_is_test |= has("test");
        next_is_skipped |= has("next");
        if has("file") {
            tests.push(Test { name: WHOLE_FILE.into(), skipped: true });
        }
        if let Some(current) = tests.last_mut().filter(|_| in_test && has("this")) {
            current.skipped = true;
        }
        if let Some(name) = mark.name("name").or(mark.name("item")) {
            in_test = has("name") || next_is_test || next_is_skipped;
            if in_test {
                let name = String::from_utf8_lossy(name.as_bytes());
                let name = tenter_text::Redacted::new(name.trim_matches(['"', '\'', '`']), 200)
                    .to_string();
                tests.push(Test { name, skipped: next_is_skipped });
            }
            (next_is_test, next_is_skipped) = (false, false);
        }
    }
    tests
}

/// Drops the comments that begin a line, which is how tests get commented out.
fn without_comments(source: &str) -> String {
    let mut in_block = false;
    let code = source.split_inclusive('\n').filter(|line| {
        let line = line.trim_start();
        let was_in_block = in_block || line.starts_with("/*");
        in_block = was_in_block && !line.contains("*/");
        let is_directive = line.starts_with("#[") || line.starts_with("//go:");
        !was_in_block && (is_directive || !line.starts_with("//") && !line.starts_with('#'))
    });
    code.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tests_and_their_skips_are_found_in_each_dialect() {
        for (path, source, expected) in [
            (
                "a.rs",
                "#[test]\nfn a() {}\nfn helper() {}\n#[tokio::test]\n#[ignore]\nasync fn b() {}\n// #[test] fn c() {}",
                "a -b",
            ),
            (
                "test_a.py",
                "@pytest.mark.skip\ndef test_a(): ...\ndef test_b():\n  pytest.skip('x')\ndef test_c(): ...\ndef f():\n  pytest.skip()",
                "-test_a -test_b test_c",
            ),
            (
                "test_a.py",
                "pytestmark = pytest.mark.skip\n@unittest.skip('x')\nclass Suite:\n  def test_a(self): ...",
                "-all tests -Suite test_a",
            ),
            (
                "a.ts",
                "it('a', f); it.skip(\"b\", f)\nxdescribe(`c`, f)\nre.test('no'); test('d', { skip: true }, f)",
                "a -b -c -d",
            ),
            (
                "a_test.go",
                "func TestA(t *testing.T) {}\nfunc TestB(t *testing.T) {\n t.Skip()\n}",
                "TestA -TestB",
            ),
            (
                "A.java",
                "class A { @Test void a() {}\n@Disabled @Test\nvoid b() {} void helper() {} }",
                "a -b",
            ),
            (
                "a.js",
                "test.each([f(1)])('a', f);\nit.skip.each([])(\n'b', f);\n/*\nit('c', f)\n*/",
                "a -b",
            ),
            ("lib.rs", "#[cfg(test)]\nmod checks;\n#[cfg(test)]\nfn helper() {}", "checks"),
            ("disabled.py", "def test_a(): ...", ""),
            ("tests/smoke.sh", "", "smoke.sh"),
        ] {
            let label =
                |test: &Test| format!("{}{}", if test.skipped { "-" } else { "" }, test.name);
            assert_eq!(
                tests_in(path, source).iter().map(label).collect::<Vec<_>>().join(" "),
                expected
            );
        }
    }
}
