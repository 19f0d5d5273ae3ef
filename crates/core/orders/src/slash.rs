//! Orders given as slash commands.

use crate::keyword::{Keywords, Trigger};
use crate::letters::{is_blank, strip_folded};
use crate::options;
use crate::reading::{Order, Reading, Reason};
use crate::sketch::Sketch;

/// Reads `typed` if it is a slash command, whoever's it is.
pub fn read<'a>(typed: &str, triggers: &[Trigger<'a>]) -> Option<Reading<'a>> {
    let Some(ours) = strip_folded(typed, "/tenter:") else {
        return is_command(typed).then(|| Reading::mention(Reason::OtherSlashCommand));
    };
    let (name, arguments) = split_word(ours);
    let order = if is_named(name, "cancel") {
        Ok(Order::Cancel { mode: None })
    } else if is_named(name, "resume") {
        Ok(Order::Resume { mode: None })
    } else if is_named(name, "status") {
        Ok(Order::Status)
    } else if is_named(name, "start") {
        let (mode, arguments) = split_word(arguments);
        start(mode, arguments, triggers).ok_or(Reason::ModeMissing)
    } else {
        start(name, arguments, triggers).ok_or(Reason::OtherSlashCommand)
    };
    Some(order.map_or_else(Reading::mention, |order| Reading::order(order, Reason::SlashCommand)))
}

fn start<'a>(name: &str, arguments: &str, triggers: &[Trigger<'a>]) -> Option<Order<'a>> {
    let mode = triggers.iter().find(|trigger| is_named(name, trigger.mode))?.mode;
    let sketch = Sketch::of(arguments, &Keywords::of(&[]));
    Some(Order::Start { mode, request: options::request(&sketch, 0, 0..0) })
}

/// `/loop` and `/other:ralph` are commands; `/etc/hosts` and `/notes.md` are paths.
fn is_command(typed: &str) -> bool {
    typed.strip_prefix('/').is_some_and(|rest| !split_word(rest).0.contains(['/', '.']))
}

fn is_named(word: &str, name: &str) -> bool {
    strip_folded(word, name) == Some("")
}

fn split_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(is_blank).unwrap_or((text, ""));
    (word, rest.trim_start_matches(is_blank))
}
