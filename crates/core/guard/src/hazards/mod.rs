//! Finds the worst thing that a line would do. Each module knows one kind of hazard.

mod allowed;
mod changes;
mod downloads;
mod failed_cd;
mod files;
mod git;
mod history;
mod input;
mod judge;
mod losses;
mod machine;
mod only_copies;
mod passed_on;
mod places;
mod trust;
mod work;

use std::path::Path;

use tenter_bash::Command;

pub(crate) use changes::{Effect, RSYNC_VALUED, of as changes_of};
use judge::{Judge, Shared, Sight};

use crate::{Line, Objection, RuleSet, Surroundings};

/// The most severe objection to `line`, if there is any.
///
/// Of a line that does not parse, what is legible is judged. One that is too long or too deep to
/// read is asked about, so that padding hides nothing.
pub fn object<'a>(line: impl Into<Line<'a>>, around: &Surroundings) -> Option<Objection> {
    Judge::new(around, Sight::Local, &Shared::default()).line(line.into())
}

/// As [`object`], by the text alone: it looks at no disk and starts no `git`.
///
/// What is destructive only in some states, as `git reset --hard` is, passes.
pub fn object_without_local_state<'a>(
    line: impl Into<Line<'a>>,
    rules: &RuleSet,
) -> Option<Objection> {
    Judge::new(&places::unseen_surroundings(rules), Sight::TextOnly, &Shared::default())
        .line(line.into())
}

/// The objection to an editing tool that would replace all of `file` with `text`.
pub fn object_to_replacing(file: &Path, text: &str, around: &Surroundings) -> Option<Objection> {
    let shared = Shared::default();
    let mut work = work::Work::new(Judge::new(around, Sight::Local, &shared));
    only_copies::replaced(file, text, &mut work).filter(|it| !around.rules.allows_rule(&it.rule))
}

pub(crate) fn object_to_commands(commands: &[Command], around: &Surroundings) -> Option<Objection> {
    Judge::new(around, Sight::Local, &Shared::default()).commands(commands)
}
