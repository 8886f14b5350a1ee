//! The two times of a play.

use std::time::Duration;

/// Both count from the start of the play.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Now {
    /// For what a script gives in seconds, and for the trace.
    pub wall: Duration,
    /// Less the time in which the agent or the kit waited for a core. For windows and deadlines.
    pub own: Duration,
}

/// What the agent's threads did between two samples.
#[derive(Debug, Clone, Copy, Default)]
pub struct Usage {
    /// For a core, summed over threads.
    pub waited: Duration,
    pub longest_wait: Duration,
    pub ran: Duration,
}

/// Keeps count of the time that was not the agent's own.
#[derive(Debug, Default)]
pub struct Clock {
    lost: Duration,
    sampled: Duration,
}

impl Clock {
    pub fn at(&self, wall: Duration) -> Now {
        Now { wall, own: wall.saturating_sub(self.lost) }
    }

    /// `held_up` is how long the kit itself was late, or at work.
    pub fn note(&mut self, wall: Duration, usage: Usage, held_up: Duration) {
        let elapsed = wall.saturating_sub(self.sampled);
        self.sampled = wall;
        // Threads that hand work to one another wait one after the other, so their waits add up.
        // The time in which some thread ran still counts, or a spinning agent would stop its clock.
        let waited = usage.waited.min(elapsed);
        // A wait shows only when it ends, so it may reach back before the last sample.
        let earlier = usage.longest_wait.saturating_sub(elapsed);
        self.lost += waited.max(held_up).min(elapsed.saturating_sub(usage.ran)) + earlier;
    }

    /// When the last sample was taken.
    #[cfg(feature = "driven")]
    pub fn sampled(&self) -> Duration {
        self.sampled
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case::idle(0, 0, 0, 0, 1000)]
    #[case::one_wait(600, 600, 10, 0, 400)]
    #[case::waits_in_a_row(600, 200, 10, 0, 400)]
    #[case::spinning_threads(9000, 100, 300, 0, 300)]
    #[case::a_late_kit(100, 100, 0, 700, 300)]
    fn waiting_for_a_core_is_not_counted(
        #[case] waited: u64,
        #[case] longest_wait: u64,
        #[case] ran: u64,
        #[case] held_up: u64,
        #[case] own: u64,
    ) {
        let [waited, longest_wait, ran, held_up, own] =
            [waited, longest_wait, ran, held_up, own].map(Duration::from_millis);
        let (mut clock, wall) = (Clock::default(), Duration::from_secs(1));
        clock.note(wall, Usage { waited, longest_wait, ran }, held_up);
        assert_eq!(clock.at(wall), Now { wall, own });
    }

    #[test]
    fn a_wait_that_spans_samples_is_taken_off_whole() {
        let (mut clock, second) = (Clock::default(), Duration::from_secs(1));
        clock.note(second * 3, Usage::default(), Duration::ZERO);
        clock.note(
            second * 4,
            Usage { waited: second * 3, longest_wait: second * 3, ran: Duration::ZERO },
            Duration::ZERO,
        );
        assert_eq!(clock.at(second * 4).own, second);
    }
}
