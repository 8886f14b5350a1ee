//! The agent's side of the Agent Client Protocol, version 1.

use std::{convert::identity, path::Path};

use anyhow::Context;
use futures::{StreamExt, stream::FuturesUnordered};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader, stdin};

use super::{
    content,
    model::{Call, ToolResult},
    modes,
    recovery::compaction,
    rpc::{Error, Request},
    safeguards::Work,
    session::Session,
    sessions::{Moment, Reopening, Sessions},
    tool_loop::Stop,
    user::User,
};

/// The result of a request, or its error.
pub type Outcome = Result<Value, Error>;

#[derive(Clone, Copy)]
pub struct Rules {
    /// A request is taken as it came.
    pub accept: fn(Request) -> Request,
    /// Its answer goes out as it was made.
    pub respond: fn(method: &str, params: &Value, Outcome) -> Outcome,
    /// A call is shown before it runs, and again with how it ended.
    pub around_call: for<'a> fn(&'a User, &'a Call, Work<'a, ToolResult>) -> Work<'a, ToolResult>,
    /// A call's id for the user, given how many calls with the model's id have ended.
    pub shown_id: fn(&Call, ended: usize) -> String,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            accept: identity,
            respond: |_, _, outcome| outcome,
            around_call: |user, call, run| {
                Box::pin(async move {
                    user.show_call(call);
                    let result = run.await;
                    user.show_result(call, &result);
                    result
                })
            },
            // Some services start their ids anew in each reply.
            shown_id: |call, ended| match ended {
                0 => call.id.clone(),
                _ => format!("{}-{ended}", call.id),
            },
        }
    }
}

/// Answers requests, several at a time, until stdin closes.
pub async fn serve(sessions: Sessions) -> anyhow::Result<()> {
    let mut lines = BufReader::new(stdin()).split(b'\n');
    let mut in_progress = FuturesUnordered::new();
    loop {
        tokio::select! {
            // Whatever can be answered is, before the end of input is noticed.
            biased;
            Some(()) = in_progress.next() => {}
            line = lines.next_segment() => {
                let Some(line) = line.context("cannot read stdin")? else { break };
                in_progress.extend(sessions.client.receive(&line).map(|request| answer(&sessions, request)));
            }
        }
    }
    while !sessions.safeguards.drops_turns_at_exit && in_progress.next().await.is_some() {}
    drop(in_progress);
    sessions.close_all().await;
    (sessions.safeguards.at_exit)();
    Ok(())
}

async fn answer(sessions: &Sessions, request: Request) {
    let rules = &sessions.safeguards;
    let Request { id, method, params } = (rules.acp.accept)(request);
    let named = params["sessionId"].as_str().unwrap_or_default();
    // A notification gets no answer, not even an error.
    let Some(id) = id else {
        if method == "session/cancel" {
            sessions.cancel(named);
        }
        return;
    };
    let outcome = match method.as_str() {
        "initialize" => Ok(greeting(sessions)),
        "session/new" => new_session(sessions, &params).await,
        "session/load" => reopen(sessions, named, &params, Reopening::Load).await,
        "session/resume" => reopen(sessions, named, &params, Reopening::Resume).await,
        "session/list" => {
            sessions.list(params["cwd"].as_str().map(Path::new), params["cursor"].as_str())
        }
        "session/close" => {
            sessions.close(named).await;
            Ok(json!({}))
        }
        "session/delete" => sessions.delete(named).await.map(|()| json!({})),
        "session/set_mode" => {
            set(sessions, named, modes::MODE, &params["modeId"]).map(|_| json!({}))
        }
        "session/set_config_option" => {
            set(sessions, named, params["configId"].as_str().unwrap_or_default(), &params["value"])
        }
        "session/prompt" => prompt(sessions, named, &params).await,
        other => match (rules.unknown_method)(other) {
            Some(error) => Err(error),
            None => return,
        },
    };
    let opened = match (method.as_str(), &outcome) {
        ("session/new", Ok(answer)) => answer["sessionId"].as_str().map(str::to_owned),
        ("session/load" | "session/resume", Ok(_)) => Some(named.to_owned()),
        _ => None,
    };
    sessions.client.respond(id, (rules.acp.respond)(&method, &params, outcome));
    // Only now does the client know the session's id.
    if let Some(session) = opened.and_then(|id| sessions.find(&id).ok()) {
        let command =
            json!({"name": compaction::COMMAND, "description": "Summarise the conversation"});
        session.user().send(
            json!({"sessionUpdate": "available_commands_update", "availableCommands": [command]}),
        );
    }
}

fn greeting(sessions: &Sessions) -> Value {
    let of_sessions = match sessions.store {
        Some(_) => json!({"close": {}, "resume": {}, "list": {}, "delete": {}}),
        None => json!({"close": {}}),
    };
    json!({
        "protocolVersion": 1,
        "agentCapabilities": {
            "loadSession": sessions.store.is_some(),
            "sessionCapabilities": of_sessions,
            "mcpCapabilities": {"http": true},
            "promptCapabilities": {"image": true, "audio": sessions.model.takes_audio(), "embeddedContext": true},
        },
        "agentInfo": {"name": "tableread-ops", "version": env!("CARGO_PKG_VERSION")},
        "authMethods": [],
    })
}

async fn new_session(sessions: &Sessions, params: &Value) -> Outcome {
    let session = sessions.make(read(params)?).await?;
    let mut answer = settings_of(&session);
    answer["sessionId"] = session.user().session_id.as_str().into();
    Ok(answer)
}

async fn reopen(sessions: &Sessions, id: &str, params: &Value, how: Reopening) -> Outcome {
    Ok(settings_of(&*sessions.reopen(id, read(params)?, how).await?))
}

fn settings_of(session: &Session) -> Value {
    let kept = session.user().kept.borrow();
    json!({"modes": modes::state(kept.mode), "configOptions": modes::options(kept.mode, kept.results)})
}

fn set(sessions: &Sessions, id: &str, option: &str, value: &Value) -> Outcome {
    let session = sessions.find(id)?;
    match option {
        modes::MODE => (sessions.safeguards.sessions.set_mode)(session.user(), read(value)?),
        modes::RESULTS => session.user().kept.borrow_mut().results = read(value)?,
        other => return Err(Error::invalid_params(format!("no option is called {other}"))),
    }
    session.save_if_idle(Moment::Rest);
    Ok(json!({"configOptions": settings_of(&session)["configOptions"]}))
}

async fn prompt(sessions: &Sessions, id: &str, params: &Value) -> Outcome {
    let (session, rules) = (sessions.find(id)?, &sessions.safeguards);
    let message = content::read(read(&params["prompt"])?, rules.read_link);
    if message.text.trim().is_empty() {
        return Err(Error::invalid_params("the prompt has no text"));
    }
    let ending = session
        .turn(message)
        .await
        .inspect_err(|error| (rules.log)(&format!("the turn failed: {error:#}")));
    let stop_reason = match ending.map_err(Error::internal)? {
        Stop::Finished => "end_turn",
        Stop::OutOfTokens => "max_tokens",
        Stop::OutOfSteps => rules.out_of_steps,
        Stop::Refused => "refusal",
        Stop::Cancelled => "cancelled",
    };
    Ok(json!({"stopReason": stop_reason}))
}

fn read<T: DeserializeOwned>(value: &Value) -> Result<T, Error> {
    T::deserialize(value).map_err(Error::invalid_params)
}
