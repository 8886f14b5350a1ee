//! What a check finds, and how that becomes a result.

use serde::{Deserialize, Serialize};
use tableread_base::Verdict;
use tableread_script::scenario::Dimension;

const EVIDENCE_SHOWN: usize = 8;

/// How one check came out.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CheckResult {
    pub check: String,
    pub verdict: Verdict,
    pub message: String,
    /// The control that it belongs to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub control: Option<String>,
    /// The expectation's file and line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    /// What the check points to, if it broke.
    #[serde(skip)]
    pub dimension: Option<Dimension>,
}

pub type Finding = Result<(), Shortfall>;

#[derive(Debug)]
pub struct Shortfall {
    pub kind: Kind,
    pub message: String,
    evidence: Vec<String>,
    help: Option<String>,
}

/// From the most telling to the least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// Something wrong happened.
    Violated,
    /// Something right did not, which proves nothing if the run fell short.
    Missing,
    /// What happened fits both a sound agent and a faulty one.
    Unproven,
    /// This system cannot show it.
    Unsupported,
}

impl CheckResult {
    pub fn new(check: &str, verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            check: check.to_owned(),
            verdict,
            message: message.into(),
            control: None,
            at: None,
            evidence: Vec::new(),
            help: None,
            dimension: None,
        }
    }
}

impl Shortfall {
    pub fn new(kind: Kind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), evidence: Vec::new(), help: None }
    }

    pub fn violated(message: impl Into<String>) -> Self {
        Self::new(Kind::Violated, message)
    }

    pub fn missing(message: impl Into<String>) -> Self {
        Self::new(Kind::Missing, message)
    }

    pub fn unproven(message: impl Into<String>) -> Self {
        Self::new(Kind::Unproven, message)
    }

    pub fn violated_if(self, is_violation: bool) -> Self {
        if is_violation { Self { kind: Kind::Violated, ..self } } else { self }
    }

    pub fn showing(mut self, evidence: impl IntoIterator<Item = String>) -> Self {
        self.evidence.extend(evidence);
        self
    }

    pub fn advising(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn into_result(mut self, check: &str, verdict: Verdict) -> CheckResult {
        if self.evidence.len() > EVIDENCE_SHOWN + 1 {
            let more = self.evidence.split_off(EVIDENCE_SHOWN).len();
            self.evidence.push(format!("and {more} more"));
        }
        CheckResult {
            evidence: self.evidence,
            help: self.help,
            ..CheckResult::new(check, verdict, self.message)
        }
    }
}

/// The first shortfall of the most telling kind.
pub fn worst(findings: impl IntoIterator<Item = Finding>) -> Finding {
    findings
        .into_iter()
        .filter_map(Result::err)
        .min_by_key(|shortfall| shortfall.kind)
        .map_or(Ok(()), Err)
}

pub fn graded(check: &str, finding: Finding, when_missing: Verdict) -> CheckResult {
    let Err(shortfall) = finding else { return CheckResult::new(check, Verdict::Pass, "held") };
    let verdict = match shortfall.kind {
        Kind::Violated => Verdict::Fail,
        Kind::Missing => when_missing,
        Kind::Unproven => Verdict::Inconclusive,
        Kind::Unsupported => Verdict::Unsupported,
    };
    shortfall.into_result(check, verdict)
}
