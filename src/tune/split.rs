//! Which cases train, which only must not get worse, and which are held out.

use super::Plan;
use super::case::Part;
use crate::error::Problem;
use crate::{Error, Result, Scenario};

const ROUND: [Part; 5] =
    [Part::Training, Part::Validation, Part::Training, Part::HeldOut, Part::Training];

/// Each group is shuffled and dealt out, so that every part gets some of it.
pub fn deal(scenarios: &[Scenario], plan: &Plan) -> Result<Vec<Part>> {
    let least = if plan.splits { ROUND.len() } else { 1 };
    if scenarios.len() < least {
        return Err(Error::new(Problem::TooFewScenarios {
            supported: scenarios.len(),
            needed: least,
        }));
    }
    let mut random = fastrand::Rng::with_seed(plan.seed);
    let mut order: Vec<usize> = (0..scenarios.len()).collect();
    random.shuffle(&mut order);
    order.sort_by_key(|&case| scenarios[case].name().rsplit_once('/').map(|(group, _)| group));
    let mut parts = vec![Part::Training; scenarios.len()];
    let round = ROUND.iter().cycle().skip(random.usize(..ROUND.len()));
    order
        .into_iter()
        .zip(round)
        .filter(|_| plan.splits)
        .for_each(|(case, part)| parts[case] = *part);
    Ok(parts)
}
