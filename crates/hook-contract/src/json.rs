//! JSON as the client writes it.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};

use crate::payload::Field;

/// A value whose shape depends on a tool. It stays text until someone asks for a type, so a huge
/// or deeply nested one costs no more than its bytes. Two are equal if their texts are.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Json(Option<Box<RawValue>>);

impl Json {
    /// The value as a `T`; see [`tools`](crate::tools). An absent value reads as `{}`.
    pub fn parse<T: DeserializeOwned>(&self) -> serde_json::Result<T> {
        serde_json::from_str(self.text())
    }

    /// The value as the client wrote it.
    pub fn text(&self) -> &str {
        self.0.as_deref().map_or("{}", RawValue::get)
    }
}

impl From<Value> for Json {
    fn from(value: Value) -> Self {
        Self(to_raw_value(&value).ok())
    }
}

impl PartialEq for Json {
    fn eq(&self, other: &Self) -> bool {
        self.text() == other.text()
    }
}

impl Field for Json {
    fn is_absent(&self) -> bool {
        self.0.is_none()
    }
}

/// Rewrites each lone surrogate escape as `\ufffd`. JavaScript emits one when it cuts a string
/// inside a character, and Rust's strings cannot hold it.
pub fn mend_surrogates(json: &mut [u8]) {
    let unit_at = |json: &[u8], at: usize| {
        let digits = json.get(at..at + 6)?.strip_prefix(br"\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    // Looking for the `\u` alone would stop at every character of an escaped Korean text.
    let mut starts: Vec<usize> = [br"\ud", br"\uD"]
        .iter()
        .flat_map(|start| memchr::memmem::find_iter(json, start))
        .collect();
    starts.sort_unstable();
    let mut next = 0;
    for at in starts {
        if at < next {
            continue;
        }
        let is_escaped =
            json[..at].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1;
        if is_escaped {
            continue;
        }
        match unit_at(json, at) {
            Some(0xD800..=0xDBFF) if matches!(unit_at(json, at + 6), Some(0xDC00..=0xDFFF)) => {
                next = at + 12;
            }
            Some(0xD800..=0xDFFF) => json[at..at + 6].copy_from_slice(br"\ufffd"),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lone_surrogates_are_replaced() {
        for (json, text) in [
            (r#""a\ud83d""#, "a\u{fffd}"),
            (r#""\uDE00\ud83d\ud83d\ude00""#, "\u{fffd}\u{fffd}😀"),
            (r#""\\ud83d \\\ud83d \u00e9""#, "\\ud83d \\\u{fffd} é"),
        ] {
            let mut bytes = json.as_bytes().to_vec();
            mend_surrogates(&mut bytes);
            assert_eq!(serde_json::from_slice::<String>(&bytes).unwrap(), text);
        }
    }
}
