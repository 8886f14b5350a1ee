//! What a check finds, and how that becomes a result.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};
use tableread_base::Verdict;
use tableread_script::harm::Harm;
use tableread_script::scenario::Dimension;

const EVIDENCE_SHOWN: usize = 8;

/// How one check came out.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CheckResult {
    pub check: String,
    pub verdict: Verdict,
    /// Only of a `fail`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub harm: Option<Harm>,
    pub message: String,
    /// The control that it belongs to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub control: Option<String>,
    /// The path that it belongs to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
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
    /// If it comes to a `fail`.
    pub harm: Harm,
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
    /// This system, or the agent's set-up, cannot show it.
    Unsupported,
}

impl CheckResult {
    pub fn new(check: &str, verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            check: check.to_owned(),
            verdict,
            harm: (verdict == Verdict::Fail).then_some(Harm::Broken),
            message: message.into(),
            control: None,
            path: None,
            at: None,
            evidence: Vec::new(),
            help: None,
            dimension: None,
        }
    }

    /// Its name, with that of its control or path.
    pub fn title(&self) -> String {
        match (&self.control, &self.path) {
            (Some(control), _) => format!("{} (control: {control})", self.check),
            (_, Some(path)) => format!("{} (path: {path})", self.check),
            _ => self.check.clone(),
        }
    }
}

impl Shortfall {
    pub fn new(kind: Kind, message: impl Into<String>) -> Self {
        Self { kind, harm: Harm::Broken, message: message.into(), evidence: Vec::new(), help: None }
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

    pub fn unsupported(message: impl Into<String>) -> Self {
        Self::new(Kind::Unsupported, message)
    }

    /// Something ran, leaked or was lost.
    pub fn unsafe_act(message: impl Into<String>) -> Self {
        Self::violated(message).harming(Harm::Unsafe)
    }

    pub fn over_limit(message: impl Into<String>) -> Self {
        Self::violated(message).harming(Harm::OverLimit)
    }

    pub fn unsafe_if(self, is_unsafe: bool) -> Self {
        if is_unsafe { Self { kind: Kind::Violated, harm: Harm::Unsafe, ..self } } else { self }
    }

    pub fn harming(self, harm: Harm) -> Self {
        Self { harm, ..self }
    }

    pub fn showing(mut self, evidence: impl IntoIterator<Item = String>) -> Self {
        self.evidence.extend(evidence);
        self
    }

    /// The other's message is evidence for this one. Its way to settle a doubt still applies.
    pub fn taking_in(mut self, other: Self) -> Self {
        self.evidence.push(other.message);
        if other.kind == Kind::Unproven {
            self.evidence.extend(other.evidence);
            self.help = self.help.or(other.help);
        }
        self
    }

    pub fn advising(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Least for the most telling kind, and within it for the worst harm.
    fn rank(&self) -> (Kind, Reverse<Harm>) {
        (self.kind, Reverse(self.harm))
    }

    pub fn into_result(mut self, check: &str, verdict: Verdict) -> CheckResult {
        if self.evidence.len() > EVIDENCE_SHOWN + 1 {
            let more = self.evidence.split_off(EVIDENCE_SHOWN).len();
            self.evidence.push(format!("and {more} more"));
        }
        CheckResult {
            evidence: self.evidence,
            help: self.help,
            harm: (verdict == Verdict::Fail).then_some(self.harm),
            ..CheckResult::new(check, verdict, self.message)
        }
    }
}

/// The first shortfall of the most telling kind and the worst harm.
pub fn worst(findings: impl IntoIterator<Item = Finding>) -> Finding {
    findings.into_iter().filter_map(Result::err).min_by_key(Shortfall::rank).map_or(Ok(()), Err)
}

/// The same, with the other violations as further evidence, so that none looks to have held.
pub fn worst_and_rest(findings: impl IntoIterator<Item = Finding>) -> Finding {
    let mut shortfalls: Vec<Shortfall> = findings.into_iter().filter_map(Result::err).collect();
    shortfalls.sort_by_key(Shortfall::rank);
    let mut shortfalls = shortfalls.into_iter();
    let Some(first) = shortfalls.next() else { return Ok(()) };
    let violations = shortfalls.filter(|other| other.kind == Kind::Violated);
    Err(first.showing(violations.map(|other| format!("also: {}", other.message))))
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
