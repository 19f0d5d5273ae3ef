//! Reads a TOML file into a struct key by key, so that each mistake has a line and a suggestion.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tenter_text::{nearest, one_line, redact};
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use crate::sources::Source;
use crate::{Goal, Place, Span};

/// More would only repeat the news that the file is not Tenter's.
const MAX_MISTAKES: usize = 20;

pub(crate) type Toml<'a> = Spanned<DeValue<'a>>;

#[derive(Default)]
pub(crate) struct Report {
    pub mistakes: Vec<String>,
    pub needs_trust: Vec<String>,
    pub places: BTreeMap<String, Vec<Place>>,
}

pub(crate) enum Refusal {
    Invalid(String),
    NeedsTrust,
}

/// A struct made by [`schema!`].
pub(crate) trait Schema {
    /// Dotted keys, in which `*` stands for a name that the user chooses.
    const KEYS: &'static [&'static str];

    fn set(&mut self, key: &str, name: &str, value: &Toml, is_trusted: bool)
    -> Result<(), Refusal>;
    fn values(&self) -> Vec<(String, Value)>;
}

/// Declares a struct whose fields are read from `"key"`. An untrusted file may change a field
/// only `if` the function, given the name, the old value and the new one, says that it tightens.
macro_rules! schema {
    ($(#[$attribute:meta])* $visibility:vis struct $name:ident {
        $($(#[$doc:meta])* $key:literal => $field:ident: $kind:ty = $default:expr, if $tightens:expr;)*
    }) => {
        $(#[$attribute])*
        $visibility struct $name {
            $($(#[$doc])* pub $field: $kind,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl crate::schema::Schema for $name {
            const KEYS: &'static [&'static str] = &[$($key),*];

            fn set(
                &mut self,
                key: &str,
                name: &str,
                value: &crate::schema::Toml,
                is_trusted: bool,
            ) -> Result<(), crate::schema::Refusal> {
                match key {
                    $($key => crate::schema::set(&mut self.$field, name, value, is_trusted, $tightens),)*
                    _ => Ok(()),
                }
            }

            fn values(&self) -> Vec<(String, serde_json::Value)> {
                [$(crate::schema::Slot::values(&self.$field, $key)),*].concat()
            }
        }
    };
}
pub(crate) use schema;

/// A field. A later file replaces a value, adds to a list, and sets one entry of a table.
pub(crate) trait Slot: Clone + PartialEq + Serialize {
    fn put(&mut self, name: &str, value: &Toml) -> Result<(), String>;

    fn values(&self, key: &str) -> Vec<(String, Value)> {
        vec![(key.into(), json!(self))]
    }
}

fn read<T: DeserializeOwned>(value: &Toml) -> Result<T, String> {
    T::deserialize(ValueDeserializer::from(value.clone())).map_err(|error| error.message().into())
}

/// Each type, with what to say of a wrong value where serde's own words would not help.
macro_rules! scalars {
    ($($kind:ty => $expected:expr,)*) => {$(
        impl Slot for $kind {
            fn put(&mut self, _: &str, value: &Toml) -> Result<(), String> {
                *self = read(value).map_err(|cause| Option::<&str>::from($expected).map_or(cause, String::from))?;
                Ok(())
            }
        }
    )*};
}

scalars! {
    bool => "expected true or false",
    u64 => "expected a whole number",
    NonZeroU32 => "expected a whole number from 1",
    Option<NonZeroU32> => "expected a whole number from 1",
    Span => None,
    Option<Span> => None,
    Goal => "expected \"done\" or \"check\"",
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Texts {
    One(String),
    Many(Vec<String>),
}

impl Slot for String {
    fn put(&mut self, _: &str, value: &Toml) -> Result<(), String> {
        let text = read::<Self>(value).ok().filter(|text| !text.trim().is_empty());
        *self = text.ok_or("expected some text, in quotes")?.trim().replace("\r\n", "\n");
        Ok(())
    }
}

impl Slot for Option<String> {
    fn put(&mut self, name: &str, value: &Toml) -> Result<(), String> {
        self.get_or_insert_default().put(name, value)
    }
}

impl Slot for Vec<String> {
    fn put(&mut self, _: &str, value: &Toml) -> Result<(), String> {
        let texts =
            match read(value).map_err(|_| "expected a list of texts, as in [\"one\", \"two\"]")? {
                Texts::One(text) => vec![text],
                Texts::Many(texts) => texts,
            };
        self.extend(texts.into_iter().filter(|text| !text.trim().is_empty()));
        Ok(())
    }
}

impl<T: Slot + Default> Slot for BTreeMap<String, T> {
    fn put(&mut self, name: &str, value: &Toml) -> Result<(), String> {
        self.entry(name.into()).or_default().put(name, value)
    }

    fn values(&self, key: &str) -> Vec<(String, Value)> {
        self.iter().map(|(name, value)| (key.replacen('*', name, 1), json!(value))).collect()
    }
}

pub(crate) fn set<T: Slot>(
    slot: &mut T,
    name: &str,
    value: &Toml,
    is_trusted: bool,
    tightens: fn(&str, &T, &T) -> bool,
) -> Result<(), Refusal> {
    let mut changed = slot.clone();
    changed.put(name, value).map_err(Refusal::Invalid)?;
    if !is_trusted && changed != *slot && !tightens(name, slot, &changed) {
        return Err(Refusal::NeedsTrust);
    }
    *slot = changed;
    Ok(())
}

/// Sets each valid key of `source` in `target`, and reports the rest.
pub(crate) fn apply<S: Schema>(
    target: &mut S,
    source: &Source,
    is_trusted: bool,
    report: &mut Report,
) {
    let mut reader = Reader { target, source, is_trusted, report, keys_left: 1000 };
    match DeTable::parse(&source.text) {
        Ok(table) => reader.table(table.get_ref(), &[]),
        Err(error) => reader.mistake(error.span().map_or(0, |span| span.start), error.message()),
    }
}

struct Reader<'a, S> {
    target: &'a mut S,
    source: &'a Source,
    is_trusted: bool,
    report: &'a mut Report,
    keys_left: usize,
}

impl<S: Schema> Reader<'_, S> {
    fn table(&mut self, table: &DeTable, parents: &[&str]) {
        for (name, value) in table {
            let (path, offset) = ([parents, &[name.get_ref()]].concat(), name.span().start);
            let Some(left) = self.keys_left.checked_sub(1) else {
                return self.mistake(offset, "the file has more than 1000 keys");
            };
            self.keys_left = left;
            let fits = |key: &&&str| {
                key.split('.').zip(&path).all(|(part, name)| part == "*" || part == *name)
            };
            match (
                S::KEYS.iter().filter(fits).find(|key| key.split('.').count() == path.len()),
                value.get_ref(),
            ) {
                (Some(key), _) => self.key(key, &path, value, offset),
                (None, DeValue::Table(inner)) if !inner.is_empty() && path.len() < 4 => {
                    self.table(inner, &path);
                }
                (None, DeValue::Table(_)) if S::KEYS.iter().any(|key| fits(&key)) => {}
                (None, _) => {
                    let hint = nearest_key(S::KEYS, &path);
                    self.mistake(
                        offset,
                        &format!("unknown key `{}`; did you mean `{hint}`?", path.join(".")),
                    );
                }
            }
        }
    }

    fn key(&mut self, key: &str, path: &[&str], value: &Toml, offset: usize) {
        let name =
            key.split('.').zip(path).find(|(part, _)| *part == "*").map_or("", |(_, name)| name);
        let written = path.join(".");
        match self.target.set(key, name, value, self.is_trusted) {
            Ok(()) => {
                let place = self.place(offset);
                self.report.places.entry(written).or_default().push(place);
            }
            Err(Refusal::NeedsTrust) => self.report.needs_trust.push(written),
            Err(Refusal::Invalid(cause)) => self.mistake(offset, &format!("`{written}`: {cause}")),
        }
    }

    fn mistake(&mut self, offset: usize, what: &str) {
        if self.report.mistakes.len() < MAX_MISTAKES {
            self.report.mistakes.push(format!(
                "{}: {}",
                self.place(offset),
                one_line(&redact(what), 300)
            ));
        }
    }

    fn place(&self, offset: usize) -> Place {
        let line = self.source.text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1;
        Place { file: self.source.path.clone(), line }
    }
}

/// The closest spelling. A key outside any table has most likely lost its heading.
fn nearest_key(keys: &[&str], path: &[&str]) -> String {
    let name = path.get(1).copied().unwrap_or("NAME");
    let last = path.last().copied().unwrap_or_default();
    let named = |key: &&str| {
        key.replace('*', if key.ends_with('*') && path.len() > 1 { last } else { name })
    };
    let keys: Vec<String> = keys.iter().map(named).collect();
    let (typed, all) = (path.join("."), keys.iter().map(String::as_str));
    let by_last_part = || {
        let part = nearest(last, all.clone().filter_map(|key| key.rsplit('.').next()))?;
        all.clone().find(|key| key.rsplit('.').next() == Some(part))
    };
    if path.len() == 1 { by_last_part() } else { nearest(&typed, all.clone()) }
        .unwrap_or_default()
        .into()
}
