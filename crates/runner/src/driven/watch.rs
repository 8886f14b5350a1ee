//! Reads the clock, and what the system says of the agent's threads.

use std::time::{Duration, Instant};

use tableread_os::{Load, Meter, TreeId};

use crate::clock::{Clock, Now, Usage};

/// An event is timed by a sample that is at most this old.
const FRESH: Duration = Duration::from_millis(100);
/// The longest that the kit goes to sleep for.
pub const LONGEST_SLEEP: Duration = Duration::from_millis(250);

pub struct Watch {
    began: Instant,
    clock: Clock,
    meter: Meter,
    /// What the kit has spent on happenings since the last sample.
    worked: Duration,
    working_since: Option<Instant>,
}

impl Watch {
    pub fn start() -> Self {
        Self {
            began: Instant::now(),
            clock: Clock::default(),
            meter: Meter::default(),
            worked: Duration::ZERO,
            working_since: None,
        }
    }

    /// An agent that writes faster than the kit reads waits for the kit, though on no core.
    pub fn start_work(&mut self, since: Instant) {
        self.working_since = Some(since);
    }

    pub fn end_work(&mut self) {
        self.worked += self.working_since.take().map_or(Duration::ZERO, |since| since.elapsed());
    }

    pub fn now(&self) -> Now {
        self.clock.at(self.began.elapsed())
    }

    pub fn is_stale(&self) -> bool {
        self.began.elapsed() > self.clock.sampled() + FRESH
    }

    /// `None` where the system cannot tell. The agent's clock then stops only when the kit is late.
    /// The kit is late from `due` on, or from when it would have looked had it not been held up.
    pub fn sample(&mut self, trees: &[TreeId], due: Instant) -> Option<Load> {
        let due = due.min(self.began + self.clock.sampled() + FRESH + LONGEST_SLEEP);
        let load = self.meter.sample(trees);
        let Load { waited, longest_wait, ran, .. } = load.unwrap_or_default();
        let now = Instant::now();
        if let Some(since) = &mut self.working_since {
            self.worked += now - std::mem::replace(since, now);
        }
        let held_up = std::mem::take(&mut self.worked).max(now - due);
        self.clock.note(now - self.began, Usage { waited, longest_wait, ran }, held_up);
        load
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kit_that_is_held_up_while_awake_stops_the_agents_clock() {
        let mut watch = Watch::start();
        std::thread::sleep(Duration::from_millis(600));
        watch.sample(&[], Instant::now());
        let own = watch.clock.at(watch.clock.sampled()).own;
        assert_eq!(own, FRESH + LONGEST_SLEEP);
    }
}
