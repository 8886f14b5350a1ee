//! Results, and the forms in which they are shown and stored.

mod cost;
pub mod listing;
pub mod rates;
mod tally;
pub mod terminal;
pub mod timeline;
pub mod transcript;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::cost::CostReport;
pub use self::tally::{Judged, Slot, Subject, Summary, Tally};
use tableread_base::Verdict;
use tableread_check::{CheckResult, Diagnosis};
use tableread_script::scenario::{Basis, Dimension};

/// One entry of the JSON report's `results`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ScenarioResult {
    #[serde(default)]
    pub agent: String,
    pub scenario: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub about: String,
    pub verdict: Verdict,
    /// It failed, as the manifest said it would.
    #[serde(default)]
    pub expected: bool,
    /// The manifest's reason to expect a failure, whatever the verdict.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected_failure: Option<String>,
    pub runs: usize,
    /// Runs that did not pass.
    pub failed_runs: usize,
    pub checks: Vec<CheckResult>,
    /// Only when a real model played.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub live: Option<rates::LiveReport>,
    /// Of the first run, without its controls.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost: Option<CostReport>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dimension: Option<Dimension>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub basis: Option<Basis>,
    /// The settings in which the manifest departs from the default policy.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub policy: BTreeMap<String, Value>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replay: Option<String>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub stderr: String,
    /// Where a shortfall lies, as worked out from the run. `dimension` is the scenario's own label.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diagnosis: Option<Diagnosis>,
    /// Of each play of the first run, if they were asked for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub timelines: Vec<timeline::Timeline>,
}

impl ScenarioResult {
    pub fn passed_unexpectedly(&self) -> bool {
        self.verdict == Verdict::Pass && self.expected_failure.is_some()
    }

    /// Whether it must turn a test or a CI job red, whatever the other results.
    pub fn falls_short(&self) -> bool {
        self.passed_unexpectedly() || self.verdict > Verdict::Unsupported && !self.expected
    }

    /// `helper_answer_chars = 4000`, for a policy that was changed.
    pub fn policy_line(&self) -> Option<String> {
        (!self.policy.is_empty()).then(|| tableread_base::text::assignments(&self.policy))
    }
}
