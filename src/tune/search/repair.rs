//! Tries single changes on single failures, until each has been tried on each.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::draft::{Change, Draft, Witness};
use super::propose::Proposer;
use crate::tune::case::Case;
use crate::tune::lab::{Lab, Reuse, Stop};
use crate::tune::patterns::Effect;
use tableread_script::manifest::Config;

/// Attempts run side by side, and those beside a cure are wasted. So they start one at a time, and
/// their number doubles up to this for as long as nothing helps.
const WIDEST_BATCH: usize = 32;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Attempt {
    scenario: usize,
    change: Change,
}

pub struct Repair {
    /// Each training scenario's latest run, which may be from before the latest change.
    pub standing: BTreeMap<usize, Case>,
    /// By the settings that they were tried under, since a change may do more beside another.
    tried: HashMap<Config, HashSet<Attempt>>,
    /// By scenario, the changes of the present settings under which fewer of its checks fail.
    easing: HashMap<usize, Vec<Change>>,
    /// No change is tried once this many runs are spent.
    limit: usize,
    pub is_cut_short: bool,
}

impl Repair {
    pub fn new(standing: BTreeMap<usize, Case>, limit: usize) -> Self {
        Self { standing, tried: HashMap::new(), easing: HashMap::new(), limit, is_cut_short: false }
    }

    pub async fn run(
        &mut self,
        lab: &mut Lab<'_>,
        draft: &mut Draft,
        proposer: &mut Proposer<'_>,
    ) -> Result<(), Stop> {
        let mut width = 1;
        self.easing.clear();
        loop {
            let settings = draft.settings();
            let mut batch = self.untried(&settings, proposer);
            let room = self.limit.saturating_sub(lab.spent());
            self.is_cut_short = room == 0 && !batch.is_empty();
            batch.truncate(width.min(room));
            if batch.is_empty() {
                return Ok(());
            }
            if !self.bring_up_to_date(lab, &settings, &batch).await? {
                self.try_batch(lab, draft, proposer, batch).await?;
            }
            width = WIDEST_BATCH.min(2 * width);
            if draft.settings() != settings {
                width = 1;
                self.easing.clear();
            }
        }
    }

    /// The most promising first. Of failures that are alike, one stands for the rest until it has
    /// been tried.
    fn untried(&self, settings: &Config, proposer: &mut Proposer) -> Vec<Attempt> {
        let (changes, tried) = (proposer.changes(settings), self.tried.get(settings));
        let mut ranked = Vec::new();
        for (&scenario, failure) in &self.standing {
            if !failure.falls_short() || !failure.is_evidence() {
                continue;
            }
            for change in &changes {
                let attempt = Attempt { scenario, change: change.clone() };
                if tried.is_none_or(|tried| !tried.contains(&attempt)) {
                    ranked.push((proposer.promise(failure, change, settings), attempt));
                }
            }
        }
        ranked.sort_by(|first, other| other.0.total_cmp(&first.0));
        let mut attempts: Vec<Attempt> = ranked.into_iter().map(|(_, attempt)| attempt).collect();
        let mut seen = HashSet::new();
        attempts.retain(|attempt| {
            seen.insert((self.standing[&attempt.scenario].symptom(), attempt.change.clone()))
        });
        attempts
    }

    /// Whether any of the failures was from before the latest change, which may have mended it.
    async fn bring_up_to_date(
        &mut self,
        lab: &mut Lab<'_>,
        settings: &Config,
        batch: &[Attempt],
    ) -> Result<bool, Stop> {
        let scenarios: BTreeSet<usize> = batch.iter().map(|attempt| attempt.scenario).collect();
        let mut outdated = Vec::from_iter(scenarios);
        outdated.retain(|scenario| self.standing[scenario].settings != *settings);
        let results = lab.run(&outdated, settings, Reuse::Any).await?;
        self.standing.extend(outdated.iter().copied().zip(results));
        Ok(!outdated.is_empty())
    }

