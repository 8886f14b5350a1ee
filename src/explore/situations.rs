//! Adds to a random draft what befalls sessions, servers and streams.

use fastrand::Rng;
use serde_json::json;
use tableread_script::manifest::Capability;

use super::sweep::{Boundary, Injection, Kind, Route};
use super::{Draft, Ending, Scope, Situation, Step};

pub fn with_situations(mut draft: Draft, random: &mut Rng, scope: &Scope) -> Draft {
    let mut one_in = |odds: usize| random.usize(..odds) == 0;
    if one_in(3) {
        draft.setting.insert("wire".to_owned(), "any".into());
    }
    if one_in(8) && scope.manifest.wrapped_tools.is_empty() {
        draft.results.insert("tasks_add".to_owned(), json!({"times": 1, "fault": "disconnect"}));
    }
    for turn in &mut draft.turns[1..] {
        turn.is_reopened = one_in(4) && scope.can_be(Situation::Reopened);
        if one_in(5) && scope.can_be(Situation::ReadOnly) {
            turn.habits.insert("mode".to_owned(), "read_only".into());
        }
    }
    if one_in(3) && scope.can_be(Situation::Reopened) && scope.has(Capability::Cancel) {
        return with_first_turn_ended(draft, random, scope);
    }
    draft
}

/// By a kill, a quit or a close, at a reply that is sure to be asked for.
fn with_first_turn_ended(draft: Draft, random: &mut Rng, scope: &Scope) -> Draft {
    let steps = &draft.turns[0].steps;
    let calm = steps.iter().take_while(|step| !has_fault(step)).count();
    let step = random.usize(..=calm);
    // A fault of the step would be over before its delay, or might end the turn.
    if draft.turns.len() == 1 || steps.get(step).is_some_and(has_fault) {
        return draft;
    }
    let boundary = Boundary::Reply(Route { helpers: Vec::new(), step });
    let mut draft = Injection { kind: Kind::Kill, turn: 0, boundary }.applied_to(&draft);
    let endings = [Ending::Kill, Ending::Quit, Ending::Close];
    let choices = if scope.can_be(Situation::Closed) { &endings[..] } else { &endings[..2] };
    draft.turns[0].in_place_of_cancel = random.choice(choices).copied();
    draft
}

fn has_fault(step: &Step) -> bool {
    step.extras.contains_key("fault")
}
