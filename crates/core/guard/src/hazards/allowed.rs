//! Whether `commands.allow` silences an objection.

use tenter_bash::{Command, Kind, Word};

use super::changes::Change;
use crate::{Objection, RuleSet, Severity};

/// Whether the user has silenced `objection` to the last of `commands`.
///
/// `about` is the one change that it is about, and all of the command's changes.
pub(super) fn is_allowed(
    objection: &Objection,
    commands: &[Command],
    about: Option<(&Change, &[Change])>,
    rules: &RuleSet,
) -> bool {
    if objection.severity == Severity::Deny || rules.asks_by(&objection.rule) {
        return false;
    }
    let wrappers = commands.windows(2).rev().take_while(|pair| wraps(&pair[0], &pair[1]));
    let spellings = commands.last().into_iter().chain(wrappers.map(|pair| &pair[0]));
    let mut matching = spellings.filter(|command| rules.allows_command(command));
    rules.allows_rule(&objection.rule)
        || matching
            .any(|command| about.is_none_or(|(change, all)| covers(change, all, command, rules)))
}

/// Allowing `rm -r a` does not allow `rm -r a b`, though the pattern matches it.
fn covers(change: &Change, all: &[Change], command: &Command, rules: &RuleSet) -> bool {
    let matches_without = |is_left_out: &dyn Fn(&Word) -> bool| {
        let arguments = command.arguments.iter().filter(|it| !is_left_out(it)).cloned().collect();
        rules.allows_command(&Command { arguments, ..command.clone() })
    };
    let is_other_path = |word: &Word| *word != change.path && all.iter().any(|it| it.path == *word);
    !matches_without(&|word| *word == change.path) || matches_without(&is_other_path)
}

/// Whether `outer` is `inner` with something like `npx` before it.
fn wraps(outer: &Command, inner: &Command) -> bool {
    let start = outer.arguments.strip_suffix(&inner.arguments[..]);
    outer.kind == Kind::Wrapper && start.and_then(<[_]>::last) == Some(&inner.name)
}
