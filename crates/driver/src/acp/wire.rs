//! JSON-RPC 2.0 messages, read without repair.

use std::collections::HashMap;

use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::RawValue;

use tableread_base::text::excerpt;

const QUOTE_LIMIT: usize = 200;
const ONLY_MESSAGES: &str =
    "stdout carries only JSON-RPC messages, one a line. Was this meant for stderr?";

/// The id of one of the agent's requests, as the agent wrote it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RequestId(pub(super) String);

/// A break of the protocol.
pub struct Violation {
    pub what: String,
    pub help: String,
}

impl Violation {
    pub fn new(what: &str, evidence: &str, help: &str) -> Self {
        Self { what: format!("{what}: {}", excerpt(evidence, QUOTE_LIMIT)), help: help.to_owned() }
    }
}

/// An object whose members stay unparsed, so that a model request reaches the model byte for byte.
pub struct Members<'a>(HashMap<String, &'a RawValue>);

impl<'a> Members<'a> {
    pub fn parse(text: &'a str) -> serde_json::Result<Self> {
        serde_json::from_str(text).map(Self)
    }

    /// A member's text, unless it is absent or null.
    pub fn raw(&self, name: &str) -> Option<&'a str> {
        self.0.get(name).map(|value| value.get()).filter(|text| *text != "null")
    }

    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_str(self.raw(name)?).ok()
    }
}

pub enum Message<'a> {
    /// A request, or without an id a notification.
    Call {
        id: Option<RequestId>,
        method: String,
        params: &'a str,
    },
    Reply {
        id: Option<Value>,
        outcome: Result<Value, RpcError>,
    },
}

/// The `error` of a reply.
pub struct RpcError {
    /// `None` unless the error has both a message and a whole number for a code.
    pub code: Option<i64>,
    /// All of it, for people.
    pub text: String,
}

/// The text of a line, without the space around it.
pub fn decode(line: &[u8]) -> Result<&str, Violation> {
    str::from_utf8(line).map(str::trim_ascii).map_err(|_| {
        let text = String::from_utf8_lossy(line.trim_ascii());
        Violation::new(
            "the agent wrote a line that is not UTF-8",
            &text,
            "encode stdout as UTF-8, whatever the locale.",
        )
    })
}

pub fn parse(line: &str) -> Result<Message<'_>, Violation> {
    let not_rpc =
        |help| Violation::new("the agent wrote JSON that is not a JSON-RPC message", line, help);
    let members =
        Members::parse(line).map_err(|_| match serde_json::from_str::<&RawValue>(line) {
            Ok(_) => not_rpc(ONLY_MESSAGES),
            Err(_) => {
                Violation::new("the agent wrote a line that is not JSON", line, ONLY_MESSAGES)
            }
        })?;
    if members.get::<String>("jsonrpc").as_deref() != Some("2.0") {
        return Err(not_rpc(r#"every message holds "jsonrpc": "2.0". Was this meant for stderr?"#));
    }
    if let Some(method) = members.get("method") {
        let id = members.raw("id");
        if id.is_some_and(|id| !id.starts_with(|first| matches!(first, '"' | '-' | '0'..='9'))) {
            return Err(not_rpc("an id is a string or a number."));
        }
        let id = id.map(|id| RequestId(id.to_owned()));
        return Ok(Message::Call { id, method, params: members.raw("params").unwrap_or("null") });
    }
    let outcome = match (members.raw("result"), members.raw("error")) {
        (None, Some(error)) => Err(read_error(error)),
        (_, None) if members.0.contains_key("result") => {
            Ok(members.get("result").unwrap_or_default())
        }
        _ => return Err(not_rpc("a message holds exactly one of `method`, `result` and `error`.")),
    };
    Ok(Message::Reply { id: members.get("id"), outcome })
}

fn read_error(json: &str) -> RpcError {
    let error: Value = serde_json::from_str(json).unwrap_or_default();
    let Some(message) = error["message"].as_str() else {
        return RpcError { code: None, text: json.to_owned() };
    };
    let text = match (&error["code"], &error["data"]) {
        (code, Value::Null) => format!("{message} (code {code})"),
        (code, data) => format!("{message} (code {code}): {data}"),
    };
    RpcError { code: error["code"].as_i64(), text }
}

/// A reply whose `member`, `result` or `error`, holds `json`.
pub fn reply(id: &RequestId, member: &str, json: &str) -> String {
    format!(r#"{{"jsonrpc":"2.0","id":{},"{member}":{json}}}"#, id.0)
}

/// `body` as JSON on one line; what is not JSON becomes a string.
pub fn embed(body: &[u8]) -> String {
    match serde_json::from_slice::<&RawValue>(body) {
        // Valid JSON has line breaks only between tokens.
        Ok(json) => json.get().replace(['\n', '\r'], " "),
        Err(_) => Value::from(String::from_utf8_lossy(body)).to_string(),
    }
}
