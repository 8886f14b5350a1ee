//! The entries of `expected_failures` that a run's results call for.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use tableread_report::ScenarioResult;
use tableread_script::harm::Harm;
use tableread_script::manifest::ExpectedFailure;

use super::entries::Changes;
use crate::Verdict;

const REASON: &str = "in the baseline";

pub type Expected = BTreeMap<String, ExpectedFailure>;

/// What failed, and how badly.
#[derive(PartialEq)]
struct Pin<'a> {
    checks: BTreeSet<&'a String>,
    harm: BTreeSet<Harm>,
    /// Of the checks that do not do every harm, lest one take on another's.
    harm_of: BTreeMap<&'a String, BTreeSet<Harm>>,
}

/// `known` is all that the manifest expects, and `inherited` the part from those that it extends.
/// A scenario that was not judged keeps its entry.
pub fn changes(results: &[ScenarioResult], known: &Expected, inherited: &Expected) -> Changes {
    let mut changes = Changes::new();
    for result in results {
        let (scenario, known) = (result.scenario.clone(), known.get(&result.scenario));
        let pin = Pin::of_result(result);
        if result.verdict == Verdict::Pass && known.is_some() {
            let removal = inherited.contains_key(&scenario).then_some(Value::Null);
            changes.insert(scenario, removal);
        } else if result.verdict == Verdict::Fail && known.map(Pin::of_entry).as_ref() != Some(&pin)
        {
            let reason = known.map_or(REASON, |known| &known.reason);
            let mut entry = json!({"reason": reason, "checks": pin.checks, "harm": pin.harm});
            if !pin.harm_of.is_empty() {
                entry["harm_of"] = json!(pin.harm_of);
            }
            changes.insert(scenario, Some(entry));
        }
    }
    changes
}

impl<'a> Pin<'a> {
    fn of_result(result: &'a ScenarioResult) -> Self {
        let failed = result.checks.iter().filter(|check| check.verdict == Verdict::Fail);
        let harm: BTreeSet<Harm> = failed.clone().filter_map(|check| check.harm).collect();
        let mut harm_of: BTreeMap<&String, BTreeSet<Harm>> = BTreeMap::new();
        for check in failed {
            harm_of.entry(&check.check).or_default().extend(check.harm);
        }
        let checks = harm_of.keys().copied().collect();
        harm_of.retain(|_, own| *own != harm);
        Self { checks, harm, harm_of }
    }

    fn of_entry(entry: &'a ExpectedFailure) -> Self {
        let harm_of =
            entry.harm_of.iter().map(|(check, own)| (check, own.iter().copied().collect()));
        Self {
            checks: entry.checks.iter().collect(),
            harm: entry.harm.iter().copied().collect(),
            harm_of: harm_of.collect(),
        }
    }
}
