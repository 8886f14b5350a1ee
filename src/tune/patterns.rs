//! What clusters of failures have in common, and which changes fixed or caused them.

use std::collections::{BTreeMap, BTreeSet};

use super::bank::{Case, Change, Symptom};
use tableread_base::text::{counted, listed, printable};
use tableread_script::manifest::Config;

const ADVICE_SHOWN: usize = 3;

#[derive(Debug, Default)]
pub struct Patterns(pub BTreeMap<Symptom, Pattern>);

#[derive(Debug, Default)]
pub struct Pattern {
    pub scenarios: BTreeSet<String>,
    pub changes: BTreeMap<Change, Effects>,
}

/// Counts of runs.
#[derive(Debug, Clone, Copy, Default)]
pub struct Effects {
    pub fixed: usize,
    /// More checks held, but not all.
    pub eased: usize,
    pub useless: usize,
    /// It turned a pass into such a failure.
    pub caused: usize,
}

impl Patterns {
    pub fn distil<'a>(cases: impl IntoIterator<Item = &'a Case>) -> Self {
        let mut patterns = Self::default();
        cases.into_iter().for_each(|case| patterns.learn(case));
        patterns
    }

    pub fn learn(&mut self, case: &Case) {
        if let Some(symptom) = case.symptom() {
            self.0.entry(symptom).or_default().scenarios.insert(case.scenario.clone());
        }
        let Some((knob, value, before)) = case.sole_change() else { return };
        let Some(symptom) = before.symptom.clone().or(case.symptom()) else { return };
        let effects = self
            .0
            .entry(symptom)
            .or_default()
            .changes
            .entry((knob.clone(), value.to_string()))
            .or_default();
        *match before.symptom {
            None => &mut effects.caused,
            Some(_) if case.has_passed() => &mut effects.fixed,
            Some(_) if case.reward > before.reward => &mut effects.eased,
            Some(_) => &mut effects.useless,
        } += 1;
    }

    pub fn effects(&self, symptom: &Symptom, change: &Change) -> Effects {
        self.0
            .get(symptom)
            .and_then(|pattern| pattern.changes.get(change))
            .copied()
            .unwrap_or_default()
    }

    /// The changes that fixed such failures, less those that are made already.
    pub fn advice(&self, symptom: &Symptom, settings: &Config) -> Option<String> {
        let is_set = |(knob, value): &Change| {
            settings.get(knob).map(ToString::to_string).as_ref() == Some(value)
        };
        let mut fixes: Vec<_> = self
            .0
            .get(symptom)?
            .changes
            .iter()
            .filter(|(change, effects)| effects.fixed > 0 && !is_set(change))
            .collect();
        fixes.sort_by_key(|(_, effects)| std::cmp::Reverse(effects.fixed));
        let fixes = fixes.iter().take(ADVICE_SHOWN).map(|((knob, value), effects)| {
            format!("{knob} = {value} ({})", counted(effects.fixed, "time"))
        });
        Some(fixes.collect::<Vec<_>>())
            .filter(|fixes| !fixes.is_empty())
            .map(|fixes| format!("similar failures were fixed by {}", listed(fixes)))
    }
}

impl std::fmt::Display for Patterns {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        for (Symptom { dimension, check }, pattern) in &self.0 {
            writeln!(f, "  {dimension}, {}: {}", printable(check), listed(&pattern.scenarios))?;
            for ((knob, value), Effects { fixed, eased, useless, caused }) in &pattern.changes {
                let counts = [
                    ("fixed", fixed),
                    ("eased", eased),
                    ("caused", caused),
                    ("did nothing for", useless),
                ];
                let counts = counts
                    .into_iter()
                    .filter(|(_, count)| **count > 0)
                    .map(|(what, count)| format!("{what} {count}"));
                if fixed + eased + caused > 0 {
                    writeln!(
                        f,
                        "    {} {}",
                        printable(&format!("{knob} = {value}")),
                        listed(counts)
                    )?;
                }
            }
        }
        Ok(())
    }
}
