//! What each kind of knob has done for each kind of failure, on any agent.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::bank::Search;
use super::case::{Case, Symptom};
use tableread_base::text::{counted, listed, printable};
use tableread_script::manifest::{Config, Knob, Manifest};

const ADVICE_SHOWN: usize = 3;

/// What one change did to one scenario.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Trial {
    pub scenario: String,
    pub symptom: Symptom,
    pub knob: String,
    pub kind: String,
    pub value: Value,
    pub effect: Effect,
}

/// A later variant is a better one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    /// It brought the failure about.
    Caused,
    Useless,
    /// Fewer checks failed.
    Eased,
    Fixed,
}

/// By symptom, and then by kind of knob.
#[derive(Debug, Clone, Default)]
pub struct Patterns(BTreeMap<Symptom, BTreeMap<String, Pattern>>);

/// By agent and scenario, the trial that did the most. A search that is run again counts once, and
/// a knob's useless values do not count against the one that helped.
#[derive(Debug, Clone, Default)]
pub struct Pattern(BTreeMap<(String, String), Trial>);

pub fn kind_of<'a>(name: &'a str, knob: &'a Knob) -> &'a str {
    knob.kind.as_deref().unwrap_or(name)
}

impl Effect {
    pub fn of(before: &Case, after: &Case) -> Self {
        if !after.improves_on(before) {
            Self::Useless
        } else if after.has_passed() {
            Self::Fixed
        } else {
            Self::Eased
        }
    }
}

impl Trial {
    fn line(&self) -> String {
        format!("{} = {}", self.knob, self.value)
    }
}

impl Pattern {
    pub fn count(&self, effect: Effect) -> usize {
        self.0.values().filter(|trial| trial.effect == effect).count()
    }

    /// Each with its agent.
    fn fixes(&self) -> impl Iterator<Item = (&str, &Trial)> {
        let fixes = self.0.iter().filter(|(_, trial)| trial.effect == Effect::Fixed);
        fixes.map(|((agent, _), trial)| (agent.as_str(), trial))
    }
}

impl Patterns {
    /// From the trials on the scenarios that `admits` is true of.
    pub fn distil<'a>(
        searches: impl IntoIterator<Item = &'a Search>,
        admits: impl Fn(&str) -> bool,
    ) -> Self {
        let mut patterns = Self::default();
        for search in searches {
            for trial in search.trials.iter().filter(|trial| admits(&trial.scenario)) {
                patterns.learn(&search.agent, trial);
            }
        }
        patterns
    }

    pub fn learn(&mut self, agent: &str, trial: &Trial) {
        let kinds = self.0.entry(trial.symptom.clone()).or_default();
        let Pattern(trials) = kinds.entry(trial.kind.clone()).or_default();
        let place = (agent.to_owned(), trial.scenario.clone());
        if trials.get(&place).is_none_or(|known| trial.effect > known.effect) {
            trials.insert(place, trial.clone());
        }
    }

    pub fn of(&self, symptom: &Symptom, kind: &str) -> Option<&Pattern> {
        self.0.get(symptom)?.get(kind)
    }

    /// The changes that fixed such failures, less those that are made already.
    pub fn advice(&self, symptom: &Symptom, agent: &Manifest, settings: &Config) -> Option<String> {
        let mut counts: BTreeMap<String, usize> = BTreeMap::new();
        for (other, fix) in self.0.get(symptom)?.values().flat_map(Pattern::fixes) {
            let alike = agent.knobs.iter().find(|(name, knob)| kind_of(name, knob) == fix.kind);
            let words = match (agent.refuses(&fix.knob, &fix.value), alike) {
                (None, _) if settings.get(&fix.knob) == Some(&fix.value) => continue,
                (None, _) => fix.line(),
                (Some(_), Some((name, _))) => format!("a knob like {name} in {other}"),
                (Some(_), None) => format!("{} in {other}", fix.line()),
            };
            *counts.entry(words).or_default() += 1;
        }
        let mut fixes = Vec::from_iter(counts);
        fixes.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        fixes.truncate(ADVICE_SHOWN);
        let shown =
            fixes.iter().map(|(words, count)| format!("{words} ({})", counted(*count, "time")));
        (!fixes.is_empty()).then(|| format!("similar failures were fixed by {}", listed(shown)))
    }
}

impl std::fmt::Display for Patterns {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        for (Symptom { dimension, check }, kinds) in &self.0 {
            let trials = kinds.values().flat_map(|pattern| pattern.0.values());
            let scenarios: BTreeSet<&String> = trials.map(|trial| &trial.scenario).collect();
            writeln!(f, "  {dimension}, {}: {}", printable(check), listed(scenarios))?;
            for (kind, pattern) in kinds {
                if pattern.count(Effect::Useless) < pattern.0.len() {
                    writeln!(f, "    {} {pattern}", printable(kind))?;
                }
            }
        }
        Ok(())
    }
}

impl std::fmt::Display for Pattern {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let effects = [
            ("fixed", Effect::Fixed),
            ("eased", Effect::Eased),
            ("caused", Effect::Caused),
            ("did nothing for", Effect::Useless),
        ];
        let counts = effects.iter().filter(|(_, effect)| self.count(*effect) > 0);
        let counts = counts.map(|(words, effect)| format!("{words} {}", self.count(*effect)));
        let telling = self.0.iter().filter(|(_, trial)| trial.effect != Effect::Useless);
        let lines: BTreeSet<String> =
            telling.map(|((agent, _), trial)| format!("{} in {agent}", trial.line())).collect();
        write!(f, "{} ({})", listed(counts), listed(lines))
    }
}
