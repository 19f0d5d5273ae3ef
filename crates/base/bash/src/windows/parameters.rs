//! Binds arguments to a cmdlet's parameters, which may be abbreviated and in any letter case.

use tenter_text::listed;

use super::elements;
use crate::Word;

/// What all cmdlets take, in the notation of [`Parameters::bind`].
const COMMON: &str = "whatif wi confirm cf verbose debug passthru erroraction= ea= errorvariable= \
    ev= warningaction= wa= outvariable= ov= progressaction= credential= encoding=";
const OTHER_NAMES_FOR_PATH: &str = "literalpath lp pspath filepath";

/// The parameters that a cmdlet was given. A switch has no values.
#[derive(Default)]
pub(super) struct Parameters {
    given: Vec<(&'static str, Vec<Word>)>,
    /// The arguments for which no parameter is left.
    pub surplus: Vec<Word>,
    /// Whether there is a flag that the cmdlet does not have.
    pub has_unknown: bool,
}

impl Parameters {
    /// In the blank-separated `known`, `force` is a switch, `filter=` takes a value, and `path#`
    /// may also be given by position. An abbreviation means the first that it fits.
    pub fn bind(known: &'static str, mut arguments: &[Word]) -> Self {
        let mut parameters = Self::default();
        let mut positional = Vec::new();
        while let Some(argument) = arguments.split_off_first() {
            let Some(flag) = flag(&argument.text) else {
                positional.push(argument);
                continue;
            };
            let (name, attached) = match flag.split_once(':') {
                Some((name, "")) => (name, arguments.split_off_first().cloned()),
                Some((name, value)) => (name, Some(argument.with_text(value))),
                None => (flag, None),
            };
            let Some(entry) = find_entry(known, &name.to_lowercase()) else {
                parameters.has_unknown = true;
                continue;
            };
            if entry.ends_with(['=', '#']) {
                let value = attached.or_else(|| arguments.split_off_first().cloned());
                parameters
                    .given
                    .push((entry_name(entry), value.iter().flat_map(elements).collect()));
            } else if !attached.is_some_and(|value| listed("False 0", &value.text)) {
                parameters.given.push((entry, Vec::new()));
            }
        }
        let mut positional = positional.into_iter();
        for name in known.split(' ').filter(|entry| entry.ends_with('#')).map(entry_name) {
            if !parameters.has(name) {
                parameters.given.extend(positional.next().map(|value| (name, elements(value))));
            }
        }
        parameters.surplus = positional.flat_map(elements).collect();
        parameters
    }

    /// Whether one of the blank-separated `names` is given.
    pub fn has(&self, names: &str) -> bool {
        self.given.iter().any(|(name, _)| listed(names, name))
    }

    /// The values of the blank-separated `names`.
    pub fn values(&self, names: &'static str) -> impl Iterator<Item = &Word> {
        self.given.iter().filter(|(name, _)| listed(names, name)).flat_map(|(_, values)| values)
    }
}

/// What follows the dash, if `argument` looks like a flag.
fn flag(argument: &str) -> Option<&str> {
    let flag = argument.strip_prefix(['-', '\u{2013}', '\u{2014}'])?;
    let name = flag.split(':').next()?;
    let is_name = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphabetic() || c == '-');
    is_name.then_some(flag)
}

fn find_entry(known: &'static str, given: &str) -> Option<&'static str> {
    let entries = || known.split_ascii_whitespace().chain(COMMON.split_ascii_whitespace());
    let exact = entries().find(|entry| entry.trim_end_matches(['=', '#']) == given);
    exact.or_else(|| entries().find(|entry| entry.starts_with(given))).or_else(|| {
        OTHER_NAMES_FOR_PATH.split(' ').any(|name| name.starts_with(given)).then_some("path=")
    })
}

fn entry_name(entry: &str) -> &str {
    entry.trim_end_matches(['=', '#'])
}
