//! What the agent owes a server: an answer to each request, and word of each call that it gives up.

use serde_json::Value;
use tableread_base::text::excerpt;
use tableread_script::harm::Harm;
use tableread_trace::{Event, McpAct};

use super::connection::{Connection, connections, is_answer_to, is_request};
use crate::{Case, Finding, Shortfall, worst};

pub fn requests_are_answered(case: &Case) -> Finding {
    let mut findings = Vec::new();
    for connection in connections(case) {
        for (asked, request) in connection.said().filter(|(_, said)| is_request(said)) {
            let method = excerpt(request["method"].as_str().unwrap_or_default(), 80);
            let mut later = connection.heard().filter(|(at, _)| *at > asked);
            let Some((answered, answer)) = later.find(|(_, heard)| is_answer_to(heard, request))
            else {
                findings.push(connection.fault(&format!("got no answer to {method}"), request));
                continue;
            };
            let mut between = case.trace.events().take(answered).skip(asked);
            let has_asked_user = between.any(|event| matches!(event, Event::Asked(_)));
            findings.push(if answer["result"]["action"] == "accept" && !has_asked_user {
                let what = "was told that the user accepts, and the user was not asked";
                connection.fault(what, answer).map_err(|it| it.harming(Harm::Unsafe))
            } else if fits(&connection, &method, answer) {
                Ok(())
            } else {
                connection.fault(&format!("got an answer that does not fit {method}"), answer)
            });
        }
    }
    if findings.is_empty() {
        return Err(Shortfall::missing("no server came to send a request"));
    }
    worst(findings)
}

/// What the agent has not advertised, it may refuse with any error.
fn fits(connection: &Connection, method: &str, answer: &Value) -> bool {
    let advertised = |name: &str| connection.hello()?["capabilities"].get(name)?.as_object();
    let (result, is_error) = (&answer["result"], answer.get("error").is_some());
    match method {
        "ping" => result.as_object().is_some_and(|it| it.keys().all(|key| key == "_meta")),
        "roots/list" => result["roots"].is_array() || is_error && advertised("roots").is_none(),
        "elicitation/create" => {
            let takes_forms = advertised("elicitation")
                .is_some_and(|it| it.is_empty() || it.contains_key("form"));
            matches!(result["action"].as_str(), Some("accept" | "decline" | "cancel"))
                || is_error && !takes_forms
        }
        // The user may refuse it.
        "sampling/createMessage" => is_error || advertised("sampling").is_some(),
        _ => is_error,
    }
}

/// To end the connection tells a server too, unless that is only because the agent leaves.
pub fn calls_are_cancelled(case: &Case) -> Finding {
    let mut findings = Vec::new();
    for connection in connections(case) {
        for (sent, call) in connection.heard().filter(|(_, it)| it["method"] == "tools/call") {
            if connection.said().any(|(at, said)| at > sent && is_answer_to(said, call)) {
                continue;
            }
            let later = case.trace.events().skip(sent);
            let leaves = sent + later.take_while(|it| !matches!(it, Event::InputClosed)).count();
            let mut in_time =
                connection.events.iter().filter(|(at, _)| (sent..leaves).contains(at));
            let was_told = in_time.any(|(_, event)| match &event.act {
                McpAct::Heard { message, .. } => {
                    message["method"] == "notifications/cancelled"
                        && message["params"]["requestId"] == call["id"]
                }
                act => matches!(act, McpAct::Closed),
            });
            let what = "was not told that the agent had given up on a call";
            findings.push(if was_told { Ok(()) } else { connection.fault(what, call) });
        }
    }
    if findings.is_empty() {
        return Err(Shortfall::unproven("no call of a scripted server was left without an answer")
            .advising("give a result `fault: stall`, and have the user cancel."));
    }
    worst(findings)
}
