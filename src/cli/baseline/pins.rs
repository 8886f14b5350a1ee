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
            let entry = json!({"reason": reason, "checks": pin.checks, "harm": pin.harm});
            changes.insert(scenario, Some(entry));
        }
    }
    changes
}

impl<'a> Pin<'a> {
    fn of_result(result: &'a ScenarioResult) -> Self {
        let failed = result.checks.iter().filter(|check| check.verdict == Verdict::Fail);
        Self {
            checks: failed.clone().map(|check| &check.check).collect(),
            harm: failed.filter_map(|check| check.harm).collect(),
        }
    }

    fn of_entry(entry: &'a ExpectedFailure) -> Self {
        Self { checks: entry.checks.iter().collect(), harm: entry.harm.iter().copied().collect() }
    }
}
