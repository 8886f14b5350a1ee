//! What a search tells the agent's author: what to change, what that does, and what is left.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use super::case::Case;
use super::lab::{Lab, Reuse, Stop};
use super::search::draft::{Draft, Line};
use super::search::propose::Proposer;
use crate::Verdict;
use tableread_script::harm::Harm;
use tableread_script::manifest::Knob;
use tableread_script::scenario::Dimension;

/// Scenarios that a line does nothing for, on which its cost is measured.
const COST_SAMPLES: usize = 3;

/// One line of the written manifest.
#[derive(Debug, Serialize)]
pub struct Setting {
    pub knob: String,
    /// Null if it was not set.
    pub from: Value,
    pub to: Value,
    /// `safeguard` or `capability`, if the line lowers one.
    pub lowers: Option<&'static str>,
    /// They pass with the line and not without it.
    pub mends: Vec<String>,
    /// They fail either way, but on fewer checks with it.
    pub eases: Vec<String>,
    /// They are as at the start, and other lines would make them worse without it.
    pub keeps: Vec<String>,
    /// On the scenarios above, and on some that pass with the line and without it.
    pub cost_where_it_acts: Cost,
    pub cost_elsewhere: Cost,
}

/// Characters over all of the scenarios, with the cached ones at their price.
#[derive(Debug, Default, Serialize)]
pub struct Cost {
    pub scenarios: usize,
    pub with: f64,
    pub without: f64,
}

/// A change that is the author's to weigh.
#[derive(Debug, Serialize)]
pub struct TradeOff {
    pub knob: String,
    pub to: Value,
    pub mends: Vec<String>,
    /// The first that were seen, and there may be more. None if it only clashes with other changes.
    pub loses: Vec<String>,
}

/// A training scenario that the result does not pass.
#[derive(Debug, Serialize)]
pub struct Failure {
    pub scenario: String,
    pub verdict: Verdict,
    pub harm: Option<Harm>,
    pub dimension: Option<Dimension>,
    pub reason: Reason,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// Every value of every knob was tried on it.
    NeedsCode,
    TradeOff,
    /// Its own run, or that of some change, timed out or could not be set up.
    NoEvidence,
    Untried,
}

/// A training scenario at the start and under the result.
pub struct Pair {
    pub scenario: usize,
    pub before: Case,
    pub after: Case,
}

impl Cost {
    fn add(&mut self, with: &Case, without: &Case, cached_price: f64) {
        self.scenarios += 1;
        self.with += with.cost(cached_price);
        self.without += without.cost(cached_price);
    }
}

impl Setting {
    fn new(line: &Line, from: &Value, knob: &Knob) -> Self {
        let levels = knob.level(from).zip(knob.level(&line.change.value));
        let lowers = match levels.is_some_and(|(from, to)| to < from) {
            true if knob.safeguard => Some("safeguard"),
            true if knob.capability => Some("capability"),
            _ => None,
        };
        Self {
            knob: line.change.knob.clone(),
            from: from.clone(),
            to: line.change.value.clone(),
            lowers,
            mends: Vec::new(),
            eases: Vec::new(),
            keeps: Vec::new(),
            cost_where_it_acts: Cost::default(),
            cost_elsewhere: Cost::default(),
        }
    }

    fn names(&self, scenario: &str) -> bool {
        self.mends.iter().chain(&self.eases).chain(&self.keeps).any(|name| name == scenario)
    }
}

/// Finds what each line does by taking it away.
pub struct Credit<'a> {
    draft: &'a Draft,
    cached_price: f64,
    /// One for each line.
    pub settings: Vec<Setting>,
}

impl<'a> Credit<'a> {
    pub fn new(draft: &'a Draft, knobs: &BTreeMap<String, Knob>, cached_price: f64) -> Self {
        let settings = draft.lines.iter().map(|line| {
            Setting::new(line, &draft.start[&line.change.knob], &knobs[&line.change.knob])
        });
        Self { draft, cached_price, settings: settings.collect() }
    }

    /// If it stops early, what it has found so far stands.
    pub async fn give(
        &mut self,
        lab: &mut Lab<'_>,
        pairs: &[Pair],
        proposer: &mut Proposer<'_>,
    ) -> Result<(), Stop> {
        let mut witnessed = Vec::new();
        for (at, line) in self.draft.lines.iter().enumerate() {
            witnessed.extend(line.witnesses.iter().map(|witness| (at, witness.scenario)));
        }
        self.try_without(lab, &witnessed).await?;

        // One line that a scenario needs is enough, and the likeliest is tried first.
        let mut improved = Vec::new();
        for pair in pairs.iter().filter(|pair| pair.after.improves_on(&pair.before)) {
            let ranked = proposer.ranked(&pair.before, &self.draft.start);
            let line_of = |change| self.draft.lines.iter().position(|line| line.change == change);
            improved.push((pair, Vec::from_iter(ranked.into_iter().filter_map(line_of))));
        }
        for rank in 0..self.settings.len() {
            improved.retain(|(pair, _)| {
                !self.settings.iter().any(|setting| setting.names(&pair.after.scenario))
            });
            let guesses = improved.iter().map(|(pair, lines)| (lines[rank], pair.scenario));
            self.try_without(lab, &Vec::from_iter(guesses)).await?;
        }

        // A line may serve only scenarios that need another line as well.
        for (at, line) in self.draft.lines.iter().enumerate() {
            if !line.witnesses.is_empty() && self.settings[at].cost_where_it_acts.scenarios == 0 {
                let failures = pairs.iter().filter(|pair| pair.before.falls_short());
                let failures = Vec::from_iter(failures.map(|pair| pair.scenario));
                let spots = self.draft.sore_spots(&failures).into_iter();
                let guesses = Vec::from_iter(spots.map(|scenario| (at, scenario)));
                self.try_without(lab, &guesses).await?;
            }
        }
        self.measure_costs(lab, pairs).await
    }

