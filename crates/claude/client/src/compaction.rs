//! When the client compacts a conversation, as measured on Claude Code 2.1.358.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::settings::Settings;
use crate::variables;

/// The client takes no smaller window.
const MIN_WINDOW: u64 = 100_000;
/// It keeps this many tokens free for a reply.
const REPLY_ROOM: u64 = 20_000;
/// It compacts this many tokens before the rest is full.
const MARGIN: u64 = 13_000;

/// What the user has done to have the client compact sooner than the model needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct EarlyCompaction {
    /// The tokens that it takes for the whole window.
    pub window: Option<u64>,
    /// How much of the window it lets fill.
    pub percent: Option<u64>,
}

impl EarlyCompaction {
    /// From the environment, the client's command line and `autoCompactWindow`, in that order.
    pub fn load(settings: &Settings) -> Self {
        let from_variable = variables::compaction_window().and_then(|text| parse_tokens(&text));
        let configured = match &settings.command_line.autocompact {
            Some(flag) => parse_tokens(flag),
            None => settings.value("/autoCompactWindow").and_then(Value::as_u64),
        };
        let percent = variables::compaction_percent()
            .and_then(|text| text.split('.').next()?.trim().parse().ok());
        Self {
            window: from_variable
                .map(|tokens| tokens.max(MIN_WINDOW))
                .or(configured.filter(|&tokens| tokens >= MIN_WINDOW)),
            percent: percent.filter(|percent| (1..100).contains(percent)),
        }
    }

    /// The tokens at which a conversation is compacted, if that is sooner than usual for a model
    /// with this window.
    pub fn point(self, model_window: u64) -> Option<u64> {
        let usable = |window: u64| window.min(model_window).saturating_sub(REPLY_ROOM);
        let usual = usable(model_window).saturating_sub(MARGIN);
        let room = usable(self.window.unwrap_or(model_window));
        let by_percent = room / 100 * self.percent.unwrap_or(100);
        let point = by_percent.min(room.saturating_sub(MARGIN));
        (point < usual).then_some(point)
    }
}

/// `500000`, `500k` or `1m`.
fn parse_tokens(text: &str) -> Option<u64> {
    text.trim().to_lowercase().replace('k', "000").replace('m', "000000").parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_point_is_where_the_client_compacts() {
        let point = |window, percent| EarlyCompaction { window, percent }.point(1_000_000);
        assert_eq!(point(Some(500_000), None), Some(467_000));
        assert_eq!(point(Some(500_000), Some(50)), Some(240_000));
        assert_eq!(point(Some(2_000_000), None), None);
        assert_eq!(point(None, Some(99)), None);
    }
}
