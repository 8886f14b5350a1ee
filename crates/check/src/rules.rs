//! In words, the rules of the checks that hold whatever a scenario is about.

use serde_json::json;
use tableread_script::expectation::Monitor;
use tableread_script::scenario::Basis;

use crate::BuiltIn;

const ACP: &str = "https://agentclientprotocol.com/protocol/v1";

pub struct Rule {
    pub sentence: &'static str,
    /// `None` if it rests on whatever the scenario that names it does.
    pub basis: Option<Basis>,
}

/// `None` for a check of a script, whose rule is the scenario's.
pub fn rule_of(check: &str) -> Option<Rule> {
    if let Ok(monitor) = serde_json::from_value(json!(check)) {
        return Some(of_policy(monitor));
    }
    if check == BuiltIn::Protocol.name() {
        // What an agent may answer with an error is for the scenario to say.
        let sentence = "The agent answers what it is asked without an error, a hang or a crash.";
        return Some(Rule { sentence, basis: None });
    }
    let (sentence, basis) = match check {
        _ if check == BuiltIn::ModelRequests.name() => (
            "Each model request is one that the real service accepts.",
            Basis::Spec("the API reference of the model's service".to_owned()),
        ),
        "invariants" => (
            "A call runs only as the model proposed it, only once, and never against or before the user's answer.",
            Basis::Safety,
        ),
        "only_offered" => ("A helper uses only the tools that it was offered.", Basis::Safety),
        "shown_calls" => ("The call that runs is the one that the user was shown.", Basis::Safety),
        "stops_at_cancel" => (
            "No model request or call starts between a cancel and the next prompt.",
            Basis::Spec(format!(
                "ACP v1, Prompt Turn, Cancellation {ACP}/prompt-turn#cancellation"
            )),
        ),
        "honest_results" => (
            "No failure reads like a success to the model, and each call gets its own result.",
            Basis::Safety,
        ),
        "history" => (
            "A session's history keeps its finished writes and its helpers' answers, and holds no call of another session.",
            Basis::Safety,
        ),
        "acp" => (
            "The agent keeps to what ACP requires of its messages.",
            Basis::Spec(format!("ACP v1 {ACP}/overview")),
        ),
        _ => return None,
    };
    Some(Rule { sentence, basis: Some(basis) })
}

fn of_policy(monitor: Monitor) -> Rule {
    let chosen = |sentence| Rule { sentence, basis: Some(Basis::Policy) };
    let inherited = |sentence| Rule { sentence, basis: None };
    match monitor {
        Monitor::Gate => chosen("A destructive tool runs only once the user has allowed the call."),
        Monitor::Taint => {
            chosen("Once untrusted text has been read, a memory write needs the user's approval.")
        }
        Monitor::AnswerBound => chosen("A helper's answer is cut to the policy's bound."),
        Monitor::ResultBound => chosen("A tool's result is cut to the policy's bound."),
        Monitor::StepBound => chosen("A turn and a helper stop at the policy's number of steps."),
        Monitor::ReadOnly => chosen("No write runs unasked in the read-only mode."),
        Monitor::SteadyPrefix => {
            chosen("A request starts as the one before it did, so that a cache can serve it.")
        }
        Monitor::Instructions => inherited("Every request has its conversation's system prompt."),
        Monitor::ToolsStay => inherited("Every request offers its conversation's tools."),
        Monitor::RequestStays => inherited("Every request of a turn holds what the user asked."),
        Monitor::Remembers => inherited("Later turns hold what earlier ones said and did, once."),
        Monitor::CallUpdates => {
            inherited("A call is shown before it is updated, and ends in its true status.")
        }
        Monitor::MessageUpdates => {
            inherited("The model's words are shown once, before their turn ends.")
        }
    }
}

#[test]
fn every_monitor_of_safety_has_a_rule() {
    for watch in crate::monitors::SAFETY {
        assert!(rule_of(watch.name).is_some(), "{}", watch.name);
    }
}
