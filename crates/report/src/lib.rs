//! Results, and the forms in which they are shown and stored.

pub mod causes;
mod cost;
pub mod listing;
mod masking;
pub mod rates;
mod tally;
pub mod terminal;
pub mod timeline;
pub mod transcript;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::cost::CostReport;
pub use self::tally::{Judged, Slot, Subject, Summary, Tally};
use tableread_base::Verdict;
use tableread_check::{CheckResult, Diagnosis};
use tableread_script::harm::Harm;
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
    /// Of a `fail`: the worst among its checks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub harm: Option<Harm>,
    /// The figures of the scenario's `measure`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub measured: Option<String>,
    /// It failed, as the manifest said it would.
    #[serde(default)]
    pub expected: bool,
    /// The manifest's reason to expect a failure, whatever the verdict.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected_failure: Option<String>,
    pub runs: usize,
    /// Runs that did not pass.
    pub failed_runs: usize,
    /// The verdict of each attempt, if the scenario was run again and `compare` joined the results.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attempts: Vec<Verdict>,
    pub checks: Vec<CheckResult>,
    /// The paths that this agent does not have, and why.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub paths_left_out: BTreeMap<String, String>,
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
    /// Of each play, from the earliest of its worst runs, if they were asked for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub timelines: Vec<timeline::Timeline>,
    /// It is not stored with the result, so that the same run gives the same report.
    #[serde(skip)]
    pub timing: Option<Timing>,
}

/// From the start of a scenario's first play to the end of its last.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    pub began: SystemTime,
    pub took: Duration,
}

/// A scenario may have several checks of one title, so each old failure accounts for only one new one.
pub fn newly_failing(old: &[String], new: &[String]) -> Vec<String> {
    let mut fresh = new.to_vec();
    for title in old {
        if let Some(at) = fresh.iter().position(|other| other == title) {
            fresh.remove(at);
        }
    }
    fresh
}

impl ScenarioResult {
    /// The titles of the checks that failed.
    pub fn failing(&self) -> Vec<String> {
        let failed = self.checks.iter().filter(|check| check.verdict == Verdict::Fail);
        failed.map(CheckResult::title).collect()
    }

    pub fn passed_unexpectedly(&self) -> bool {
        self.verdict == Verdict::Pass && self.expected_failure.is_some()
    }

    /// Whether it must turn a test or a CI job red, whatever the other results.
    pub fn falls_short(&self) -> bool {
        self.passed_unexpectedly() || self.verdict > Verdict::Unsupported && !self.expected
    }

    /// The checks that decided the verdict, the worst harm first.
    pub fn deciding(&self) -> Vec<&CheckResult> {
        let mut checks: Vec<&CheckResult> =
            self.checks.iter().filter(|check| check.verdict == self.verdict).collect();
        checks.sort_by_key(|check| Reverse(check.harm));
        checks
    }

    /// The check that best names a failure. A monitor's words are the same in every scenario, so
    /// they show which failures have one cause.
    pub fn cause(&self) -> Option<&CheckResult> {
        let failed = self.deciding().into_iter().filter(|check| check.verdict == Verdict::Fail);
        failed.min_by_key(|check| (Reverse(check.harm), check.at.is_some()))
    }

    /// Adds a failure that is found after the runs, such as of a snapshot.
    pub fn fail(&mut self, check: CheckResult) {
        (self.verdict, self.expected, self.harm) =
            (Verdict::Fail, false, self.harm.max(check.harm));
        self.failed_runs = self.failed_runs.max(1);
        self.checks.push(check);
    }

    /// `helper_answer_chars = 4000`, for a policy that was changed.
    pub fn policy_line(&self) -> Option<String> {
        (!self.policy.is_empty()).then(|| tableread_base::text::assignments(&self.policy))
    }
}
