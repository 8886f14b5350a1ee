//! Exit codes.

use crate::Verdict;
use tableread_os::Interruption;
use tableread_report::ScenarioResult;

/// A later variant outranks an earlier one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    /// All is as expected.
    Success = 0,
    /// The agent fell short.
    FellShort = 1,
    /// Usage, a bad file, or an agent that would not start.
    SetUp = 2,
    /// SIGINT.
    Interrupted = 130,
    /// SIGQUIT.
    Quit = 131,
    /// SIGTERM or SIGHUP.
    Terminated = 143,
}

impl From<Interruption> for Exit {
    fn from(interruption: Interruption) -> Self {
        match interruption {
            Interruption::Interrupt => Self::Interrupted,
            Interruption::Quit => Self::Quit,
            Interruption::Terminate | Interruption::HangUp => Self::Terminated,
        }
    }
}

impl Exit {
    pub fn for_results(results: &[ScenarioResult], strict: bool) -> Self {
        let nothing_passed = !results.iter().any(|result| result.verdict == Verdict::Pass);
        Self::for_shard(results, strict || nothing_passed)
    }

    /// Only all shards together can tell that nothing passed.
    pub fn for_shard(results: &[ScenarioResult], strict: bool) -> Self {
        let exits = results.iter().map(|result| match result.verdict {
            Verdict::Pass if result.passed_unexpectedly() => Self::FellShort,
            Verdict::Fail if result.expected => Self::Success,
            Verdict::Unsupported if strict => Self::FellShort,
            Verdict::Pass | Verdict::Unsupported => Self::Success,
            Verdict::Error => Self::SetUp,
            _ => Self::FellShort,
        });
        exits.max().unwrap_or(Self::Success)
    }
}