    /// Acts on at most one of the attempts.
    async fn try_batch(
        &mut self,
        lab: &mut Lab<'_>,
        draft: &mut Draft,
        proposer: &mut Proposer<'_>,
        batch: Vec<Attempt>,
    ) -> Result<(), Stop> {
        let settings = draft.settings();
        let orders = batch.iter().map(|attempt| (attempt.scenario, draft.with(&attempt.change)));
        let results = lab.run_each(&Vec::from_iter(orders), Reuse::Any).await?;
        let mut results = Vec::from_iter(batch.into_iter().zip(results));
        results.sort_by_key(|(_, result)| !result.has_passed());
        for (attempt, result) in results {
            let failure = self.standing[&attempt.scenario].clone();
            if !result.is_evidence() {
                draft.untold.insert(attempt.scenario);
            } else if draft.settings() != settings {
                // What is left of the batch was run under settings that are no longer the draft's.
                continue;
            } else if result.gains_on(&failure) {
                let changes = [attempt.change.clone()];
                self.weigh(lab, draft, proposer, attempt.scenario, &changes, &result).await?;
            } else {
                proposer.learn(lab, &failure, &attempt.change, Effect::of(&failure, &result))?;
                if result.improves_on(&failure) {
                    self.combine(lab, draft, proposer, &attempt).await?;
                }
            }
            // The search may come back to these settings, and a cure must then be weighed again.
            if draft.settings() == settings {
                self.tried.entry(settings.clone()).or_default().insert(attempt);
            }
        }
        Ok(())
    }

    /// A failure with two causes needs two changes, each of which only eases it.
    async fn combine(
        &mut self,
        lab: &mut Lab<'_>,
        draft: &mut Draft,
        proposer: &mut Proposer<'_>,
        &Attempt { scenario, ref change }: &Attempt,
    ) -> Result<(), Stop> {
        let easing = self.easing.entry(scenario).or_default();
        easing.retain(|other| other.knob != change.knob);
        easing.push(change.clone());
        let changes = easing.clone();
        let together = changes.iter().fold(draft.settings(), |set, change| change.laid_over(set));
        let result = lab.one(scenario, &together, Reuse::Any).await?;
        if result.gains_on(&self.standing[&scenario]) {
            self.weigh(lab, draft, proposer, scenario, &changes, &result).await?;
        }
        Ok(())
    }

    /// Makes the changes that gave `result`, unless its gain was chance or they lose more.
    async fn weigh(
        &mut self,
        lab: &mut Lab<'_>,
        draft: &mut Draft,
        proposer: &mut Proposer<'_>,
        scenario: usize,
        changes: &[Change],
        result: &Case,
    ) -> Result<(), Stop> {
        // A failure that comes and goes would give the credit to whatever was tried next.
        let failure = lab.one(scenario, &draft.settings(), Reuse::Never).await?;
        if !result.gains_on(&failure) {
            draft.unsteady.insert(scenario);
            self.standing.insert(scenario, failure);
            return Ok(());
        }
        if let [change] = changes {
            proposer.learn(lab, &failure, change, Effect::of(&failure, result))?;
        }
        for change in changes {
            let lost = draft.objection(lab, change, failure.harm).await?;
            if lost.is_some() || draft.goes_in_circles(change) {
                if result.has_passed() {
                    draft.note_dilemma(change, scenario, lost);
                }
                return Ok(());
            }
        }
        for change in changes {
            note_displaced(lab, draft, change, scenario).await?;
            let witness = Witness::new(scenario, &failure, result);
            draft.accept(change.clone(), Some(witness), lab.spent());
        }
        self.standing.insert(scenario, result.clone());
        Ok(())
    }
}

/// A change that mends a graver failure may undo what a line did for a lesser one.
async fn note_displaced(
    lab: &mut Lab<'_>,
    draft: &mut Draft,
    change: &Change,
    graver: usize,
) -> Result<(), Stop> {
    for line in draft.lines.clone() {
        for witness in line.witnesses.iter().filter(|witness| witness.has_passed) {
            if !lab.one(witness.scenario, &draft.with(change), Reuse::Any).await?.has_passed() {
                draft.note_dilemma(&line.change, witness.scenario, Some(graver));
            }
        }
    }
    Ok(())
}
