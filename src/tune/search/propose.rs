//! Which change to try next. It knows knobs only by their dimensions and by what their kinds have done.

use std::collections::BTreeMap;

use super::draft::Change;
use crate::tune::Method;
use crate::tune::case::Case;
use crate::tune::lab::{Lab, Stop};
use crate::tune::patterns::{Effect, Patterns, Trial, kind_of};
use tableread_script::harm::Harm;
use tableread_script::manifest::{Config, Knob};

const PRIMARY: f64 = 3.0;
const SECONDARY: f64 = 1.5;
/// Of two failures that cannot both be mended, the graver should come first.
const UNSAFE: f64 = 0.5;
/// For each value that a change passes over. The least that will do is the least likely to overshoot.
const LEAP: f64 = 1.0;
const HELPED: f64 = 9.0;
const FAILED_TO_HELP: f64 = 3.0;
/// Chance decides between changes that are this close in promise.
const JITTER: f64 = 0.4;

pub struct Proposer<'a> {
    pub knobs: &'a BTreeMap<String, Knob>,
    agent: &'a str,
    method: Method,
    patterns: Patterns,
    random: fastrand::Rng,
}

impl<'a> Proposer<'a> {
    pub fn new(
        knobs: &'a BTreeMap<String, Knob>,
        agent: &'a str,
        method: Method,
        patterns: Patterns,
        seed: u64,
    ) -> Self {
        Self { knobs, agent, method, patterns, random: fastrand::Rng::with_seed(seed) }
    }

    /// Every value of every knob but the one that it has.
    pub fn changes(&self, settings: &Config) -> Vec<Change> {
        let mut changes = Vec::new();
        for (name, knob) in self.knobs {
            for value in knob.values.iter().filter(|value| **value != settings[name]) {
                changes.push(Change { knob: name.clone(), value: value.clone() });
            }
        }
        changes
    }

    pub fn promise(&mut self, failure: &Case, change: &Change, settings: &Config) -> f64 {
        let chance = JITTER * self.random.f64();
        if self.method == Method::Random {
            return chance;
        }
        let knob = &self.knobs[&change.knob];
        let diagnosed = match failure.diagnosis {
            Some(diagnosis) if diagnosis.primary == knob.dimension => PRIMARY,
            Some(diagnosis) if diagnosis.secondary == Some(knob.dimension) => SECONDARY,
            _ => 0.0,
        };
        let urgency = if failure.harm == Some(Harm::Unsafe) { UNSAFE } else { 0.0 };
        let passed_over = match knob.level(&settings[&change.knob]).zip(knob.level(&change.value)) {
            Some((from, to)) => from.abs_diff(to) - 1,
            None => 0,
        };
        let learnt = self.learnt(failure, kind_of(&change.knob, knob));
        diagnosed + urgency + learnt + chance - LEAP * passed_over as f64
    }

    /// The changes for one failure, the most promising first.
    pub fn ranked(&mut self, failure: &Case, settings: &Config) -> Vec<Change> {
        let mut ranked = Vec::new();
        for change in self.changes(settings) {
            ranked.push((self.promise(failure, &change, settings), change));
        }
        ranked.sort_by(|first, other| other.0.total_cmp(&first.0));
        ranked.into_iter().map(|(_, change)| change).collect()
    }

    /// Keeps what `change` did about `failure`, for this search and for later ones.
    pub fn learn(
        &mut self,
        lab: &mut Lab,
        failure: &Case,
        change: &Change,
        effect: Effect,
    ) -> Result<(), Stop> {
        let Some(symptom) = failure.symptom() else { return Ok(()) };
        let trial = Trial {
            scenario: failure.scenario.clone(),
            symptom,
            knob: change.knob.clone(),
            kind: kind_of(&change.knob, &self.knobs[&change.knob]).to_owned(),
            value: change.value.clone(),
            effect,
        };
        if self.method != Method::NoPatterns {
            self.patterns.learn(self.agent, &trial);
        }
        lab.record(trial)
    }

    fn learnt(&self, failure: &Case, kind: &str) -> f64 {
        let pattern = failure.symptom().and_then(|symptom| self.patterns.of(&symptom, kind));
        let Some(pattern) = pattern else { return 0.0 };
        let helped = (pattern.count(Effect::Fixed) + pattern.count(Effect::Eased)) as f64;
        let failed = pattern.count(Effect::Useless) as f64;
        (HELPED * helped - FAILED_TO_HELP * failed) / (helped + failed + 1.0)
    }
}
