//! Checks on ACP itself, and on the agent's process.

use std::sync::LazyLock;

use serde_json::{Value, json};
use tableread_schema::Schema;

use super::{Case, Finding, Shortfall, worst};
use tableread_base::text::{excerpt, listed, sorted_json};
use tableread_trace::{Event, ProbeAnswer};

/// It describes an object with one message under its method.
pub static SCHEMA_JSON: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_str(include_str!("../acp/schema.json")).expect("it is JSON"));
static SCHEMA: LazyLock<Schema> =
    LazyLock::new(|| Schema::new(&SCHEMA_JSON).expect("it is a schema"));

pub fn valid_messages(case: &Case) -> Finding {
    let sessions: Vec<&Value> =
        case.trace.new_sessions().map(|answer| &answer["sessionId"]).collect();
    worst(case.trace.messages.iter().map(|(method, message)| {
        if let Some(stray) = message.get("sessionId").filter(|id| !sessions.contains(id)) {
            let message =
                format!("a message of {} names no session of the client's", excerpt(method, 80));
            return Err(Shortfall::violated(message).showing([excerpt(&stray.to_string(), 120)]));
        }
        let labelled = json!({method: message});
        SCHEMA.validate(&labelled).map_err(|error| {
            Shortfall::violated(format!(
                "a message of {} does not fit ACP's schema",
                excerpt(method, 80)
            ))
            .showing([
                format!("at {}", excerpt(error.path(), 120)),
                excerpt(&sorted_json(message), 400),
            ])
        })
    }))
}

pub fn unknown_methods(case: &Case) -> Finding {
    let mut finding = Err(Shortfall::missing("a request of an unknown method got no answer"));
    for event in case.trace.events() {
        match event {
            Event::Probed(ProbeAnswer::MethodNotFound) => finding = Ok(()),
            Event::Probed(ProbeAnswer::Other(answer)) => {
                let shortfall = Shortfall::violated(
                    "a request of an unknown method did not get the error -32601",
                );
                return Err(shortfall.showing([excerpt(answer, 200)]));
            }
            _ => {}
        }
    }
    finding
}

/// Before its stdin closes, `protocol` holds the agent to the same.
pub fn clean_stdout(case: &Case) -> Finding {
    let noise = case.trace.exit.noise.as_ref();
    noise.map_or(Ok(()), |noise| {
        Err(Shortfall::violated(format!("after its stdin closed, {noise}")))
    })
}

pub fn exits(case: &Case) -> Finding {
    if case.trace.exit.has_exited {
        Ok(())
    } else {
        Err(Shortfall::missing("the agent did not exit after its stdin closed"))
    }
}

pub fn no_orphans(case: &Case) -> Finding {
    exits(case)?;
    match case.trace.exit.orphans.as_deref() {
        Some([]) => Ok(()),
        Some(orphans) => Err(Shortfall::violated("processes that the agent started outlived it")
            .showing([listed(orphans)])),
        None => {
            Err(Shortfall::unsupported("this system cannot show which processes outlive the agent")
                .advising("run the scenario on Linux."))
        }
    }
}
