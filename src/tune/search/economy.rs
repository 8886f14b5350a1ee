//! Saves cost, by the knobs that do nothing else.

use super::draft::Draft;
use super::propose::Proposer;
use crate::tune::case::Case;
use crate::tune::lab::{Lab, Reuse, Stop};

/// A smaller saving is not worth a line, and may be a path or a port that is shorter by chance.
const LEAST_SAVING: f64 = 0.01;

pub fn is_cheaper(cost: f64, than: f64) -> bool {
    cost < than * (1.0 - LEAST_SAVING)
}

/// Makes the first change under which all that pass still pass, for less. Whether there was one.
///
/// Each change is run on all of them, since adaptation can use one that only some can do with.
pub async fn economise(
    lab: &mut Lab<'_>,
    draft: &mut Draft,
    proposer: &Proposer<'_>,
    passes: &[(usize, &Case)],
    cached_price: f64,
    limit: usize,
) -> Result<bool, Stop> {
    let scenarios: Vec<usize> = passes.iter().map(|(scenario, _)| *scenario).collect();
    let cost_now: f64 = passes.iter().map(|(_, case)| case.cost(cached_price)).sum();
    for change in proposer.changes(&draft.settings()) {
        if !proposer.knobs[&change.knob].only_costs() || draft.goes_in_circles(&change) {
            continue;
        }
        if lab.spent() + scenarios.len() > limit {
            break;
        }
        let results = lab.run(&scenarios, &draft.with(&change), Reuse::Any).await?;
        let cost: f64 = results.iter().map(|case| case.cost(cached_price)).sum();
        if results.iter().all(Case::has_passed)
            && is_cheaper(cost, cost_now)
            && draft.objection(lab, &change, None).await?.is_none()
        {
            draft.accept(change, None, lab.spent());
            return Ok(true);
        }
    }
    Ok(false)
}
