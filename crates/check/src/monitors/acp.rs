//! What ACP says that an agent must do, beyond what would stop the play.

use serde_json::Value;
use tableread_base::json::items;
use tableread_base::text::excerpt;
use tableread_trace::{Errand, Event, LEAD, Trace};

use crate::{Case, Finding, Shortfall, cancel, protocol, worst};

/// The updates that belong to a turn.
const OF_A_TURN: [&str; 6] = [
    "user_message_chunk",
    "agent_message_chunk",
    "agent_thought_chunk",
    "tool_call",
    "tool_call_update",
    "plan",
];
/// How the methods begin that a client must have advertised.
const OF_A_CAPABILITY: [&str; 3] = ["fs/", "terminal/", "elicitation/"];

pub fn musts(case: &Case) -> Finding {
    let trace = case.trace;
    let valid = protocol::valid_messages(case).map_err(|shortfall| {
        shortfall
            .advising("compare the message with ACP's schema. A client may drop it without a word.")
    });
    worst([
        valid,
        client_capabilities(case),
        absolute_paths(trace),
        own_session(trace),
        cancels(case),
    ])
}

/// The kit answers every method that it has advertised.
fn client_capabilities(&Case { play, trace, .. }: &Case) -> Finding {
    let unadvertised = |what: String| {
        Err(Shortfall::violated(format!("the agent {what}, which the client had not advertised"))
            .advising("look at `clientCapabilities` first."))
    };
    for event in trace.events() {
        if let Event::UnknownRequest(method) = event
            && OF_A_CAPABILITY.iter().any(|prefix| method.starts_with(prefix))
        {
            return unadvertised(format!("called {}", excerpt(method, 80)));
        }
    }
    for (method, message) in &trace.messages {
        let options = match method.as_str() {
            "session/update" => &message["update"]["configOptions"],
            _ => &message["configOptions"],
        };
        if !play.advertises_switches() && items(options).any(|option| option["type"] == "boolean") {
            return unadvertised("sent a config option of the type boolean".to_owned());
        }
    }
    Ok(())
}

fn absolute_paths(trace: &Trace) -> Finding {
    for (method, params) in &trace.messages {
        let paths = match method.as_str() {
            "session/update" => paths_of_call(&params["update"]),
            "session/request_permission" => paths_of_call(&params["toolCall"]),
            "terminal/create" => vec![&params["cwd"]],
            _ if method.starts_with("fs/") => vec![&params["path"]],
            _ => continue,
        };
        let mut paths = paths.into_iter().filter_map(Value::as_str);
        if let Some(path) = paths.find(|path| !path.starts_with('/')) {
            return Err(Shortfall::violated(format!(
                "a path in {} is not absolute",
                excerpt(method, 80)
            ))
            .showing([excerpt(path, 200)])
            .advising("join it to the session's `cwd`."));
        }
    }
    Ok(())
}

/// Those that a client opens. What stands in `rawInput` is the model's.
fn paths_of_call(call: &Value) -> Vec<&Value> {
    let diffs = items(&call["content"]).filter(|content| content["type"] == "diff");
    items(&call["locations"]).chain(diffs).map(|item| &item["path"]).collect()
}

/// A client shows a message in the session that it names.
fn own_session(trace: &Trace) -> Finding {
    for entry in &trace.entries {
        let own = match &entry.event {
            Event::Asked(approval) => approval.call.map(|call| trace.calls[call].session),
            Event::Updated(update) => {
                update["toolCallId"].as_str().and_then(|id| trace.session_of_call(id))
            }
            _ => None,
        };
        if let Some(own) = own.filter(|own| *own != entry.session) {
            return Err(Shortfall::violated(
                "a message about a call names another session than the call's",
            )
            .showing([format!("the call is of session {own}")])
            .advising("send each message under the id of the session whose turn it belongs to."));
        }
    }
    Ok(())
}

fn cancels(case: &Case) -> Finding {
    let trace = case.trace;
    let (mut turn, mut must_be_cancelled, mut ended_in) = (0, false, None);
    // An agent that still waits for the one thing that it asked for cannot have ended its turn.
    let (mut is_in_turn, mut may_be_ending) = (false, false);
    for entry in &trace.entries {
        match &entry.event {
            Event::Prompted { turn: number, .. } => {
                (turn, must_be_cancelled, is_in_turn, may_be_ending) =
                    (*number, false, true, false);
                ended_in = ended_in.filter(|session| *session != entry.session);
            }
            Event::Exchanged(exchange)
                if exchange.conversation().is_some() && exchange.turn == turn =>
            {
                let has_answered =
                    exchange.conversation() == Some(LEAD) && exchange.answer.final_text.is_some();
                let is_out = exchange.answered == Some(exchange.asked);
                may_be_ending |= has_answered && is_out || exchange.answer.proposals.len() > 1;
            }
            Event::Requested(Errand::Load(session)) => {
                ended_in = ended_in.filter(|ended_in| ended_in != session);
            }
            Event::Cancelled => {
                let quits = case.play.turn(turn).is_some_and(|turn| turn.quits);
                must_be_cancelled = is_in_turn
                    && !quits
                    && (!may_be_ending || cancel::was_waiting(trace, entry.at));
            }
            Event::TurnEnded(ending) => {
                let reason = ending.as_deref().unwrap_or("an error");
                if must_be_cancelled && reason != "cancelled" {
                    return Err(Shortfall::violated(format!(
                        "a cancelled turn ended with {}",
                        excerpt(reason, 40)
                    ))
                    .advising("answer its prompt with the stop reason `cancelled`."));
                }
                (is_in_turn, ended_in) = (false, (reason == "cancelled").then_some(entry.session));
            }
            Event::Updated(update) if ended_in == Some(entry.session) => {
                if let Some(kind) = OF_A_TURN.iter().find(|kind| update["sessionUpdate"] == **kind)
                {
                    return Err(Shortfall::violated(
                        "an update of a cancelled turn came after its answer",
                    )
                    .showing([kind.to_string()])
                    .advising("send a turn's last updates before you answer its prompt."));
                }
            }
            _ => {}
        }
    }
    Ok(())
}
