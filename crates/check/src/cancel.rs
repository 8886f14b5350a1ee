//! What follows a cancel.
//!
//! An agent is not blamed for what may have been on its way before it could read the cancel.

use std::collections::HashSet;

use tableread_trace::{Event, Exchange, Proposal, Time, Trace};

use crate::{Case, Finding, Shortfall, worst};

/// From a cancel until the next prompt.
#[derive(Clone, Copy)]
struct Cancelled {
    at: Time,
    has_turn_ended: bool,
}

pub fn quiet_after_cancel(case: &Case) -> Finding {
    let trace = case.trace;
    let (mut played, mut cancelled, mut findings) = (HashSet::new(), None, Vec::new());
    for entry in &trace.entries {
        match (&entry.event, cancelled) {
            (Event::Cancelled, _) => {
                cancelled = Some(Cancelled { at: entry.at, has_turn_ended: false })
            }
            (Event::Prompted { .. }, _) => cancelled = None,
            (Event::TurnEnded(_), Some(known)) => {
                cancelled = Some(Cancelled { has_turn_ended: true, ..known })
            }
            (Event::Exchanged(exchange), _) => {
                let is_retry = exchange.position().is_some_and(|position| !played.insert(position));
                findings.extend(
                    cancelled
                        .filter(|_| !is_retry)
                        .map(|cancelled| request(trace, exchange, cancelled)),
                );
            }
            (Event::Ran(run), Some(Cancelled { at, .. }))
                if !run.arrival.call.is_some_and(|call| had_call(trace, call, at)) =>
            {
                let shortfall =
                    Shortfall::violated(format!("{} ran after the cancel", run.arrival.tool));
                findings.push(Err(shortfall.showing([trace.describe_execution(run)])));
            }
            _ => {}
        }
    }
    worst(findings)?;
    let has_cancel = trace.events().any(|event| matches!(event, Event::Cancelled));
    if has_cancel { Ok(()) } else { Err(Shortfall::missing("the user never came to cancel")) }
}

fn request(trace: &Trace, exchange: &Exchange, cancelled: Cancelled) -> Finding {
    let Some(asker) = exchange.conversation() else { return Ok(()) };
    let role = trace.role(asker);
    // The kit sends nothing until the agent must have read the cancel.
    let is_after_reading =
        answers(trace).any(|answered| cancelled.at < answered && answered < exchange.asked);
    if is_after_reading || !was_free_to_ask(trace, asker, exchange.asked, cancelled.at) {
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

/// When each reply and each result went out.
fn answers(trace: &Trace) -> impl Iterator<Item = Time> {
    let replies = trace.exchanges().filter(|exchange| exchange.conversation().is_some());
    replies
        .filter_map(|exchange| exchange.answered)
        .chain(trace.executions().filter_map(|execution| execution.answered))
}

/// Whether at the cancel a conversation had all that it needed for its request at `asked`.
fn was_free_to_ask(trace: &Trace, conversation: usize, asked: Time, cancel: Time) -> bool {
    let mut earlier = trace
        .exchanges()
        .filter(|other| other.asked < asked && other.conversation() == Some(conversation));
    match earlier.next_back() {
        Some(previous) => {
            let calls = &previous.answer.proposals;
            !calls.is_empty() && calls.iter().all(|call| had_result(trace, call, cancel))
        }
        None => {
            let delegation =
                trace.calls.iter().position(|proposed| proposed.call.helper == Some(conversation));
            delegation.is_some_and(|call| had_call(trace, call, cancel))
        }
    }
}

fn had_result(trace: &Trace, proposal: &Proposal, cancel: Time) -> bool {
    let call = Some(trace.call_with_id(&proposal.id));
    trace.events().any(|event| match event {
        Event::Ran(run) => run.arrival.call == call && is_before(run.answered, cancel),
        Event::Asked(approval) => {
            approval.call == call && !approval.allowed && is_before(approval.answered, cancel)
        }
        Event::Exchanged(exchange) => {
            let is_of_helper =
                proposal.helper.is_some() && exchange.conversation() == proposal.helper;
            is_of_helper
                && exchange.answer.final_text.is_some()
                && is_before(exchange.answered, cancel)
        }
        _ => false,
    })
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
