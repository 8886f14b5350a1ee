//! Which ways of delivery fit which steps.

use tableread_base::chat::Wire;

use crate::Place;
use crate::step::{Fault, Step};
use crate::yaml::FileError;

pub fn validate(step: &Step, place: &Place) -> Result<(), FileError> {
    match step.wire.iter().find_map(|wire| misfit(*wire, step, &step.wire)) {
        Some(help) => Err(place.join("wire").error("this has no effect here", help)),
        None => Ok(()),
    }
}

/// Gives each step without a `wire` those of the script's that fit it.
pub fn share<'a>(
    wires: &[Wire],
    steps: impl Iterator<Item = &'a mut Step>,
    place: &Place,
) -> Result<(), FileError> {
    let mut unused = wires.to_vec();
    for step in steps.filter(|step| step.wire.is_empty()) {
        let fitting = wires.iter().filter(|wire| misfit(**wire, step, wires).is_none());
        step.wire.0 = fitting.copied().collect();
        unused.retain(|wire| !step.wire.contains(wire));
    }
    match unused.first() {
        Some(wire) => {
            let plain = Step { say: Some(String::new()), ..Step::default() };
            let help = misfit(*wire, &plain, wires)
                .unwrap_or("use it where a step has no `wire` of its own");
            Err(place.join("wire").error("this has no effect on any step", help))
        }
        None => Ok(()),
    }
}

/// What to do about a wire that does not fit its step, among `all` of that step's.
fn misfit(wire: Wire, step: &Step, all: &[Wire]) -> Option<&'static str> {
    let has = |fault| step.fault == Some(fault);
    let breaks_stream = [Fault::Stall, Fault::StreamError, Fault::StreamClosed, Fault::StreamReset];
    let calls = step.calls().count() + step.askings().count();
    Some(match wire {
        Wire::Plain if all.len() > 1 => "use `plain` alone",
        Wire::Plain => return None,
        Wire::RetrySeconds | Wire::RetryDate if has(Fault::RateLimit) => return None,
        Wire::RetrySeconds | Wire::RetryDate => "use it with `fault: rate_limit`",
        Wire::HangUp | Wire::Gateway if has(Fault::ServerError) && all.len() == 1 => return None,
        Wire::HangUp | Wire::Gateway => "use it alone, with `fault: server_error`",
        Wire::BareNames if !has(Fault::UnknownTool) => "use it with `fault: unknown_tool`",
        Wire::CutEarly if !(has(Fault::TokenLimit) || has(Fault::SilentCut)) || calls == 0 => {
            "use it with a call and `fault: token_limit` or `fault: silent_cut`"
        }
        Wire::CutAfter(_) if !breaks_stream.into_iter().any(has) => {
            "use it with `fault: stall`, `stream_error`, `stream_closed` or `stream_reset`"
        }
        Wire::Seed(_) if !all.contains(&Wire::Any) && !all.contains(&Wire::Uneven) => {
            "use it beside `any` or `uneven`"
        }
        Wire::Chunks(0) | Wire::Bytes(0) => "give it a size of 1 or more",
        Wire::Packed | Wire::EndsAtStop if breaks_stream.into_iter().any(has) => {
            "use it in a step whose stream comes to its end"
        }
        Wire::Interleaved | Wire::Joined | Wire::SameIndex | Wire::NoIndex if calls < 2 => {
            "use it in a step with several calls"
        }
        Wire::SameIndex | Wire::NoIndex | Wire::Joined if all.iter().any(needs_fragments) => {
            "it sends each call whole, so leave out `no_arguments` and `repeated_names`"
        }
        Wire::SameIndex | Wire::NoIndex
            if all.iter().any(|other| *other != wire && tells_calls_apart(other)) =>
        {
            "use it without `same_index`, `no_index`, `index_from_one`, `interleaved` or `no_ids` beside it"
        }
        Wire::NoArguments if !step.calls().any(|(_, args)| args.is_empty()) => {
            "use it in a step with a call whose arguments are `{}`"
        }
        Wire::CallsUnderStop
        | Wire::ReusedIds
        | Wire::NoIds
        | Wire::Escapes
        | Wire::IndexFromOne
        | Wire::RepeatedNames
            if calls == 0 =>
        {
            "use it in a step with a call"
        }
        _ if !step.has_content() => "use it in a step with `say`, `call`, `delegate` or `output`",
        _ => return None,
    })
}

fn needs_fragments(wire: &Wire) -> bool {
    matches!(wire, Wire::NoArguments | Wire::RepeatedNames)
}

/// Whether it changes how a client knows which call a fragment belongs to.
fn tells_calls_apart(wire: &Wire) -> bool {
    matches!(
        wire,
        Wire::SameIndex | Wire::NoIndex | Wire::IndexFromOne | Wire::Interleaved | Wire::NoIds
    )
}
