//! The fields of a transcript row that Tenter reads, under the client's names.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use chrono::{DateTime, Utc};
use hook_contract::tools::BashResult;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Row<'a> {
    #[serde(rename = "type")]
    pub kind: &'a str,
    pub subtype: Option<&'a str>,
    timestamp: Option<&'a str>,
    #[serde(borrow)]
    pub cwd: Cow<'a, str>,
    pub message: Message<'a>,
    pub tool_use_result: IfObject<ToolResult>,
    pub tool_denial_kind: Option<&'a str>,
    pub operation: Option<&'a str>,
    pub content: Content<'a>,
    attachment: Attachment<'a>,
    is_meta: bool,
    is_compact_summary: bool,
    origin: Option<Origin<'a>>,
    prompt_source: Option<&'a str>,
    #[serde(rename = "rowSource")]
    source: Option<&'a str>,
    session_id: Option<&'a str>,
    #[serde(rename = "session_id")]
    first_session_id: Option<&'a str>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Message<'a> {
    pub id: &'a str,
    pub content: Content<'a>,
    pub usage: Usage,
}

#[derive(Default, Deserialize)]
#[serde(default)]
#[expect(clippy::struct_field_names, reason = "the API's names")]
pub(crate) struct Usage {
    input_tokens: Option<u64>,
    cache_creation_input_tokens: Option<u64>,
    cache_read_input_tokens: Option<u64>,
    output_tokens: Option<u64>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Attachment<'a> {
    #[serde(rename = "type")]
    kind: &'a str,
    prompt: Content<'a>,
    command_mode: Option<&'a str>,
    is_meta: bool,
    origin: Option<Origin<'a>>,
}

#[derive(Deserialize)]
struct Origin<'a> {
    kind: &'a str,
}

/// Of a tool's input, only what is read. Other tools use these names for other types.
#[derive(Default, Deserialize)]
pub(crate) struct Input<'a> {
    #[serde(borrow)]
    pub command: Option<&'a RawValue>,
    #[serde(alias = "notebook_path")]
    pub file_path: Option<&'a RawValue>,
    pub run_in_background: Option<&'a RawValue>,
}

/// Of a tool's result: how a Bash call ended, and the user's answers to `AskUserQuestion`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct ToolResult {
    interrupted: bool,
    pub background_task_id: Option<String>,
    return_code_interpretation: Option<String>,
    pub answers: IfObject<BTreeMap<String, Value>>,
}

impl ToolResult {
    pub fn exited_with_zero(&self) -> bool {
        let mut result = BashResult::default();
        result.interrupted = self.interrupted;
        result.background_task_id.clone_from(&self.background_task_id);
        result.return_code_interpretation.clone_from(&self.return_code_interpretation);
        result.exited_with_zero()
    }
}

/// A `T` where there is an object, and its default where there is a text or a list.
#[derive(Default)]
pub(crate) struct IfObject<T>(pub T);

/// Blocks, or a string that stands for one block of text.
#[derive(Default)]
pub(crate) struct Content<'a>(pub Vec<Block<'a>>);

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Block<'a> {
    #[serde(rename = "type")]
    pub kind: &'a str,
    #[serde(borrow)]
    text: Cow<'a, str>,
    #[serde(alias = "tool_use_id")]
    pub id: &'a str,
    pub name: &'a str,
    #[serde(borrow)]
    pub input: IfObject<Input<'a>>,
    pub is_error: Option<bool>,
}

impl Row<'_> {
    /// Whether a fork or a move has copied it from another session's transcript.
    pub fn is_copy(&self) -> bool {
        self.session_id.zip(self.first_session_id).is_some_and(|(own, first)| own != first)
    }

    pub fn time(&self) -> Option<DateTime<Utc>> {
        self.timestamp?.parse().ok()
    }

    /// What the user typed, before or during a turn.
    pub fn prompt(&self) -> Option<String> {
        let is_human =
            |origin: &Option<Origin>| origin.as_ref().is_none_or(|origin| origin.kind == "human");
        let Attachment { kind, prompt, command_mode, is_meta, origin } = &self.attachment;
        if *kind == "queued_command" {
            let is_typed =
                !is_meta && is_human(origin) && command_mode.is_none_or(|mode| mode == "prompt");
            return is_typed.then(|| prompt.text());
        }
        let is_clients = self.is_meta
            || self.is_compact_summary
            || self.prompt_source == Some("system")
            || self.source == Some("harness");
        (self.kind == "user" && !is_clients && is_human(&self.origin))
            .then(|| self.message.content.text())
    }
}

impl Usage {
    pub fn total(&self) -> u64 {
        let parts = [
            self.input_tokens,
            self.cache_creation_input_tokens,
            self.cache_read_input_tokens,
            self.output_tokens,
        ];
        parts.into_iter().flatten().fold(0, u64::saturating_add)
    }
}

impl Content<'_> {
    pub fn text(&self) -> String {
        let texts = self.0.iter().filter(|block| block.kind == "text").map(|block| &*block.text);
        texts.collect::<Vec<_>>().join("\n")
    }
}

/// By hand, because an untagged enum would copy every block first.
impl<'de: 'a, 'a> Deserialize<'de> for Content<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct TextOrBlocks;

        impl<'de> Visitor<'de> for TextOrBlocks {
            type Value = Vec<Block<'de>>;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("text or blocks")
            }

            fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
                Ok(vec![Block { kind: "text", text: text.to_owned().into(), ..Block::default() }])
            }

            fn visit_seq<A: SeqAccess<'de>>(self, blocks: A) -> Result<Self::Value, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(blocks))
            }
        }

        deserializer.deserialize_any(TextOrBlocks).map(Content)
    }
}

impl<'de, T: Deserialize<'de> + Default> Deserialize<'de> for IfObject<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct ObjectOrOther<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de> + Default> Visitor<'de> for ObjectOrOther<T> {
            type Value = T;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("an object, a text or a list")
            }

            fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<T, A::Error> {
                T::deserialize(MapAccessDeserializer::new(fields))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<T, A::Error> {
                IgnoredAny.visit_seq(items).map(|_| T::default())
            }

            fn visit_str<E>(self, _: &str) -> Result<T, E> {
                Ok(T::default())
            }

            fn visit_unit<E>(self) -> Result<T, E> {
                Ok(T::default())
            }
        }

        deserializer.deserialize_any(ObjectOrOther(PhantomData)).map(IfObject)
    }
}
