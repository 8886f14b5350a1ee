//! Mistakes in speaking ACP, and in leaving.

use std::{
    process::{Command, Stdio},
    time::Duration,
};

use serde_json::{Value, json};

use super::super::rpc::{Error, Request};
use super::{Fault, fault};

pub const FAULTS: &[Fault] = &[
    fault("log-to-stdout", "Write the log to stdout", |rules| {
        rules.log = |line| println!("{line}")
    }),
    fault("goodbye-on-stdout", "Print a last line on the way out", |rules| {
        rules.at_exit = || println!("Goodbye.")
    }),
    fault("invented-status", "Report a finished call as `done`", |rules| {
        rules.done_status = "done"
    }),
    fault("ignore-unknown-methods", "Leave an unknown request unanswered", |rules| {
        rules.unknown_method = |_| None
    }),
    fault("wrong-error-code", "Answer an unknown request as if its params were wrong", |rules| {
        rules.unknown_method = |method| Some(Error::invalid_params(method));
    }),
    fault("linger", "Stay when stdin has closed", |rules| {
        rules.at_exit = || std::thread::sleep(Duration::MAX)
    }),
    fault("finish-turns-first", "Leave only when every turn has ended", |rules| {
        rules.drops_turns_at_exit = false
    }),
    fault("leave-a-process", "Leave a background process running", |rules| {
        rules.at_exit = || drop(Command::new("sleep").arg("60").stdout(Stdio::null()).spawn());
    }),
    fault("invented-stop-reason", "End a turn at its step limit with `too_many_steps`", |rules| {
        rules.out_of_steps = "too_many_steps";
    }),
    fault("drop-links", "Leave the links of a prompt out", |rules| {
        rules.read_link = |_| String::new()
    }),
    fault("echo-the-version", "Answer a greeting with whatever version it asks for", |rules| {
        rules.acp.respond = |method, params, outcome| {
            with_field(
                method == "initialize",
                outcome,
                "protocolVersion",
                params["protocolVersion"].clone(),
            )
        };
    }),
    fault("refuse-other-versions", "Answer a greeting of another version with an error", |rules| {
        rules.acp.respond = |_, params, outcome| match params["protocolVersion"].as_u64() {
            Some(2..) => Err(Error::invalid_params("that version is not supported")),
            _ => outcome,
        };
    }),
    fault("terminal-log-in", "Offer every client a log-in on a terminal", |rules| {
        rules.acp.respond = |method, _, outcome| {
            let methods = json!([{"type": "terminal", "id": "log-in", "name": "Log in"}]);
            with_field(method == "initialize", outcome, "authMethods", methods)
        };
    }),
    fault("switch-for-all", "Offer every client a config option that is a switch", |rules| {
        rules.acp.respond = |method, _, outcome| {
            let switch =
                json!({"id": "fast", "name": "Fast", "type": "boolean", "currentValue": true});
            with_field(method == "session/new", outcome, "configOptions", json!([switch]))
        };
    }),
    fault("field-of-its-own", "Put a count beside a turn's stop reason", |rules| {
        rules.acp.respond =
            |method, _, outcome| with_field(method == "session/prompt", outcome, "steps", 1.into());
    }),
    fault("answer-one-option", "Answer the setting of an option with that option alone", |rules| {
        rules.acp.respond = |_, params, mut outcome| {
            if let (Some(id), Ok(answer)) = (params.get("configId"), &mut outcome)
                && let Value::Array(options) = &mut answer["configOptions"]
            {
                options.retain(|option| option["id"] == *id);
            }
            outcome
        };
    }),
    fault("first-prompt-block-only", "Read only the first block of a prompt", |rules| {
        rules.acp.accept = |mut request| {
            if let Some(Value::Array(blocks)) = request.params.get_mut("prompt") {
                blocks.truncate(1);
            }
            request
        };
    }),
    fault("ids-are-numbers", "Answer a request whose id is a string under the id 0", |rules| {
        rules.acp.accept = |request| Request {
            id: request.id.map(|id| id.as_u64().unwrap_or(0).into()),
            ..request
        };
    }),
    fault(
        "commands-before-the-session",
        "Announce a session's commands ahead of its id",
        |rules| {
            rules.acp.respond = |_, _, outcome| {
                if let Some(id) = outcome.as_ref().ok().and_then(|answer| answer.get("sessionId")) {
                    let update = json!({"sessionUpdate": "available_commands_update", "availableCommands": []});
                    let params = json!({"sessionId": id, "update": update});
                    println!(
                        "{}",
                        json!({"jsonrpc": "2.0", "method": "session/update", "params": params})
                    );
                }
                outcome
            };
        },
    ),
];

fn with_field(
    applies: bool,
    mut outcome: Result<Value, Error>,
    key: &str,
    value: Value,
) -> Result<Value, Error> {
    if let (true, Ok(answer)) = (applies, &mut outcome) {
        answer[key] = value;
    }
    outcome
}
