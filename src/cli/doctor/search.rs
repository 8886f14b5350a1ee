//! Tries proposals on a step until it passes.

use std::collections::VecDeque;

use super::draft::Line;
use super::proposals;
use super::trial::{Bench, Trial};
use crate::Result;
use crate::cli::output;

/// Each starts the agent, which may take many seconds.
const MOST_TRIALS: usize = 20;

pub struct Mending {
    /// The trial that got furthest.
    pub best: Trial,
    /// The trial without new lines, if it fell short.
    pub first_shortfall: Option<Trial>,
    /// The proposals that got no further.
    pub in_vain: Vec<(Line, Trial)>,
}

impl Mending {
    pub fn of(first: Trial) -> Self {
        let first_shortfall = (!first.is_done()).then(|| first.clone());
        Self { best: first, first_shortfall, in_vain: Vec::new() }
    }
}

/// Depth first. It builds on a proposal that gets further, and goes back if that leads nowhere.
pub async fn mend(bench: &Bench<'_>, first: Trial) -> Result<Mending> {
    let with_proposals = |trial: Trial| (VecDeque::from(proposals::all(&trial)), trial);
    let (mut mending, mut tried) = (Mending::of(first.clone()), Vec::new());
    let mut path = vec![with_proposals(first)];
    while let Some((proposals, base)) = path.last_mut().filter(|_| tried.len() < MOST_TRIALS) {
        let Some(line) = proposals.pop_front() else {
            if base.is_done() {
                break;
            }
            path.pop();
            continue;
        };
        let draft = base.draft.with(line.clone());
        // A line holds words of the agent's, which may not suit a manifest.
        if tried.contains(&draft) || draft.laid_over(bench.agent).is_err() {
            continue;
        }
        output::report(format!("trying  {}\n", line.summary()));
        let trial = bench.play(base.step, &draft).await?;
        tried.push(draft);
        if trial.progress() <= base.progress() {
            mending.in_vain.retain(|(earlier, _)| *earlier != line);
            mending.in_vain.push((line, trial));
            continue;
        }
        // Among these is the file that the agent reads, so the other guesses are settled.
        if line.key == "files" {
            proposals.retain(|other| other.key != line.key);
            mending.in_vain.retain(|(other, _)| other.key != line.key);
        }
        if trial.progress() > mending.best.progress() {
            mending.best = trial.clone();
        }
        path.push(with_proposals(trial));
    }
    Ok(mending)
}
