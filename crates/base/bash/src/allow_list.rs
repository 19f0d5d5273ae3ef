//! Checks arguments against an allow-list of flags, to be sure what a command will not do.

use crate::Word;

const MOST_COMBINED_LETTERS: usize = 16;

/// A flag that the allow-list has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KnownFlag<'a> {
    /// Its entry in the list.
    pub entry: &'static str,
    /// The value that it was given, or nothing.
    pub value: &'a str,
}

/// Arguments, sorted by an allow-list.
#[derive(Debug, Default)]
pub struct Recognised<'a> {
    /// The flags on the list.
    pub flags: Vec<KnownFlag<'a>>,
    /// The first flag that is not.
    pub unknown: Option<&'a str>,
    /// The other words before `--`.
    pub operands: Vec<&'a str>,
    /// The words after `--`.
    pub forwarded: &'a [Word],
}

/// Sorts `words` by `lists` of blank-separated entries.
///
/// `--quiet` takes no value, `--name=` takes any, `--jobs=#` a number, `--color=never` only that.
/// Letters may be combined, as in `-qj4`, unless the lists have a long flag with one dash.
pub fn recognise<'a>(mut words: &'a [Word], lists: &[&'static str]) -> Recognised<'a> {
    let mut recognised = Recognised::default();
    while let Some(word) = words.split_off_first() {
        let text = word.text.as_str();
        if text == "--" {
            recognised.forwarded = words;
            break;
        } else if !text.starts_with('-') || text == "-" {
            recognised.operands.push(text);
        } else if recognised.unknown.is_none()
            && read_flags(text, &mut words, lists, &mut recognised.flags).is_none()
        {
            recognised.unknown = Some(text);
        }
    }
    recognised
}

fn entries(lists: &[&'static str]) -> impl Iterator<Item = &'static str> {
    lists.iter().flat_map(|list| list.split_ascii_whitespace())
}

/// Adds the flags in `text`, and gives `None` at the first that is not on the lists.
fn read_flags<'a>(
    text: &'a str,
    rest: &mut &'a [Word],
    lists: &[&'static str],
    flags: &mut Vec<KnownFlag<'a>>,
) -> Option<()> {
    let whole = plain_flag(text, lists).or_else(|| match text.split_once('=') {
        Some((name, value)) => valued_flag(name, Some(value), rest, lists),
        None => valued_flag(text, None, rest, lists),
    });
    if let Some(flag) = whole {
        flags.push(flag);
        return Some(());
    }
    if text.starts_with("--") || entries(lists).any(is_long_with_one_dash) {
        return None;
    }
    for (position, letter) in text.char_indices().skip(1) {
        let name = format!("-{letter}");
        if position < MOST_COMBINED_LETTERS
            && let Some(flag) = plain_flag(&name, lists)
        {
            flags.push(flag);
        } else {
            let attached = &text[position + letter.len_utf8()..];
            flags.push(valued_flag(
                &name,
                (!attached.is_empty()).then_some(attached),
                rest,
                lists,
            )?);
            break;
        }
    }
    Some(())
}

fn is_long_with_one_dash(entry: &str) -> bool {
    !entry.starts_with("--") && entry.find('=').unwrap_or(entry.len()) > 2
}

fn plain_flag<'a>(name: &str, lists: &[&'static str]) -> Option<KnownFlag<'a>> {
    let entry = entries(lists).find(|entry| *entry == name && !entry.contains('='))?;
    Some(KnownFlag { entry, value: "" })
}

/// Takes the value from `rest`, unless one is `attached`.
fn valued_flag<'a>(
    name: &str,
    attached: Option<&'a str>,
    rest: &mut &'a [Word],
    lists: &[&'static str],
) -> Option<KnownFlag<'a>> {
    // A program may take a flag's value to be optional, and the next flag to be a flag.
    let next = rest.first().map(|word| word.text.as_str()).filter(|it| !it.starts_with('-'));
    let value = attached.or(next)?;
    let entry = entries(lists).find(|entry| match entry.strip_prefix(name) {
        Some("=") => true,
        Some("=#") => value.parse::<u32>().is_ok(),
        Some(fixed) => fixed.strip_prefix('=') == Some(value),
        None => false,
    })?;
    if attached.is_none() {
        rest.split_off_first();
    }
    Some(KnownFlag { entry, value })
}
