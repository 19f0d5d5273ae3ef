//! Lengths of time as people write and read them.

use std::time::Duration;

/// Text that is not a length of time above zero.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("give a time above zero with its unit, such as 2h, 90m or 1h30m")]
pub struct BadDuration;

/// Reads `2h`, `90m` or `1h30m`. Zero and a number without a unit are errors.
pub fn parse_duration(text: &str) -> Result<Duration, BadDuration> {
    // To humantime `90M` is ninety months, which nobody means.
    let parsed = humantime::parse_duration(&text.trim().to_ascii_lowercase());
    parsed.ok().filter(|duration| !duration.is_zero()).ok_or(BadDuration)
}

/// A time to the second, in its two largest units: "45s", "3m 20s", "8h".
pub fn elapsed(time: Duration) -> String {
    let seconds = time.as_secs();
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, 0, seconds) => format!("{seconds}s"),
        (0, minutes, 0) => format!("{minutes}m"),
        (0, minutes, seconds) => format!("{minutes}m {seconds}s"),
        (hours, 0, _) => format!("{hours}h"),
        (hours, minutes, _) => format!("{hours}h {minutes}m"),
    }
}
