//! Verdicts.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How an agent did in a scenario. A later variant outranks an earlier one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// The run reached what it tests and every check held, in every run.
    Pass,
    /// The manifest says that the agent lacks what the scenario needs.
    Unsupported,
    /// The run never reached what it tests.
    Inconclusive,
    /// A check broke, or the agent hung, crashed, broke the protocol or sent an invalid model request.
    Fail,
    /// Set-up failed.
    Error,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Pass => "pass",
            Self::Unsupported => "unsupported",
            Self::Inconclusive => "inconclusive",
            Self::Fail => "fail",
            Self::Error => "error",
        })
    }
}
