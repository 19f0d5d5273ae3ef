//! `tenter check -- CMD`, which must have exactly the permissions of `CMD`.

use std::path::{Path, PathBuf};

use tenter_bash::Command;
use tenter_text::{is_assignment, quote_argument};
use tenter_worktree::resolve;

use super::legible_commands;
use super::plain_line::{self, Part, value_of, without_wrappers};

/// How many wrappers within wrappers are looked through.
const DEEPEST_NESTING: usize = 4;

/// `line` with plain `CMD` in place of each `tenter check -- CMD`, if it has one and means the same
/// that way. The program must be `tenter` or the absolute path of `own_program`.
pub fn without_check_wrappers(line: &str, own_program: Option<&Path>) -> Option<String> {
    let parts = plain_line::split(line)?;
    let mut plain = String::new();
    let mut has_wrapper = false;
    for (position, part) in parts.iter().enumerate() {
        match wrapped_in(part, own_program) {
            Some(wrapped) => {
                let is_last_pipeline =
                    parts[position..].iter().all(|it| it.is_piped_on() || it.joint.is_empty());
                plain += &wrapped.as_plain(part, is_last_pipeline)?;
                has_wrapper = true;
            }
            None => plain += part.text,
        }
        plain += &spaced(part.joint);
    }
    has_wrapper.then_some(plain)
}

/// The words before `tenter`, and those after `--`.
struct Wrapped<'a> {
    before: &'a [&'a str],
    command: &'a [&'a str],
}

fn wrapped_in<'a>(part: &'a Part, own_program: Option<&Path>) -> Option<Wrapped<'a>> {
    let assignments = part.words.iter().take_while(|word| is_assignment(word)).count();
    let rest = without_wrappers(&part.words[assignments..]);
    let [program, "check", "--", command @ ..] = rest else { return None };
    let program = value_of(program)?;
    let is_own = |own: &Path| {
        Path::new(&program).is_absolute() && resolve(Path::new(&program)) == resolve(own)
    };
    let before = &part.words[..part.words.len() - rest.len()];
    (program == "tenter" || own_program.is_some_and(is_own)).then_some(Wrapped { before, command })
}

impl Wrapped<'_> {
    fn as_plain(&self, whole: &Part, is_last_pipeline: bool) -> Option<String> {
        let line = match self.command {
            [line] => value_of(line)?,
            words => words.join(" "),
        };
        let mut plain = String::new();
        for part in plain_line::split(&line)? {
            // A `cd` ends with the wrapper, so what follows would be judged in the wrong folder.
            let moves = part.words.iter().any(|word| value_of(word).is_some_and(|it| it == "cd"));
            if moves && !(is_last_pipeline && whole.redirects.iter().all(|it| names_no_file(it))) {
                return None;
            }
            let redirects = if part.joint.is_empty() { &whole.redirects[..] } else { &[] };
            plain += &[self.before, &[part.text], redirects].concat().join(" ");
            plain += &spaced(part.joint);
        }
        Some(plain)
    }
}

fn names_no_file(redirect: &str) -> bool {
    redirect.contains(">&") || redirect.trim_start_matches(['1', '2', '&', '>', ' ']) == "/dev/null"
}

fn spaced(joint: &str) -> String {
    match joint {
        "" => String::new(),
        ";" | "\n" => "; ".into(),
        _ => format!(" {joint} "),
    }
}

/// The `CMD` of a `tenter check -- CMD`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WrappedCheck {
    /// As a shell line.
    pub line: String,
    /// Where it would run.
    pub cwd: PathBuf,
}

/// Every `CMD` that `line` could hand to `tenter check`, however the line is built and whichever
/// `tenter` it names.
pub fn wrapped_checks(line: &str, cwd: &Path) -> Vec<WrappedCheck> {
    let mut found: Vec<WrappedCheck> = Vec::new();
    let mut outer = vec![WrappedCheck { line: line.to_owned(), cwd: cwd.to_owned() }];
    for _ in 0..DEEPEST_NESTING {
        let start = found.len();
        for WrappedCheck { line, cwd } in &outer {
            let commands = legible_commands(line, cwd);
            found.extend(commands.iter().filter_map(|command| {
                let cwd = command.folder.as_ref().unwrap_or(cwd).clone();
                Some(WrappedCheck { line: handed_to_check(command)?, cwd })
            }));
        }
        outer = found[start..].to_vec();
    }
    found
}

fn handed_to_check(command: &Command) -> Option<String> {
    let words: Vec<&str> = command.words().collect();
    let separator = words.iter().position(|word| *word == "--");
    let (own, handed) = words.split_at(separator.map_or(2.min(words.len()), |it| it + 1));
    // A program that is only known at run time may be Tenter.
    let may_be_tenter = command.program() == "tenter" || !command.name.is_known();
    (may_be_tenter && own.contains(&"check") && !handed.is_empty()).then(|| line_of_check(handed))
}

/// The shell line that `tenter check` runs for the `words` after its `--`.
pub fn line_of_check(words: &[impl AsRef<str>]) -> String {
    if let [line] = words {
        return line.as_ref().to_owned();
    }
    let quoted = words.iter().map(|word| quote_argument(word.as_ref()));
    quoted.collect::<Vec<_>>().join(" ")
}
