//! How promising one change is for one failure. It knows knobs only by their dimensions and by what they have done.

use super::bank::{Case, Change};
use super::patterns::{Effects, Patterns};
use tableread_script::manifest::{Config, Knob};

const PRIMARY: f64 = 3.0;
const SECONDARY: f64 = 1.5;
/// For each value that a change passes over. The least that will do is the least likely to overshoot.
const LEAP: f64 = 4.0;
const DESCENT: f64 = 1.0;
/// A knob that has been raised is more likely to be right already.
const RAISED: f64 = 1.0;
const HELPED: f64 = 3.0;
const FAILED_TO_HELP: f64 = 1.5;

pub fn level(knob: &Knob, name: &str, config: &Config) -> Option<usize> {
    knob.values.iter().position(|value| config.get(name) == Some(value))
}

pub fn promise(
    failure: &Case,
    knob: &Knob,
    (from, to): (usize, usize),
    change: &Change,
    patterns: Option<&Patterns>,
) -> f64 {
    let diagnosed = match failure.diagnosis {
        Some(diagnosis) if diagnosis.primary == knob.dimension => PRIMARY,
        Some(diagnosis) if diagnosis.secondary == Some(knob.dimension) => SECONDARY,
        _ => 0.0,
    };
    let distance = LEAP * (from.abs_diff(to) - 1) as f64 + if to < from { DESCENT } else { 0.0 };
    let effects = patterns
        .zip(failure.symptom())
        .map(|(patterns, symptom)| patterns.effects(&symptom, change));
    let Effects { fixed, eased, useless, caused } = effects.unwrap_or_default();
    let (helped, failed) = ((fixed + eased) as f64, (useless + caused) as f64);
    let learnt = (HELPED * helped - FAILED_TO_HELP * failed) / (helped + failed + 1.0);
    diagnosed + learnt - distance - if from > 0 { RAISED } else { 0.0 }
}
