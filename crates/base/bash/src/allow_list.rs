//! Checks arguments against an allow-list of flags, to be sure what a command will not do.

use crate::Word;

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
            && read_flag(text, &mut words, lists, &mut recognised.flags).is_none()
        {
            recognised.unknown = Some(text);
        }
    }
    recognised
}

fn entries(lists: &[&'static str]) -> impl Iterator<Item = &'static str> {
    lists.iter().flat_map(|list| list.split_ascii_whitespace())
}

fn read_flag<'a>(
    text: &'a str,
    rest: &mut &'a [Word],
    lists: &[&'static str],
    flags: &mut Vec<KnownFlag<'a>>,
) -> Option<()> {
    let plain = |name: &str| {
        let entry = entries(lists).find(|entry| *entry == name && !entry.contains('='))?;
        Some(KnownFlag { entry, value: "" })
    };
    let mut valued = |name: &str, attached: Option<&'a str>| {
        // A program may take a flag's value to be optional, and the next flag to be a flag.
        let next = rest.first().map(|word| word.text.as_str()).filter(|it| !it.starts_with('-'));
        let value = attached.or(next)?;
        let entry = entries(lists).find(|entry| {
            let allowed = entry.strip_prefix(name).and_then(|it| it.strip_prefix('='));
            allowed.is_some_and(|allowed| match allowed {
                "" => true,
                "#" => value.parse::<u32>().is_ok(),
                _ => allowed == value,
            })
        })?;
        *rest = &rest[usize::from(attached.is_none())..];
        Some(KnownFlag { entry, value })
    };
    let (name, attached) = text.split_once('=').map_or((text, None), |(a, b)| (a, Some(b)));
    if let Some(flag) = plain(text).or_else(|| valued(name, attached)) {
        flags.push(flag);
        return Some(());
    }
    let is_long_with_one_dash =
        |entry: &str| !entry.starts_with("--") && entry.find('=').unwrap_or(entry.len()) > 2;
    if text.starts_with("--") || entries(lists).any(is_long_with_one_dash) {
        return None;
    }
    for (position, letter) in text.char_indices().skip(1) {
        let name = format!("-{letter}");
        let Some(flag) = plain(&name).filter(|_| position < 16) else {
            let attached = Some(&text[position + letter.len_utf8()..]).filter(|it| !it.is_empty());
            flags.push(valued(&name, attached)?);
            break;
        };
        flags.push(flag);
    }
    Some(())
}
