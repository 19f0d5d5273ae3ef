//! A clock for time limits.

use std::time::Duration;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

/// A reading of the machine's steady clock, in milliseconds. Unlike `Instant` it can be stored
/// and compared between processes, and unlike the date it does not jump.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Tick(pub u64);

/// Where the time comes from.
#[derive(Clone, Copy, Debug)]
pub enum Clock {
    /// The machine.
    System,
    /// A test, in which it stands still.
    Fixed(Tick),
}

impl Clock {
    /// The steady clock's reading.
    pub fn now(self) -> Tick {
        match self {
            Self::System => Tick::now(),
            Self::Fixed(tick) => tick,
        }
    }

    /// The date and time.
    pub fn date(self) -> DateTime<Utc> {
        match self {
            Self::System => Utc::now(),
            Self::Fixed(tick) => DateTime::UNIX_EPOCH + Duration::from_millis(tick.0),
        }
    }
}

impl Tick {
    fn now() -> Self {
        #[cfg(unix)]
        let now = Duration::try_from(rustix::time::clock_gettime(rustix::time::ClockId::Monotonic));
        #[cfg(not(unix))]
        let now = std::time::UNIX_EPOCH.elapsed();
        Self(now.unwrap_or_default().as_millis().try_into().unwrap_or(u64::MAX))
    }

    /// The time since `earlier`; none if the clock has started over since.
    pub fn since(self, earlier: Self) -> Duration {
        Duration::from_millis(self.0.saturating_sub(earlier.0))
    }
}
