//! Whether a keyword starts its mode: before a task, as the means of one, or after one.

mod leading;
mod means;
mod site;
mod trailing;

use std::ops::Range;

pub use site::{OptionPlace, Site};

use self::leading::leading;
use self::means::{USE, means};
use self::site::is_opening;
use self::trailing::trailing;
use super::clause::is_wordless;
use super::lexicon::MODE;
use super::shape::Certainty::{self, Doubt, Mention, Order};
use super::standing::Standing;
use super::voice;
use crate::marks::{FLAG, KEYWORD};
use crate::reading::Reason;

/// Words that start a mode, or may.
pub struct Summons {
    pub certainty: Certainty,
    pub reason: Reason,
    /// Where the keyword, with any "mode" after it, ends.
    pub end: usize,
    /// The words that say nothing of the task.
    pub omitted: Range<usize>,
}

/// How the keyword at `site` starts its mode, unless it is a mere mention. `option_after` looks
/// for an option from a place in the text on.
pub fn summons(mut site: Site, option_after: impl Fn(usize) -> OptionPlace) -> Option<Summons> {
    let start = site.before.len();
    let length = start + KEYWORD.len_utf8() + site.after.len();
    // In "ralph ulw: …" the first keyword counts.
    site.after =
        site.after.strip_prefix(' ').and_then(|it| it.strip_prefix(KEYWORD)).unwrap_or(site.after);
    // 야 calls the one whose name it follows.
    site.after =
        site.after.strip_prefix('야').filter(|it| it.starts_with([' ', ','])).unwrap_or(site.after);
    let after_mode = MODE.strip_start(site.after);
    if let Some(after) = after_mode {
        site.after = after;
        if site.standing == Standing::Proper {
            site.standing = Standing::Plain;
        }
    }
    let end = length - site.after.len();
    let task = site.after.trim_start_matches([' ', ',', ':', '—', FLAG]);
    let task = task.strip_prefix("- ").unwrap_or(task);

    let option = option_after(end);
    let trailing = match trailing(site, after_mode.is_some()) {
        Doubt if option == OptionPlace::AfterKeyword => Order,
        certainty => certainty,
    };
    let (certainty, reason) = [
        (trailing, Reason::AfterTask),
        (leading(site, task, option), Reason::BeforeTask),
        (means(site, task), Reason::MeansOfTask),
    ]
    .into_iter()
    .max_by_key(|(certainty, _)| *certainty)?;
    let certainty = certainty.min(voice::ceiling(site.before, site.after));
    let omitted = match reason {
        Reason::MeansOfTask if is_wordless(task) && is_opening(USE.trim_end(site.before)) => 0..end,
        Reason::MeansOfTask => end..end,
        _ => start..length - task.len(),
    };
    (certainty > Mention).then_some(Summons { certainty, reason, end, omitted })
}
