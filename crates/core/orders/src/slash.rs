//! Orders given as slash commands.

use crate::letters::{is_blank, strip_folded};
use crate::sketch::Sketch;
use crate::{Order, Reading, Trigger, passages, request};

/// Reads `typed` if it is a slash command, whoever's it is.
pub fn read<'a>(typed: &str, triggers: &[Trigger<'a>]) -> Option<Reading<'a>> {
    let Some(ours) = strip_folded(typed, "/tenter:") else {
        return is_command(typed).then(|| Reading::no_order("The slash command is not Tenter's."));
    };
    let (name, arguments) = split_word(ours);
    let order = if is_named(name, "cancel") {
        Some(Order::Cancel { mode: None })
    } else if is_named(name, "resume") {
        Some(Order::Resume { mode: None, otherwise: None })
    } else if is_named(name, "status") {
        Some(Order::Status)
    } else if is_named(name, "start") {
        let (mode, arguments) = split_word(arguments.trim_start_matches(is_blank));
        start(mode, arguments, triggers)
    } else {
        start(name, arguments, triggers)
    };
    let why = match order {
        Some(_) => "The prompt is one of Tenter's slash commands.",
        None => "The slash command names no mode.",
    };
    Some(Reading { order, why: why.into(), is_mention: false })
}

fn start<'a>(name: &str, arguments: &str, triggers: &[Trigger<'a>]) -> Option<Order<'a>> {
    let mode = triggers.iter().find(|trigger| is_named(name, trigger.mode))?.mode;
    let arguments = arguments.trim_start_matches(is_blank);
    let sketch = Sketch::of(arguments, &passages::of(arguments));
    Some(Order::Start { mode, request: request::around(&sketch, 0..0, Some(0..0)) })
}

/// `/loop` and `/other:ralph` are commands; `/etc/hosts` and `/notes.md` are paths.
fn is_command(typed: &str) -> bool {
    typed.strip_prefix('/').is_some_and(|rest| !split_word(rest).0.contains(['/', '.']))
}

fn is_named(word: &str, name: &str) -> bool {
    strip_folded(word, name) == Some("")
}

fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(is_blank).unwrap_or(text.len()))
}
