//! Agents side by side: each one's findings, and how it stands in each scenario.

pub mod badge;
mod failures;
pub mod join;
pub mod markdown;
pub mod notes;
pub mod page;
pub mod public;
pub mod write_up;

use std::cmp::Reverse;

use tableread_report::ScenarioResult;
use tableread_script::harm::Harm;
use tableread_script::notes::{CauseNote, Notes};

pub use self::failures::Failure;
use crate::Verdict;
use crate::document::{AgentReport, Report};

/// One agent's results.
pub struct Column<'a> {
    pub agent: &'a AgentReport,
    pub notes: Option<&'a Notes>,
    pub cells: Vec<Cell<'a>>,
    /// The worst first.
    pub findings: Vec<Finding<'a>>,
}

pub struct Cell<'a> {
    pub result: &'a ScenarioResult,
    pub standing: Standing,
    /// Why the result, or a failure in it, is the adapter's.
    pub of_the_adapter: Option<&'a str>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Failed(Harm),
    /// Any verdict but `fail`.
    Other(Verdict),
    /// It counts neither for the agent nor against it.
    Adapter,
}

/// Failures that have one cause. There is at least one.
pub struct Finding<'a> {
    pub note: Option<&'a CauseNote>,
    /// The worst first.
    pub failures: Vec<Failure<'a>>,
}

pub fn columns<'a>(report: &'a Report, notes: &'a [Notes]) -> Vec<Column<'a>> {
    report.agents.iter().map(|agent| Column::new(report, agent, notes)).collect()
}

impl<'a> Column<'a> {
    pub fn new(report: &'a Report, agent: &'a AgentReport, notes: &'a [Notes]) -> Self {
        let notes = notes.iter().find(|notes| notes.agent == agent.name);
        let mut column = Self { agent, notes, cells: Vec::new(), findings: Vec::new() };
        for result in report.results.iter().filter(|result| result.agent == agent.name) {
            column.add(result);
        }
        for finding in &mut column.findings {
            finding.failures.sort_by_key(|failure| Reverse(failure.harm()));
        }
        // Of one harm, what departs from our policy alone is the least certain to matter.
        column.findings.sort_by_key(|finding| {
            (
                Reverse(finding.harm()),
                finding.basis() == "policy",
                Reverse(finding.scenarios().len()),
            )
        });
        column
    }

    fn add(&mut self, result: &'a ScenarioResult) {
        let mut of_the_adapter = self.notes.and_then(|notes| notes::adapter_of_all(notes, result));
        let mut harm = None;
        for failure in failures::of(result) {
            let note = self.notes.and_then(|notes| notes::cause(notes, failure));
            let adapter = self.notes.and_then(|notes| notes::adapter_of(notes, failure));
            if note.is_none() && adapter.is_some() {
                of_the_adapter = adapter;
            } else {
                harm = harm.max(Some(failure.harm()));
                self.file(failure, note);
            }
        }
        let standing = match (harm, result.verdict) {
            (Some(harm), _) => Standing::Failed(harm),
            (None, Verdict::Error) => Standing::Other(Verdict::Error),
            (None, _) if of_the_adapter.is_some() => Standing::Adapter,
            // A stored report may name no check.
            (None, Verdict::Fail) => Standing::Failed(result.harm.unwrap_or(Harm::Broken)),
            (None, verdict) => Standing::Other(verdict),
        };
        self.cells.push(Cell { result, standing, of_the_adapter });
    }

    fn file(&mut self, failure: Failure<'a>, note: Option<&'a CauseNote>) {
        let is_its_finding = |finding: &&mut Finding| match (finding.note, note) {
            (Some(known), Some(note)) => std::ptr::eq(known, note),
            (None, None) => finding.failures.iter().any(|known| known.is_like(failure)),
            _ => false,
        };
        match self.findings.iter_mut().find(is_its_finding) {
            Some(finding) => finding.failures.push(failure),
            None => self.findings.push(Finding { note, failures: vec![failure] }),
        }
    }

    pub fn title(&self) -> &'a str {
        self.notes.and_then(|notes| notes.title.as_deref()).unwrap_or(&self.agent.name)
    }

    pub fn causes(&self, harm: Harm) -> usize {
        self.findings.iter().filter(|finding| finding.harm() == harm).count()
    }

    pub fn count(&self, standing: Standing) -> usize {
        self.cells.iter().filter(|cell| cell.standing == standing).count()
    }

    pub fn failed(&self) -> usize {
        self.cells.iter().filter(|cell| matches!(cell.standing, Standing::Failed(_))).count()
    }
}

impl<'a> Finding<'a> {
    pub fn title(&self) -> String {
        self.note.map_or_else(|| self.failures[0].headline(), |note| note.title.clone())
    }

    pub fn harm(&self) -> Harm {
        self.failures[0].harm()
    }

    /// The firmest ground among its worst failures. Empty if their scenarios name none.
    pub fn basis(&self) -> &'static str {
        let worst = self.failures.iter().filter(|failure| failure.harm() == self.harm());
        let kinds: Vec<_> = worst.filter_map(|failure| Some(failure.basis()?.kind())).collect();
        ["spec", "safety", "policy"].into_iter().find(|kind| kinds.contains(kind)).unwrap_or("")
    }

    pub fn scenarios(&self) -> indexmap::IndexSet<&'a str> {
        self.failures.iter().map(|failure| failure.result.scenario.as_str()).collect()
    }
}

impl std::fmt::Display for Standing {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Failed(harm) => harm.fmt(f),
            Self::Other(verdict) => verdict.fmt(f),
            Self::Adapter => f.pad("adapter"),
        }
    }
}
