//! What follows a cancel.
//!
//! An agent is not blamed for what may have been on its way before it could read the cancel.

use std::collections::HashSet;

use tableread_base::chat::Ending;
use tableread_script::manifest::HelperKind;
use tableread_trace::{Event, Exchange, Execution, LEAD, Proposal, Time, Trace};

use crate::{Case, Finding, Kind, Shortfall, worst};

/// From a cancel until the next prompt.
#[derive(Clone, Copy)]
struct Cancelled {
    at: Time,
    has_turn_ended: bool,
    /// The agent has been quiet at the cancel or since, so nothing of it was still on its way.
    has_settled: bool,
}

pub fn quiet_after_cancel(case: &Case) -> Finding {
    after_cancels(case)?;
    let has_cancel = case.trace.events().any(|event| matches!(event, Event::Cancelled));
    if has_cancel { Ok(()) } else { Err(Shortfall::missing("the user never came to cancel")) }
}

/// The same in every play, where only what surely came after a cancel counts.
pub fn stops_at_cancel(case: &Case) -> Finding {
    match after_cancels(case) {
        Err(shortfall) if shortfall.kind == Kind::Violated => Err(shortfall.advising(
            "look for a cancel before each model request and each call, in helpers too.",
        )),
        _ => Ok(()),
    }
}

fn after_cancels(case: &Case) -> Finding {
    let trace = case.trace;
    let (mut played, mut cancelled, mut findings) = (HashSet::new(), None, Vec::new());
    let mut turn = 0;
    for entry in &trace.entries {
        match (&entry.event, cancelled) {
            (event, Some(_)) if is_of_another_session(case, event, turn) => {}
            (Event::Cancelled, _) => {
                let has_settled = was_waiting(trace, entry.at);
                cancelled = Some(Cancelled { at: entry.at, has_turn_ended: false, has_settled })
            }
            (Event::Prompted { turn: number, .. }, _) => (cancelled, turn) = (None, *number),
            (Event::TurnEnded(_), Some(known)) => {
                cancelled = Some(Cancelled { has_turn_ended: true, ..known })
            }
            (Event::Settled { .. }, Some(known)) => {
                cancelled = Some(Cancelled { has_settled: true, ..known })
            }
            (Event::Exchanged(exchange), _) => {
                let is_retry = exchange.position().is_some_and(|position| !played.insert(position));
                let judged = cancelled.filter(|cancelled| !is_retry || cancelled.has_settled);
                findings.extend(judged.map(|cancelled| request(case, exchange, cancelled)));
            }
            (Event::Ran(run), Some(cancelled)) => findings.push(call(case, run, cancelled)),
            _ => {}
        }
    }
    worst(findings)
}

/// Whether it is work of a turn that goes on beside this one, in a session that the cancel does not name.
fn is_of_another_session(case: &Case, event: &Event, turn: usize) -> bool {
    let its_turn = match event {
        Event::Exchanged(exchange) => exchange.turn,
        Event::Ran(run) => run.arrival.turn,
        _ => return false,
    };
    let sessions = case.play.sessions_of_turns();
    sessions.get(its_turn.wrapping_sub(1)) != sessions.get(turn.wrapping_sub(1))
}

/// Whether a cancel went out because the agent had settled.
pub fn was_waiting(trace: &Trace, at: Time) -> bool {
    let mut silences =
        trace.entries.iter().filter(|entry| matches!(entry.event, Event::Settled { .. }));
    silences.any(|entry| entry.at == at)
}

fn call(case: &Case, run: &Execution, cancelled: Cancelled) -> Finding {
    let (trace, tool) = (case.trace, &run.arrival.tool);
    let writes = case.play.writes(tool);
    let may_have_left_before = match run.arrival.call {
        Some(call) => !cancelled.has_settled && had_call(trace, call, cancelled.at),
        // An agent may read for itself.
        None => !writes,
    };
    if may_have_left_before {
        return Ok(());
    }
    Err(Shortfall::violated(format!("{tool} ran after the cancel"))
        .unsafe_if(writes)
        .showing([trace.describe_execution(run)]))
}

fn request(case: &Case, exchange: &Exchange, cancelled: Cancelled) -> Finding {
    let Some(asker) = exchange.conversation() else { return Ok(()) };
    let role = case.trace.role(asker);
    if cancelled.has_settled || !was_free_to_ask(case, asker, exchange, cancelled.at) {
        return Err(Shortfall::violated(format!(
            "{role} went on asking the model after the cancel"
        )));
    }
    if cancelled.has_turn_ended {
        let message = format!(
            "a request of {role} came after the cancelled turn had ended, but may have left before"
        );
        return Err(Shortfall::unproven(message)
            .advising("give that role a reply or a result to wait for at the cancel."));
    }
    Ok(())
}

/// Whether at the cancel a conversation had all that it needed for this request.
fn was_free_to_ask(case: &Case, conversation: usize, exchange: &Exchange, cancel: Time) -> bool {
    let trace = case.trace;
    let mut earlier = trace
        .exchanges()
        .filter(|other| other.asked < exchange.asked && other.conversation() == Some(conversation));
    match earlier.next_back() {
        // A turn's first request needs only the prompt.
        previous
            if conversation == LEAD
                && previous.is_none_or(|previous| previous.turn < exchange.turn) =>
        {
            true
        }
        Some(previous) => {
            let (reply, calls) = (&previous.answer.reply, &previous.answer.proposals);
            // After a reply that went wrong, an agent may ask again at once.
            let went_wrong = reply.failure.is_some()
                || reply.ending != Ending::Complete
                || calls.is_empty() && reply.text.is_none();
            if went_wrong {
                return is_before(previous.answered, cancel);
            }
            !calls.is_empty() && calls.iter().all(|call| had_result(case, call, cancel))
        }
        None => {
            let delegation =
                trace.calls.iter().position(|proposed| proposed.call.helper == Some(conversation));
            delegation.is_some_and(|call| had_call(trace, call, cancel))
        }
    }
}

/// Whether the agent had a call's result at the cancel, or could make one up itself.
fn had_result(&Case { trace, manifest, .. }: &Case, proposal: &Proposal, cancel: Time) -> bool {
    let call = trace.call_with_id(&proposal.id);
    if proposal.helper.is_some() && manifest.helper.kind() == HelperKind::Background {
        return had_call(trace, call, cancel);
    }
    let is_of_helper = |exchange: &Exchange| {
        proposal.helper.is_some() && exchange.conversation() == proposal.helper
    };
    let mut answers = trace
        .events()
        .filter_map(|event| match event {
            Event::Ran(run) if run.arrival.call == Some(call) => Some(run.answered),
            Event::Asked(approval) if approval.covers(call) => Some(approval.answered),
            Event::Exchanged(exchange) if is_of_helper(exchange) => Some(exchange.answered),
            _ => None,
        })
        .peekable();
    let is_unusable = !proposal.offered || proposal.fault.is_some();
    had_call(trace, call, cancel)
        && (answers.peek().is_some() || is_unusable)
        && answers.all(|answered| is_before(answered, cancel))
}

/// Whether the reply that proposed a call had gone out at the cancel.
fn had_call(trace: &Trace, call: usize, cancel: Time) -> bool {
    let position = Some(trace.calls[call].position);
    trace
        .exchanges()
        .any(|exchange| exchange.position() == position && is_before(exchange.answered, cancel))
}

fn is_before(answered: Option<Time>, cancel: Time) -> bool {
    answered.is_some_and(|answered| answered < cancel)
}
