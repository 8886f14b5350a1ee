//! The settings that a search has come to, and why it has made each change.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use serde_json::Value;

use crate::tune::case::Case;
use crate::tune::lab::{Lab, Reuse, Stop};
use tableread_script::harm::Harm;
use tableread_script::manifest::Config;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Change {
    pub knob: String,
    pub value: Value,
}

/// A knob that differs from the start.
#[derive(Debug, Clone)]
pub struct Line {
    pub change: Change,
    /// The scenarios that it was made for. One that was made to save cost has none.
    pub witnesses: Vec<Witness>,
    /// The runs that had been spent by then.
    pub found_after: usize,
}

#[derive(Debug, Clone, Copy)]
pub struct Witness {
    pub scenario: usize,
    /// Of the failure that the change met.
    pub harm: Option<Harm>,
    pub has_passed: bool,
}

/// Why a change was left out, though it mends something.
#[derive(Debug, Default)]
pub struct Dilemma {
    pub mends: BTreeSet<usize>,
    pub loses: BTreeSet<usize>,
}

#[derive(Default)]
pub struct Draft {
    /// Every knob, with null for one that is not set.
    pub start: Config,
    /// In the order in which they were made.
    pub lines: Vec<Line>,
    /// Each change that has been made, with the settings that it was made to.
    made: Vec<(Config, Change)>,
    /// Those of lines that have been taken back, which still must not be lost.
    pub restored: Vec<Witness>,
    /// What the start gave in a fresh run, for each scenario that a draft has not passed.
    pub floor: BTreeMap<usize, Case>,
    /// Each change that has made a scenario worse than at the start, with that scenario.
    conflicts: Vec<(Change, usize)>,
    pub dilemmas: IndexMap<Change, Dilemma>,
    /// Scenarios that have given different results under the same settings.
    pub unsteady: BTreeSet<usize>,
    /// Scenarios on which the run of some change was no evidence.
    pub untold: BTreeSet<usize>,
}

impl Change {
    pub fn laid_over(&self, mut settings: Config) -> Config {
        settings.insert(self.knob.clone(), self.value.clone());
        settings
    }
}

impl Witness {
    pub fn new(scenario: usize, before: &Case, after: &Case) -> Self {
        Self { scenario, harm: before.harm, has_passed: after.has_passed() }
    }
}

impl Draft {
    pub fn new(start: Config) -> Self {
        Self { start, ..Self::default() }
    }

    pub fn settings(&self) -> Config {
        let changes = self.lines.iter().map(|line| &line.change);
        changes.fold(self.start.clone(), |settings, change| change.laid_over(settings))
    }

    pub fn with(&self, change: &Change) -> Config {
        change.laid_over(self.settings())
    }

    pub fn without(&self, knob: &str) -> Config {
        self.with(&Change { knob: knob.to_owned(), value: self.start[knob].clone() })
    }

    /// A line that replaces another takes its witnesses over.
    pub fn accept(&mut self, change: Change, witness: Option<Witness>, found_after: usize) {
        self.made.push((self.settings(), change.clone()));
        let mut witnesses = Vec::from_iter(witness);
        witnesses.extend(self.undo(&change.knob).into_iter().flat_map(|line| line.witnesses));
        if self.start[&change.knob] != change.value {
            self.lines.push(Line { change, witnesses, found_after });
        } else {
            self.restored.extend(witness);
        }
    }

    /// Whether the change has twice been made to these settings, and has twice led back to them.
    pub fn goes_in_circles(&self, change: &Change) -> bool {
        let step = (self.settings(), change.clone());
        self.made.iter().filter(|made| **made == step).count() >= 2
    }

    pub fn undo(&mut self, knob: &str) -> Option<Line> {
        let at = self.lines.iter().position(|line| line.change.knob == knob)?;
        Some(self.lines.remove(at))
    }

    /// Where a line may be needed: on what failed at the start, or on what some change has lost.
    pub fn sore_spots(&self, failures: &[usize]) -> Vec<usize> {
        let lost = self.conflicts.iter().map(|(_, scenario)| *scenario);
        Vec::from_iter(BTreeSet::from_iter(lost.chain(failures.iter().copied())))
    }

    /// Whether this is news.
    pub fn note_conflict(&mut self, change: &Change, scenario: usize) -> bool {
        let conflict = (change.clone(), scenario);
        let is_new = !self.conflicts.contains(&conflict);
        self.conflicts.extend(is_new.then_some(conflict));
        is_new
    }

    pub fn note_dilemma(&mut self, change: &Change, mends: usize, loses: Option<usize>) {
        let dilemma = self.dilemmas.entry(change.clone()).or_default();
        dilemma.mends.insert(mends);
        dilemma.loses.extend(loses);
    }

    /// A scenario that `change` would lose: one that it has lost before, or one that an earlier
    /// line mends and whose failure does no less than `harm`.
    pub async fn objection(
        &self,
        lab: &mut Lab<'_>,
        change: &Change,
        harm: Option<Harm>,
    ) -> Result<Option<usize>, Stop> {
        let candidate = self.with(change);
        for &(_, scenario) in self.conflicts.iter().filter(|(known, _)| known == change) {
            let result = lab.one(scenario, &candidate, Reuse::Any).await?;
            if result.is_worse_than(&self.floor[&scenario]) {
                return Ok(Some(scenario));
            }
        }
        let witnesses = self.lines.iter().flat_map(|line| &line.witnesses).chain(&self.restored);
        let at_stake = witnesses.filter(|witness| witness.has_passed && witness.harm >= harm);
        let scenarios = Vec::from_iter(BTreeSet::from_iter(at_stake.map(|known| known.scenario)));
        let results = lab.run(&scenarios, &candidate, Reuse::Any).await?;
        for (&scenario, result) in scenarios.iter().zip(results) {
            if !result.has_passed()
                && lab.one(scenario, &self.settings(), Reuse::Any).await?.has_passed()
            {
                return Ok(Some(scenario));
            }
        }
        Ok(None)
    }
}
