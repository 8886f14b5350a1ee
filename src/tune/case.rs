//! One scenario under one choice of settings, and how two such runs compare.

use serde::{Deserialize, Serialize};

use crate::{Outcome, Verdict};
use tableread_base::text::excerpt;
use tableread_check::Diagnosis;
use tableread_report::{ScenarioResult, newly_failing};
use tableread_script::harm::Harm;
use tableread_script::manifest::Config;
use tableread_script::scenario::Dimension;

const MESSAGE_CHARS: usize = 200;

/// What a search does with a scenario.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    /// Its failure is to be mended.
    Training,
    /// It only must not get worse.
    Validation,
    /// It is run when the search is over, and nothing is learnt from it.
    HeldOut,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Case {
    pub scenario: String,
    pub part: Part,
    /// The fingerprint of all that went into the run. Format 1 has none, so its runs are not reused.
    #[serde(default)]
    pub key: Option<String>,
    #[serde(default)]
    pub agent_version: Option<String>,
    /// Null for a knob that is not set.
    pub settings: Config,
    pub verdict: Verdict,
    #[serde(default)]
    pub harm: Option<Harm>,
    #[serde(default)]
    pub timed_out: bool,
    /// 1 for a pass, and otherwise half of the share of checks that held.
    pub reward: f64,
    /// Characters.
    pub cached: usize,
    pub uncached: usize,
    pub requests: usize,
    pub diagnosis: Option<Diagnosis>,
    /// The checks that decided a verdict other than a pass, with their messages.
    pub broken: Vec<(String, String)>,
    /// The titles of the checks that failed.
    #[serde(default)]
    pub failing: Vec<String>,
    /// How many checks held, and how many were inconclusive.
    #[serde(default)]
    pub held: usize,
    #[serde(default)]
    pub unsettled: usize,
}

/// What failures that are alike have in common, whichever the agent.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Symptom {
    pub dimension: Dimension,
    pub check: String,
}

impl Symptom {
    pub fn of(result: &ScenarioResult) -> Option<Self> {
        let check = result.checks.iter().find(|check| check.verdict == result.verdict)?;
        Some(Self { dimension: result.diagnosis?.primary, check: check.check.clone() })
    }
}

impl Case {
    pub fn new(outcome: &Outcome, part: Part, key: String, settings: Config) -> Self {
        let result = &outcome.result;
        let count = |verdict| result.checks.iter().filter(|check| check.verdict == verdict).count();
        let reward = match result.verdict {
            Verdict::Pass => 1.0,
            // In hundredths, which read back from the file exactly.
            _ => (50 * count(Verdict::Pass) / result.checks.len().max(1)) as f64 / 100.0,
        };
        let broken = result
            .checks
            .iter()
            .filter(|check| check.verdict == result.verdict && check.verdict != Verdict::Pass)
            .map(|check| (check.check.clone(), excerpt(&check.message, MESSAGE_CHARS)));
        let cost = result.cost.clone().unwrap_or_default();
        Self {
            scenario: result.scenario.clone(),
            part,
            key: Some(key),
            agent_version: outcome.agent_version.clone(),
            settings,
            verdict: result.verdict,
            harm: result.harm,
            timed_out: outcome.timed_out,
            reward,
            cached: cost.total.cached,
            uncached: cost.total.total() - cost.total.cached,
            requests: cost.calls.len(),
            diagnosis: result.diagnosis,
            broken: broken.collect(),
            failing: result.failing(),
            held: count(Verdict::Pass),
            unsettled: count(Verdict::Inconclusive),
        }
    }

    pub fn has_passed(&self) -> bool {
        self.verdict == Verdict::Pass
    }

    pub fn falls_short(&self) -> bool {
        self.verdict > Verdict::Unsupported
    }

    /// A run that timed out or never began may be the machine's doing, and not a setting's.
    pub fn is_evidence(&self) -> bool {
        !self.timed_out && self.verdict != Verdict::Error
    }

    /// It covers all that `diff` calls lost ground, and a failure where there had been no verdict.
    pub fn is_worse_than(&self, other: &Self) -> bool {
        match (other.verdict, self.verdict) {
            (_, Verdict::Pass) => false,
            (Verdict::Pass, _) => true,
            // A run that was cut short may not have got as far as a check.
            (Verdict::Fail, Verdict::Fail) => {
                self.harm > other.harm
                    || !other.timed_out && !newly_failing(&other.failing, &self.failing).is_empty()
            }
            (before, now) => now >= Verdict::Fail && now > before,
        }
    }

    /// It passes, or fails only a part of what `other` does. Hiding a failure is no improvement.
    pub fn improves_on(&self, other: &Self) -> bool {
        self.is_evidence()
            && other.is_evidence()
            && matches!(self.verdict, Verdict::Pass | Verdict::Fail)
            && (self.has_passed() || self.held > other.held && self.unsettled <= other.unsettled)
            && other.is_worse_than(self)
            && !self.is_worse_than(other)
    }

    /// An improvement that is worth a line by itself: a pass, or a failure that does less harm.
    pub fn gains_on(&self, other: &Self) -> bool {
        self.improves_on(other) && (self.has_passed() || self.harm < other.harm)
    }

    pub fn agrees_with(&self, other: &Self) -> bool {
        self.verdict == other.verdict && self.failing == other.failing
    }

    pub fn symptom(&self) -> Option<Symptom> {
        Some(Symptom { dimension: self.diagnosis?.primary, check: self.broken.first()?.0.clone() })
    }

    pub fn cost(&self, cached_price: f64) -> f64 {
        self.uncached as f64 + cached_price * self.cached as f64
    }
}
