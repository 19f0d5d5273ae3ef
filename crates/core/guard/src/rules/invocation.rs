//! A program with its arguments, in the form that patterns are matched against.

use std::cell::OnceCell;

use tenter_bash::{Command, Word};

use super::launchers;

/// `pnpm tsx node_modules/.bin/knex` is as far as people go.
const MOST_LAUNCHERS: usize = 4;

/// One way to name what a command runs: `pnpm prisma db push` is also `prisma db push`.
pub(crate) struct Invocation<'a> {
    /// In lower case.
    pub program: String,
    pub words: &'a [Word],
    /// A subcommand that comes before `words`, as `compose` does for `docker-compose`.
    pub implied_subcommand: Option<&'static str>,
    /// The program as it was spelled.
    name: &'a str,
    assignments: &'a [(String, Word)],
    text: OnceCell<String>,
    arguments: OnceCell<Vec<Argument<'a>>>,
}

pub(super) struct Argument<'a> {
    pub text: &'a str,
    pub lowercase: String,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Flag,
    Operand,
    /// An operand or not, as only the program knows: it follows a flag, or sets a variable.
    PossibleValue,
}

impl<'a> Invocation<'a> {
    /// The command as it stands, then whatever it launches.
    pub fn all_of(command: &'a Command) -> Vec<Self> {
        let first = (command.program(), &command.arguments[..]);
        let launched = std::iter::successors(Some(first), |&(program, words)| {
            launchers::launched(program, words)
        });
        let new = |name, words| Self::new(name, words, &command.assignments);
        let mut all = Vec::new();
        for (program, words) in launched.take(1 + MOST_LAUNCHERS) {
            all.push(new(program, words));
            match (program, words) {
                ("docker-compose", _) => {
                    all.push(Self { implied_subcommand: Some("compose"), ..new("docker", words) });
                }
                ("docker", [first, rest @ ..]) if first.text == "compose" => {
                    all.push(new("docker-compose", rest));
                }
                _ => {}
            }
        }
        all
    }

    fn new(name: &'a str, words: &'a [Word], assignments: &'a [(String, Word)]) -> Self {
        Self {
            program: name.to_ascii_lowercase(),
            words,
            implied_subcommand: None,
            name,
            assignments,
            text: OnceCell::new(),
            arguments: OnceCell::new(),
        }
    }

    fn argument_texts(&self) -> impl Iterator<Item = &'a str> {
        self.implied_subcommand.into_iter().chain(self.words.iter().map(|word| word.text.as_str()))
    }

    /// The program and its arguments, with a blank between them.
    pub(super) fn text(&self) -> &str {
        self.text.get_or_init(|| {
            std::iter::once(self.name).chain(self.argument_texts()).collect::<Vec<_>>().join(" ")
        })
    }

    /// Each `NAME=value` before the program, in lower case.
    pub(super) fn variables(&self) -> impl Iterator<Item = String> {
        let each = self.assignments.iter();
        each.map(|(name, value)| format!("{name}={}", value.text).to_ascii_lowercase())
    }

    pub(super) fn arguments(&self) -> &[Argument<'a>] {
        self.arguments.get_or_init(|| {
            let mut may_be_value = false;
            let mut flags_have_ended = false;
            let classify = |text: &'a str| {
                let role = if is_flag(text) && !flags_have_ended {
                    Role::Flag
                } else if may_be_value || is_variable(text) || text.starts_with('+') {
                    Role::PossibleValue
                } else {
                    Role::Operand
                };
                flags_have_ended |= text == "--";
                may_be_value = role == Role::Flag && !flags_have_ended && !text.contains('=');
                Argument { text, lowercase: text.to_ascii_lowercase(), role }
            };
            self.argument_texts().map(classify).collect()
        })
    }
}

pub(super) fn is_flag(word: &str) -> bool {
    word.starts_with('-') && word != "-"
}

/// Whether `word` is like `RAILS_ENV=test`.
pub(super) fn is_variable(word: &str) -> bool {
    word.split_once('=').is_some_and(|(name, _)| {
        name.starts_with(|it: char| it.is_ascii_uppercase())
            && name.chars().all(|it| it.is_ascii_uppercase() || it.is_ascii_digit() || it == '_')
    })
}
