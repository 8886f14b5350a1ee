//! Environment variables that narrow a set, for debugging.
//!
//! | Variable | Effect |
//! |---|---|
//! | `PACE_SCENARIO` | Keeps the scenarios with this prefix; commas separate several |
//! | `PACE_FAULT` | Keeps this fault, or with `sound` the agent without one |
//! | `PACE_CHANNEL` | Keeps this channel |
//! | `PACE_DELAY` | Seconds, in place of the set's own delays; 0 tests the wrapper itself |
//! | `PACE_RUNS` | Runs of each case, in place of the set's own number |

use std::env;
use std::num::NonZeroU64;
use std::time::Duration;

use crate::catalogue::Pair;
use crate::channel::{Channel, parse_seconds};

pub struct Narrowing {
    scenarios: Option<String>,
    fault: Option<String>,
    pub channel: Option<Channel>,
    pub delay: Option<Duration>,
    pub runs: Option<u64>,
}

impl Narrowing {
    pub fn from_env() -> Result<Self, String> {
        Ok(Self {
            scenarios: env::var("PACE_SCENARIO").ok(),
            fault: env::var("PACE_FAULT").ok(),
            channel: variable("PACE_CHANNEL", Channel::parse)?,
            delay: variable("PACE_DELAY", parse_seconds)?,
            runs: variable("PACE_RUNS", parse_runs)?,
        })
    }

    pub fn keeps_pair(&self, pair: &Pair) -> bool {
        let has_prefix = |list: &str| list.split(',').any(|start| pair.scenario.starts_with(start));
        self.scenarios.as_deref().is_none_or(has_prefix)
            && self.fault.as_deref().is_none_or(|fault| fault == pair.agent())
    }

    pub fn keeps_channel(&self, channel: Channel) -> bool {
        self.channel.is_none_or(|kept| kept == channel)
    }
}

fn variable<T>(name: &str, parse: fn(&str) -> Result<T, String>) -> Result<Option<T>, String> {
    let Ok(text) = env::var(name) else { return Ok(None) };
    parse(&text).map(Some).map_err(|error| format!("{name}: {error}"))
}

fn parse_runs(text: &str) -> Result<u64, String> {
    text.parse().map(NonZeroU64::get).map_err(|_| format!("{text:?} is no number above 0"))
}
