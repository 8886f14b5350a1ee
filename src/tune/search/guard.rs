//! Runs the draft afresh, and gives up whatever makes a scenario worse than it was at the start.

use super::draft::{Change, Draft, Line, Witness};
use super::propose::Proposer;
use crate::tune::case::Case;
use crate::tune::lab::{Lab, Reuse, Stop};
use crate::tune::patterns::Effect;
use tableread_script::manifest::Config;

/// How often a scenario that seemed lost must then hold, to be put down to chance.
const SECOND_CHANCES: usize = 2;

/// The results of `scenarios`. They stand only if the draft is unchanged afterwards.
pub async fn confirm(
    lab: &mut Lab<'_>,
    draft: &mut Draft,
    proposer: &mut Proposer<'_>,
    scenarios: &[usize],
) -> Result<Vec<Case>, Stop> {
    if draft.lines.is_empty() {
        return lab.run(scenarios, &draft.start, Reuse::Own).await;
    }
    // A run that a change was chosen by may have been a lucky one.
    let results = lab.run(scenarios, &draft.settings(), Reuse::Never).await?;
    // What passes now cannot be worse, so the start is run on the rest alone.
    let in_doubt = scenarios.iter().zip(&results).filter(|(_, result)| !result.has_passed());
    let in_doubt: Vec<usize> = in_doubt.map(|(&scenario, _)| scenario).collect();
    let at_start = lab.run(&in_doubt, &draft.start, Reuse::Own).await?;
    let mut lost = Vec::new();
    for (scenario, at_start) in in_doubt.into_iter().zip(at_start) {
        draft.floor.entry(scenario).or_insert(at_start);
        if is_worse(lab, draft, scenario, &draft.settings()).await? {
            lost.push(scenario);
        }
    }
    for (at, &scenario) in lost.iter().enumerate() {
        // Winning one back may have won the rest too.
        lab.run(&lost[at..], &draft.settings(), Reuse::Own).await?;
        if is_worse(lab, draft, scenario, &draft.settings()).await?
            && !is_chance(lab, draft, scenario).await?
        {
            win_back(lab, draft, proposer, scenario).await?;
        }
    }
    Ok(results)
}

async fn is_worse(
    lab: &mut Lab<'_>,
    draft: &Draft,
    scenario: usize,
    settings: &Config,
) -> Result<bool, Stop> {
    if *settings == draft.start {
        return Ok(false);
    }
    Ok(lab.one(scenario, settings, Reuse::Own).await?.is_worse_than(&draft.floor[&scenario]))
}

/// Whether the start does as badly when it is run again, or the draft does not.
async fn is_chance(lab: &mut Lab<'_>, draft: &mut Draft, scenario: usize) -> Result<bool, Stop> {
    let result = lab.one(scenario, &draft.settings(), Reuse::Own).await?;
    let start_again = lab.one(scenario, &draft.start, Reuse::Never).await?;
    if start_again.is_evidence() && !result.is_worse_than(&start_again) {
        draft.floor.insert(scenario, start_again);
        draft.unsteady.insert(scenario);
        return Ok(true);
    }
    // The benefit of the doubt is given once.
    if draft.unsteady.contains(&scenario) {
        return Ok(false);
    }
    for _ in 0..SECOND_CHANCES {
        let again = lab.one(scenario, &draft.settings(), Reuse::Never).await?;
        if again.is_worse_than(&draft.floor[&scenario]) {
            return Ok(false);
        }
    }
    draft.unsteady.insert(scenario);
    Ok(true)
}

/// By one further change if there is such, and else by undoing lines.
async fn win_back(
    lab: &mut Lab<'_>,
    draft: &mut Draft,
    proposer: &mut Proposer<'_>,
    scenario: usize,
) -> Result<(), Stop> {
    while is_worse(lab, draft, scenario, &draft.settings()).await? {
        let loss = lab.one(scenario, &draft.settings(), Reuse::Own).await?;
        let Line { change, witnesses, .. } = culprit(lab, draft, scenario).await?;
        if draft.note_conflict(&change, scenario) && loss.is_evidence() {
            proposer.learn(lab, &loss, &change, Effect::Caused)?;
            let is_worth_a_line = !witnesses.is_empty();
            if is_worth_a_line && make_up_for(lab, draft, proposer, scenario, &change).await? {
                break;
            }
        }
        for witness in witnesses.iter().filter(|witness| witness.has_passed) {
            draft.note_dilemma(&change, witness.scenario, Some(scenario));
        }
        draft.undo(&change.knob);
    }
    Ok(())
}

/// The line without which the scenario holds, or else one that loses it alone, or else the latest.
async fn culprit(lab: &mut Lab<'_>, draft: &Draft, scenario: usize) -> Result<Line, Stop> {
    for line in draft.lines.iter().rev() {
        if !is_worse(lab, draft, scenario, &draft.without(&line.change.knob)).await? {
            return Ok(line.clone());
        }
    }
    for line in draft.lines.iter().rev() {
        if is_worse(lab, draft, scenario, &line.change.laid_over(draft.start.clone())).await? {
            return Ok(line.clone());
        }
    }
    Ok(draft.lines.last().expect("the start is no worse than itself").clone())
}

/// Looks for a change that wins the scenario back and keeps what the lines have mended.
async fn make_up_for(
    lab: &mut Lab<'_>,
    draft: &mut Draft,
    proposer: &mut Proposer<'_>,
    scenario: usize,
    culprit: &Change,
) -> Result<bool, Stop> {
    let loss = lab.one(scenario, &draft.settings(), Reuse::Own).await?;
    let mut changes = proposer.ranked(&loss, &draft.settings());
    changes.retain(|change| draft.with(change) != draft.without(&culprit.knob));
    let orders = Vec::from_iter(changes.iter().map(|change| (scenario, draft.with(change))));
    let results = lab.run_each(&orders, Reuse::Any).await?;
    for (change, result) in changes.into_iter().zip(results) {
        if result.is_evidence() {
            proposer.learn(lab, &loss, &change, Effect::of(&loss, &result))?;
        }
        if result.improves_on(&loss)
            && !result.is_worse_than(&draft.floor[&scenario])
            && draft.objection(lab, &change, None).await?.is_none()
        {
            draft.accept(change, Some(Witness::new(scenario, &loss, &result)), lab.spent());
            return Ok(true);
        }
    }
    Ok(false)
}
