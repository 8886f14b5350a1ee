//! Reads the clock, and what the system says of the agent's threads.

use std::time::{Duration, Instant};

use tableread_os::{Load, Meter, TreeId};

use crate::clock::{Clock, Now, Usage};

/// An event is timed by a sample that is at most this old.
const FRESH: Duration = Duration::from_millis(100);

pub struct Watch {
    began: Instant,
    clock: Clock,
    meter: Meter,
}

impl Watch {
    pub fn start() -> Self {
        Self { began: Instant::now(), clock: Clock::default(), meter: Meter::default() }
    }

    pub fn now(&self) -> Now {
        self.clock.at(self.began.elapsed())
    }

    pub fn is_stale(&self) -> bool {
        self.began.elapsed() > self.clock.sampled() + FRESH
    }

    /// `None` where the system cannot tell. The agent's clock then stops only when the kit is late.
    pub fn sample(&mut self, trees: &[TreeId], overslept: Duration) -> Option<Load> {
        let load = self.meter.sample(trees);
        let Load { waited, longest_wait, ran, .. } = load.unwrap_or_default();
        self.clock.note(self.began.elapsed(), Usage { waited, longest_wait, ran }, overslept);
        load
    }
}