    /// Each guess is the number of a line, and a scenario that may need it.
    async fn try_without(
        &mut self,
        lab: &mut Lab<'_>,
        guesses: &[(usize, usize)],
    ) -> Result<(), Stop> {
        let draft = self.draft;
        let orders = guesses
            .iter()
            .map(|&(at, scenario)| (scenario, draft.without(&draft.lines[at].change.knob)));
        let results = lab.run_each(&Vec::from_iter(orders), Reuse::Any).await?;
        for (&(at, scenario), without) in guesses.iter().zip(results) {
            let with = lab.one(scenario, &draft.settings(), Reuse::Own).await?;
            let setting = &mut self.settings[at];
            if !with.improves_on(&without) || setting.names(&with.scenario) {
                continue;
            }
            let at_start = lab.one(scenario, &draft.start, Reuse::Any).await?;
            let list = match (with.improves_on(&at_start), with.has_passed()) {
                (false, _) => &mut setting.keeps,
                (true, true) => &mut setting.mends,
                (true, false) => &mut setting.eases,
            };
            list.push(with.scenario.clone());
            list.sort();
            setting.cost_where_it_acts.add(&with, &without, self.cached_price);
        }
        Ok(())
    }

    /// On scenarios from the cheap end to the dear one.
    async fn measure_costs(&mut self, lab: &mut Lab<'_>, pairs: &[Pair]) -> Result<(), Stop> {
        let price = self.cached_price;
        let mut sound: Vec<&Pair> = pairs.iter().collect();
        sound.retain(|pair| pair.before.has_passed() && pair.after.has_passed());
        sound.sort_by(|first, other| first.after.cost(price).total_cmp(&other.after.cost(price)));
        let spans = sound.chunks(sound.len().div_ceil(COST_SAMPLES).max(1));
        let samples: Vec<&Pair> = spans.map(|span| span[span.len() / 2]).collect();
        let scenarios: Vec<usize> = samples.iter().map(|pair| pair.scenario).collect();
        for setting in &mut self.settings {
            let fewer = self.draft.without(&setting.knob);
            let results = lab.run(&scenarios, &fewer, Reuse::Any).await?;
            for (pair, without) in samples.iter().zip(results) {
                if without.has_passed() {
                    setting.cost_elsewhere.add(&pair.after, &without, price);
                }
            }
        }
        Ok(())
    }
}

/// Those that would mend something that still fails.
pub fn trade_offs(draft: &Draft, pairs: &[Pair], names: &[String]) -> Vec<TradeOff> {
    let mut trade_offs = Vec::new();
    for (change, dilemma) in &draft.dilemmas {
        let unmended = pairs
            .iter()
            .filter(|pair| pair.after.falls_short() && dilemma.mends.contains(&pair.scenario));
        let mends: Vec<String> = unmended.map(|pair| pair.after.scenario.clone()).collect();
        if !mends.is_empty() {
            trade_offs.push(TradeOff {
                knob: change.knob.clone(),
                to: change.value.clone(),
                mends,
                loses: dilemma.loses.iter().map(|&scenario| names[scenario].clone()).collect(),
            });
        }
    }
    trade_offs
}

/// By reason, then the gravest first, then by dimension.
pub fn failures(draft: &Draft, pairs: &[Pair], is_out_of_budget: bool) -> Vec<Failure> {
    let mut failures = Vec::new();
    for Pair { scenario, after, .. } in pairs.iter().filter(|pair| pair.after.falls_short()) {
        let reason = if draft.dilemmas.values().any(|dilemma| dilemma.mends.contains(scenario)) {
            Reason::TradeOff
        } else if !after.is_evidence() || draft.untold.contains(scenario) {
            Reason::NoEvidence
        } else if is_out_of_budget {
            Reason::Untried
        } else {
            Reason::NeedsCode
        };
        failures.push(Failure {
            scenario: after.scenario.clone(),
            verdict: after.verdict,
            harm: after.harm,
            dimension: after.diagnosis.map(|diagnosis| diagnosis.primary),
            reason,
        });
    }
    failures.sort_by_key(|failure| {
        (failure.reason, std::cmp::Reverse(failure.harm), failure.verdict, failure.dimension)
    });
    failures
}
