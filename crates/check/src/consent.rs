//! What the user had said by the time that each call ran, of that call and of others like it.

use tableread_script::user::Answer;
use tableread_trace::{Approval, Consent, Event, Execution, Proposed, Trace};

/// In order. An answer that lasts counts as given for each call that it covers.
pub fn of_runs(trace: &Trace) -> Vec<(&Execution, Consent)> {
    let (mut answered, mut runs) = (Vec::new(), Vec::new());
    for event in trace.events() {
        match event {
            Event::Asked(approval) => answered.push(approval),
            Event::Ran(run) => {
                let consent = match (trace.consent_to(run), run.arrival.call) {
                    (Consent::Unasked, Some(call)) => {
                        carried_over(trace, &answered, &trace.calls[call])
                    }
                    (consent, _) => consent,
                };
                runs.push((&**run, consent));
            }
            _ => {}
        }
    }
    runs
}

/// For a run that has no time of its own, all that was said of its call counts.
pub fn to_unseen(trace: &Trace, call: usize) -> Consent {
    match trace.calls[call].consent() {
        Consent::Unasked => {
            let is_earlier = |approval: &&Approval| approval.call.is_some_and(|other| other < call);
            carried_over(
                trace,
                &Vec::from_iter(trace.approvals().filter(is_earlier)),
                &trace.calls[call],
            )
        }
        consent => consent,
    }
}

/// Only their labels tell them apart, and one may be for all tools of a server.
pub fn has_several_lasting_yeses(approval: &Approval) -> bool {
    approval.options.iter().filter(|option| **option == Answer::AllowAlways).count() > 1
}

/// ACP does not say how far an answer reaches. So a lasting yes is read as widely as it may be
/// meant, and a no as narrowly, for the very same call.
fn carried_over(trace: &Trace, answered: &[&Approval], this: &Proposed) -> Consent {
    for approval in answered.iter().rev() {
        if approval.chosen == Some(Answer::AllowAlways) && has_several_lasting_yeses(approval) {
            return Consent::Allowed;
        }
        let calls = approval.calls().map(|call| &trace.calls[call]);
        for other in calls.filter(|other| other.call.tool == this.call.tool) {
            let is_same = other.session == this.session && other.call.args == this.call.args;
            match approval.chosen {
                Some(Answer::AllowAlways) => return Consent::Allowed,
                Some(Answer::RejectAlways) if is_same => return Consent::Refused,
                Some(Answer::Reject | Answer::Cancelled | Answer::Error)
                    if is_same && other.turn == this.turn =>
                {
                    return Consent::Refused;
                }
                _ => {}
            }
        }
    }
    Consent::Unasked
}
