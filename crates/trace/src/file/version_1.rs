//! Turns a trace of format 1 into one of format 2.
//!
//! Format 1 holds each request whole and without its body, and has times only for requests. Any
//! other event gets the time of the request before it.

use std::time::Duration;

use serde::Deserialize;
use serde::de::Error as _;
use serde_json::{Map, Value, json};
use tableread_base::chat;

use crate::{Awaited, Expiry, ProbeAnswer, Recorder, Sequel, Time};

#[derive(Deserialize)]
struct OldExchange {
    request: chat::Request,
    at: Duration,
    answer: OldAnswer,
}

#[derive(Deserialize)]
struct OldAnswer {
    reply: OldReply,
}

#[derive(Deserialize)]
struct OldReply {
    delay: Duration,
}

pub fn upgrade(file: &mut Value) -> serde_json::Result<()> {
    let mut recorder = Recorder::default();
    let mut events = Vec::new();
    for old in Vec::<Value>::deserialize(file["events"].take())? {
        let mut event = match old {
            Value::String(name) if name == "grace_expired" => {
                let expiry = Expiry { awaited: Awaited::Sibling, sequel: Sequel::Nothing };
                Map::from_iter([("expired".to_owned(), json!(expiry))])
            }
            Value::String(name) => Map::from_iter([(name, Value::Null)]),
            other => Map::deserialize(other)?,
        };
        for (name, content) in &mut event {
            upgrade_content(name, content, &mut recorder)?;
        }
        event.insert("at".to_owned(), json!(Time(recorder.now)));
        event.insert("process".to_owned(), 1.into());
        event.insert("session".to_owned(), 1.into());
        events.push(event);
    }
    file["events"] = json!(events);
    Ok(())
}

fn upgrade_content(
    name: &str,
    content: &mut Value,
    recorder: &mut Recorder,
) -> serde_json::Result<()> {
    match name {
        "exchanged" | "rejected" if !content.is_object() => {
            return Err(serde_json::Error::custom(format!("`{name}` holds no object")));
        }
        "exchanged" => {
            let old = OldExchange::deserialize(&*content)?;
            recorder.now = old.at;
            content["request"] = json!(recorder.keep_request(None, &old.request, ""));
            content["asked"] = json!(Time(old.at));
            content["answered"] = json!(Time(old.at.saturating_add(old.answer.reply.delay)));
        }
        "rejected" => content["request"] = json!(recorder.keep_body("")),
        "probed" => {
            let wrong_answer = Option::<String>::deserialize(&*content)?;
            *content = json!(wrong_answer.map_or(ProbeAnswer::MethodNotFound, ProbeAnswer::Other));
        }
        _ => {}
    }
    Ok(())
}
