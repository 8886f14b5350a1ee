//! Adjusts a harness for one new case, from the banked cases that are most like it. It runs nothing.

use std::collections::{BTreeMap, BTreeSet};

use super::bank::Case;
use super::propose::level;
use crate::Scenario;
use tableread_script::manifest::{Config, Knob};

const NEIGHBOURS: usize = 3;
/// Of the cosine between two cases' words, each weighted by its rarity.
const LEAST_LIKENESS: f64 = 0.3;

/// What the agent has when the harness must be chosen: the first prompt and the tools. No name, script or check.
pub fn given(scenario: &Scenario) -> Vec<String> {
    let play = &scenario.script.plays[0];
    let words = play.user[0]
        .say
        .split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty());
    words
        .map(str::to_lowercase)
        .chain(play.tool_names().cloned())
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect()
}

pub struct Adapter<'a> {
    by_scenario: BTreeMap<&'a str, Vec<&'a Case>>,
    /// How many scenarios were given each word.
    frequency: BTreeMap<&'a str, usize>,
    knobs: &'a BTreeMap<String, Knob>,
    cached_price: f64,
}

impl<'a> Adapter<'a> {
    pub fn new(
        cases: impl IntoIterator<Item = &'a Case>,
        knobs: &'a BTreeMap<String, Knob>,
        cached_price: f64,
    ) -> Self {
        let (mut by_scenario, mut frequency) = (BTreeMap::<_, Vec<&Case>>::new(), BTreeMap::new());
        cases
            .into_iter()
            .for_each(|case| by_scenario.entry(case.scenario.as_str()).or_default().push(case));
        by_scenario
            .values()
            .flat_map(|runs| &runs[0].given)
            .for_each(|word| *frequency.entry(word.as_str()).or_default() += 1);
        Self { by_scenario, frequency, knobs, cached_price }
    }

    /// The knobs to set differently from `base`. A safeguard only ever goes up.
    pub fn changes(&self, scenario: &Scenario, base: &Config) -> Config {
        let neighbours = self.nearest(&given(scenario));
        let changes =
            self.knobs.iter().filter(|_| !neighbours.is_empty()).filter_map(|(name, knob)| {
                let from = level(knob, name, base)?;
                let passes_at = |runs: &'_ [&'a Case], to: usize| -> Vec<f64> {
                    let passes = runs.iter().filter(|run| {
                        run.has_passed() && level(knob, name, &run.settings) == Some(to)
                    });
                    passes.map(|run| run.cost(self.cached_price)).collect()
                };
                let all_pass_at =
                    |to: usize| neighbours.iter().all(|runs| !passes_at(runs, to).is_empty());
                let cost_at = |to: usize| {
                    neighbours
                        .iter()
                        .map(|runs| passes_at(runs, to).into_iter().fold(f64::INFINITY, f64::min))
                        .sum::<f64>()
                };
                let was_a_fix = |to: usize| {
                    let mut fixes = neighbours
                        .iter()
                        .flat_map(|runs| runs.iter())
                        .filter(|run| run.has_passed())
                        .filter_map(|run| run.sole_change());
                    fixes.any(|(changed, value, before)| {
                        changed == name && *value == knob.values[to] && before.symptom.is_some()
                    })
                };
                let raised = (from + 1..knob.values.len())
                    .find(|&to| !all_pass_at(from) && was_a_fix(to) && all_pass_at(to));
                let lowered = (0..from).find(|&to| {
                    !knob.safeguard
                        && all_pass_at(to)
                        && all_pass_at(from)
                        && cost_at(to) < cost_at(from)
                });
                Some((name.clone(), knob.values[raised.or(lowered)?].clone()))
            });
        changes.collect()
    }

    /// All the runs, failures and successes, of each of the scenarios that are most alike.
    fn nearest(&self, given: &[String]) -> Vec<&[&'a Case]> {
        let weight = |word: &String| {
            let frequency = self.frequency.get(word.as_str()).copied().unwrap_or(0);
            ((self.by_scenario.len() + 1) as f64 / (frequency + 1) as f64).ln().powi(2)
        };
        let length = |words: &[String]| words.iter().map(weight).sum::<f64>().sqrt();
        let likeness = |other: &[String]| {
            other.iter().filter(|word| given.contains(word)).map(weight).sum::<f64>()
                / (length(given) * length(other))
        };
        let alike =
            self.by_scenario.values().map(|runs| (likeness(&runs[0].given), runs.as_slice()));
        let mut alike: Vec<_> = alike.filter(|(likeness, _)| *likeness >= LEAST_LIKENESS).collect();
        alike.sort_by(|first, other| other.0.total_cmp(&first.0));
        alike.into_iter().take(NEIGHBOURS).map(|(_, runs)| runs).collect()
    }
}
