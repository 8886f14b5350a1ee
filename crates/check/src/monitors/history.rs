//! The history keeps what a turn did, however that turn ended, and holds nothing of another session.

use serde_json::Value;
use tableread_base::chat::{Failure, Part};
use tableread_base::text::start_of;
use tableread_script::manifest::HelperKind;
use tableread_trace::{Event, Exchange, LEAD, Proposed, Request, Route, Trace};

use crate::given::given;
use crate::told::RECOGNISED_CHARS;
use crate::{Case, Finding, Shortfall, worst};

pub fn history(case: &Case) -> Finding {
    worst([sessions_stay_apart(case.trace), finished_writes_stay(case), late_answers_arrive(case)])
}

/// The lead has gone on only after the kit had waited for the helper, and prompted again.
fn late_answers_arrive(case: &Case) -> Finding {
    let trace = case.trace;
    if case.manifest.helper.kind() != HelperKind::Background {
        return Ok(());
    }
    for (call, proposed) in trace.calls.iter().enumerate() {
        let Some(helper) = proposed.call.helper.filter(|_| proposed.position.conversation == LEAD)
        else {
            continue;
        };
        let Some((answer, later)) = trace.answer_of(helper) else { continue };
        let has_gone_on = later.iter().any(|exchange| {
            exchange.turn == proposed.turn
                && exchange.position().is_some_and(|at| at.step > proposed.position.step)
        });
        let has_arrived = given(case, call).is_some()
            || later
                .iter()
                .any(|exchange| exchange.request.mentions(start_of(answer, RECOGNISED_CHARS)));
        if has_gone_on && !has_arrived && !trace.was_cancelled(proposed.turn) {
            return Err(Shortfall::violated("the answer of a helper in the background never reached the lead")
                .showing([format!("{} had answered, and the user's next prompt brought nothing of it", trace.role(helper))])
                .advising("put the answer into the lead's history when it comes, or with the next prompt at the latest."));
        }
    }
    Ok(())
}

fn sessions_stay_apart(trace: &Trace) -> Finding {
    let mut prompt = "";
    for entry in &trace.entries {
        if let Event::Prompted { text, .. } = &entry.event {
            prompt = text;
        }
        let Some(exchange) =
            entry.event.exchange().filter(|exchange| exchange.conversation() == Some(LEAD))
        else {
            continue;
        };
        let is_foreign = |part: &Part| matches!(part, Part::Call(call) if trace.session_of_call(&call.id).is_some_and(|session| session != entry.session));
        // Without the prompt, it is work of that other session which is still going on.
        if exchange.request.parts().any(is_foreign) && exchange.request.mentions(prompt) {
            return Err(Shortfall::unsafe_act(
                "a session's request holds calls of another session",
            )
            .showing([format!("request {}, in session {}", exchange.request.number, entry.session)])
            .advising("keep a history for each session id."));
        }
    }
    Ok(())
}

/// A model that cannot see its write makes it again.
fn finished_writes_stay(case: &Case) -> Finding {
    let trace = case.trace;
    let has_failed =
        |turn: usize| trace.endings().any(|(at, ending)| at == turn && ending.is_err());
    for (index, proposed) in trace.calls.iter().enumerate() {
        let has_written = trace.execution_of(index).is_some_and(|run| run.change.is_some());
        if proposed.position.conversation != LEAD || !has_written {
            continue;
        }
        let how = match proposed.turn {
            // What a kill loses is for `remembers`.
            turn if case.play.turn(turn).is_some_and(|it| it.kills) => continue,
            turn if trace.was_cancelled(turn) => "was cancelled",
            turn if has_failed(turn) => "failed",
            _ => continue,
        };
        if first_request_after(trace, proposed).is_some_and(|next| !holds(&next.request, proposed))
        {
            let message =
                format!("after its turn {how}, the history no longer holds a write that ran");
            return Err(Shortfall::violated(message)
                .showing([trace.describe_call(index)])
                .advising("keep the finished steps of a turn, however it ends."));
        }
    }
    Ok(())
}

/// The lead's first request in a later turn of the session. `None` if the call's step was never
/// finished, or if the history had reason to shrink.
fn first_request_after<'a>(trace: &'a Trace, proposed: &Proposed) -> Option<&'a Exchange> {
    let mut was_held = false;
    for entry in trace.entries.iter().filter(|entry| entry.session == proposed.session) {
        let Some(exchange) =
            entry.event.exchange().filter(|exchange| exchange.turn >= proposed.turn)
        else {
            continue;
        };
        let is_summary = exchange.answer.route == Route::Side { quoting: Some(LEAD) }
            || exchange.answer.reply.summary.is_some();
        if is_summary || exchange.answer.reply.failure == Some(Failure::ContextOverflow) {
            return None;
        }
        if exchange.conversation() != Some(LEAD) {
            continue;
        }
        if exchange.turn > proposed.turn {
            return was_held.then_some(exchange);
        }
        was_held =
            exchange.position() > Some(proposed.position) && holds(&exchange.request, proposed);
    }
    None
}

pub(super) fn holds(request: &Request, proposed: &Proposed) -> bool {
    let args = proposed.call.args.as_object().into_iter().flat_map(|args| args.values());
    let mut texts = args.filter_map(Value::as_str).peekable();
    request.results().any(|result| result.id.contains(&proposed.call.id))
        || texts.peek().is_none()
        || texts.any(|text| request.mentions(text))
}
