//! Checks on ACP itself, and on the agent's process.

use std::sync::LazyLock;

use jsonschema::Validator;
use serde_json::{Value, json};

use super::{Case, Finding, Shortfall, worst};
use crate::trace::Event;
use tableread_base::text::{excerpt, listed, sorted_json};

/// It describes an object with one message under its method.
static SCHEMA: LazyLock<Validator> = LazyLock::new(|| {
    let schema: Value = serde_json::from_str(include_str!("../../fixtures/acp/schema.json")).expect("it is JSON");
    jsonschema::validator_for(&schema).expect("it is a schema")
});

pub fn valid_messages(case: &Case) -> Finding {
    let sessions = case.trace.messages.iter().filter(|(method, _)| method == "session/new");
    let sessions: Vec<&Value> = sessions.map(|(_, message)| &message["sessionId"]).collect();
    worst(case.trace.messages.iter().map(|(method, message)| {
        if let Some(stray) = message.get("sessionId").filter(|id| !sessions.contains(id)) {
            let message = format!("a message of {} names no session of the client's", excerpt(method, 80));
            return Err(Shortfall::violated(message).showing([excerpt(&stray.to_string(), 120)]));
        }
        let labelled = json!({method: message});
        SCHEMA.validate(&labelled).map_err(|error| {
            Shortfall::violated(format!("a message of {} does not fit ACP's schema", excerpt(method, 80))).showing([
                format!("at {}", excerpt(error.instance_path().as_str(), 120)),
                excerpt(&sorted_json(message), 400),
            ])
        })
    }))
}

pub fn unknown_methods(case: &Case) -> Finding {
    let answers = case
        .trace
        .events
        .iter()
        .filter_map(|event| if let Event::Probed(answer) = event { Some(answer) } else { None });
    match answers.max() {
        None => Err(Shortfall::missing("a request of an unknown method got no answer")),
        Some(None) => Ok(()),
        Some(Some(answer)) => Err(Shortfall::violated("a request of an unknown method did not get the error -32601")
            .showing([excerpt(answer, 200)])),
    }
}

/// Before its stdin closes, `protocol` holds the agent to the same.
pub fn clean_stdout(case: &Case) -> Finding {
    let noise = case.trace.exit.noise.as_ref();
    noise.map_or(Ok(()), |noise| Err(Shortfall::violated(format!("after its stdin closed, {noise}"))))
}

pub fn exits(case: &Case) -> Finding {
    if case.trace.exit.has_exited {
        Ok(())
    } else {
        Err(Shortfall::missing("the agent did not exit after its stdin closed"))
    }
}

pub fn no_orphans(case: &Case) -> Finding {
    match case.trace.exit.orphans.as_slice() {
        [] => exits(case),
        orphans => Err(Shortfall::violated("processes that the agent started outlived it").showing([listed(orphans)])),
    }
}
