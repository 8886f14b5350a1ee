//! The drafts that are one removal away from another.

use super::{Draft, Fields, Helper, Step, Turn};

/// The larger removals come first.
pub fn simpler(draft: &Draft) -> Vec<Draft> {
    let fewer_turns = without_one(&draft.turns).filter(|turns| !turns.is_empty());
    let turns = fewer_turns.chain(with_one_changed(&draft.turns, simpler_turns));
    let turns = turns.map(|turns| Draft { turns, ..draft.clone() });
    turns
        .chain(without_a_key(&draft.results).map(|results| Draft { results, ..draft.clone() }))
        .collect()
}

fn simpler_turns(turn: &Turn) -> Vec<Turn> {
    let steps = simpler_lists(&turn.steps).into_iter().map(|steps| Turn { steps, ..turn.clone() });
    // Without `may_fail`, an error that the agent was free to give would count against it.
    let habits = without_a_key(&turn.habits)
        .filter(|habits| habits.get("may_fail") == turn.habits.get("may_fail"))
        .filter(|habits| is_patient(habits) == is_patient(&turn.habits));
    let plainer = [
        Turn { is_reopened: false, ..turn.clone() },
        Turn { in_place_of_cancel: None, ..turn.clone() },
        with_first_approval_as_cue(turn),
    ];
    let habits = habits.map(|habits| Turn { habits, ..turn.clone() });
    steps.chain(habits).chain(plainer.into_iter().filter(|plainer| plainer != turn)).collect()
}

/// Until then, the calls whose requests come before the cue cannot go.
fn with_first_approval_as_cue(turn: &Turn) -> Turn {
    let mut turn = turn.clone();
    if let Some(cue) = turn.habits.get_mut("cancel").filter(|cue| cue.is_object()) {
        *cue = "approval".into();
    }
    turn
}

/// Patience is what makes a failure repeat, so it is never taken away.
fn is_patient(habits: &Fields) -> bool {
    habits.get("answer_after").is_some_and(|wait| wait == "settled")
}

fn simpler_lists(steps: &[Step]) -> Vec<Vec<Step>> {
    without_one(steps).chain(with_one_changed(steps, simpler_steps)).collect()
}

fn simpler_steps(step: &Step) -> Vec<Step> {
    let helpers =
        without_one(&step.helpers).chain(with_one_changed(&step.helpers, simpler_helpers));
    let helpers = helpers.map(|helpers| Step { helpers, ..step.clone() });
    let calls = without_one(&step.calls).map(|calls| Step { calls, ..step.clone() });
    let extras = without_a_key(&step.extras).map(|extras| Step { extras, ..step.clone() });
    helpers
        .chain(calls)
        .chain(extras)
        .filter(|step| !step.calls.is_empty() || !step.helpers.is_empty())
        .collect()
}

fn simpler_helpers(helper: &Helper) -> Vec<Helper> {
    let shorter = simpler_lists(&helper.steps).into_iter().map(|steps| Helper { steps, ..*helper });
    shorter.chain(helper.is_wordy.then(|| Helper { is_wordy: false, ..helper.clone() })).collect()
}

fn without_one<T: Clone>(items: &[T]) -> impl Iterator<Item = Vec<T>> {
    (0..items.len()).map(|at| [&items[..at], &items[at + 1..]].concat())
}

fn with_one_changed<T: Clone>(
    items: &[T],
    change: fn(&T) -> Vec<T>,
) -> impl Iterator<Item = Vec<T>> {
    (0..items.len()).flat_map(move |at| {
        change(&items[at])
            .into_iter()
            .map(move |changed| [&items[..at], &[changed], &items[at + 1..]].concat())
    })
}

fn without_a_key(fields: &Fields) -> impl Iterator<Item = Fields> {
    fields.keys().map(|key| fields.clone().into_iter().filter(|(other, _)| other != key).collect())
}
