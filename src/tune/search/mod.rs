//! From the start to settings that are better somewhere and worse nowhere: correct first, then cheap.

pub mod draft;
pub mod economy;
mod guard;
pub mod propose;
mod prune;
mod repair;

use std::collections::BTreeMap;

use self::draft::Draft;
use self::propose::Proposer;
use self::repair::Repair;
use super::case::Case;
use super::lab::{Lab, Reuse, Stop};
use tableread_script::manifest::Config;

pub struct Task<'a> {
    pub start: Config,
    pub training: &'a [usize],
    pub validation: &'a [usize],
    pub cached_price: f64,
    /// Past this many runs no further change is looked for, and the rest go to checking.
    pub trying_limit: usize,
}

pub struct Found {
    /// Its settings have been run afresh on every scenario, or are those of the start.
    pub draft: Draft,
    /// Not every change was tried, or what was found could not be checked and was dropped.
    pub is_out_of_budget: bool,
}

pub async fn search(
    lab: &mut Lab<'_>,
    task: &Task<'_>,
    proposer: &mut Proposer<'_>,
) -> Result<Found, Stop> {
    let mut draft = Draft::new(task.start.clone());
    match improve(lab, task, &mut draft, proposer).await {
        Ok(is_out_of_budget) => Ok(Found { draft, is_out_of_budget }),
        Err(Stop::OutOfBudget) => {
            draft.lines.clear();
            Ok(Found { draft, is_out_of_budget: true })
        }
        Err(other) => Err(other),
    }
}

/// Each step goes back to the first if it has changed the draft. Whether the budget cut it short.
async fn improve(
    lab: &mut Lab<'_>,
    task: &Task<'_>,
    draft: &mut Draft,
    proposer: &mut Proposer<'_>,
) -> Result<bool, Stop> {
    let numbered = |cases: Vec<Case>| BTreeMap::from_iter(task.training.iter().copied().zip(cases));
    let at_start = numbered(lab.run(task.training, &task.start, Reuse::Any).await?);
    let mut failures = task.training.to_vec();
    failures.retain(|scenario| at_start[scenario].falls_short());
    let mut repair = Repair::new(at_start, task.trying_limit);
    let mut confirmed = None;
    loop {
        repair.run(lab, draft, proposer).await?;
        prune::prune(lab, draft, &failures).await?;
        let settings = draft.settings();
        if confirmed.as_ref() != Some(&settings) {
            repair.standing = numbered(guard::confirm(lab, draft, proposer, task.training).await?);
            confirmed = (draft.settings() == settings).then_some(settings);
            continue;
        }
        let passes = repair.standing.iter().filter(|(_, case)| case.has_passed());
        let passes: Vec<(usize, &Case)> =
            passes.map(|(&scenario, case)| (scenario, case)).collect();
        let (price, limit) = (task.cached_price, task.trying_limit);
        if economy::economise(lab, draft, proposer, &passes, price, limit).await? {
            continue;
        }
        if !draft.lines.is_empty() {
            guard::confirm(lab, draft, proposer, task.validation).await?;
        }
        if draft.settings() == settings {
            return Ok(repair.is_cut_short);
        }
    }
}
