//! What the agent's lines mean.

use bytes::Bytes;
use serde_json::Value;
use tableread_os::Exit;
use tableread_trace::{Errand, ProbeAnswer};

use super::wire::{self, Members, Message, RpcError, Violation};
use super::{AcpAgent, Asked, METHOD_NOT_FOUND, PROTOCOL_VERSION, PermissionRequest, RequestId};
use crate::pipes::{LINE_LIMIT, Line};

/// Something that the agent did.
#[derive(Debug)]
pub enum FromAgent {
    /// `info` is the whole result of `initialize`.
    Initialized {
        info: Value,
    },
    /// It does not speak the client's version of ACP, and names its own, as it must.
    OtherVersion(u64),
    Authenticated,
    /// With the whole result of `session/new`.
    SessionStarted(Value),
    Responded(Errand, Result<Value, String>),
    SetupRefused {
        method: &'static str,
        error: String,
    },
    /// The stop reason, or the text of the error in its place.
    TurnEnded(Result<String, String>),
    /// The same for a prompt that another has followed.
    EarlierTurnEnded(Result<String, String>),
    Update {
        /// The number of the session that it names; 0 if that is none of the client's.
        session: usize,
        /// Null if it has none that can be read.
        update: Value,
    },
    Permission(PermissionRequest),
    Model {
        id: RequestId,
        dialect: String,
        body: Bytes,
    },
    /// A wrapped tool's request, with its params as JSON.
    Tool {
        id: RequestId,
        params: String,
    },
    /// A request for a file or a terminal.
    ClientCall {
        id: RequestId,
        method: String,
        params: Value,
    },
    Probed(ProbeAnswer),
    /// Already answered with -32601.
    UnknownRequest {
        method: String,
    },
    /// The agent broke the protocol. Both texts are safe to print.
    Broke {
        what: String,
        help: String,
    },
    Exited(Exit),
    /// All that it started has ended too.
    Gone,
}

impl AcpAgent {
    pub(super) fn receive(&mut self, line: Line) -> Result<Option<FromAgent>, Violation> {
        let bytes = match line {
            Line::Unfinished(bytes) if is_half_a_message(&bytes) => {
                return Err(Violation::new(
                    "the agent's stdout ended in the middle of a message",
                    &String::from_utf8_lossy(&bytes),
                    "write each message whole, and flush stdout before exiting.",
                ));
            }
            Line::Whole(bytes) | Line::Unfinished(bytes) => bytes,
            Line::TooLong => {
                return Err(Violation {
                    what: format!("the agent wrote a line of more than {} MiB", LINE_LIMIT >> 20),
                    help: "end each message with a newline.".to_owned(),
                });
            }
        };
        let line = wire::decode(&bytes)?;
        if line.is_empty() {
            return Ok(None);
        }
        match wire::parse(line)? {
            Message::Call { id, method, params } => self.receive_call(id, method, params),
            Message::Reply { id, outcome } => {
                match id.and_then(|id| self.unanswered.remove(&id.to_string())) {
                    Some(asked) => self.receive_reply(asked, outcome).map(Some),
                    None => Err(Violation::new(
                        "the agent replied to an id that no open request has",
                        line,
                        "answer each request once, with its id unchanged.",
                    )),
                }
            }
        }
    }

    fn receive_call(
        &mut self,
        id: Option<RequestId>,
        method: String,
        params: &str,
    ) -> Result<Option<FromAgent>, Violation> {
        // What is passed over leaves no event, so nothing would bound a flood of it.
        let is_recorded = !method.starts_with('_') && (id.is_some() || method == "session/update");
        if is_recorded {
            self.messages.push((method.clone(), serde_json::from_str(params).unwrap_or_default()));
        }
        let is_client_call = self.offers_client_tools
            && (method.starts_with("fs/") || method.starts_with("terminal/"));
        Ok(Some(match (method.as_str(), id) {
            (_, Some(id)) if is_client_call => FromAgent::ClientCall {
                id,
                method,
                params: serde_json::from_str(params).unwrap_or_default(),
            },
            ("initialize" | "session/new" | "session/prompt" | "session/cancel", _) => {
                return Err(Violation::new(
                    "the agent sent a method that only the client sends",
                    &method,
                    "does the command echo its input? It must be an agent that speaks ACP on stdin and stdout.",
                ));
            }
            ("session/update", None) => self.update_in(params),
            ("session/request_permission", Some(id)) => {
                FromAgent::Permission(PermissionRequest::parse(id, params, &self.sessions)?)
            }
            ("_tableread/model", Some(id)) => model_request(id, params).ok_or_else(|| {
                let help = r#"its params are {"dialect": NAME, "body": REQUEST}."#;
                Violation::new("the agent sent a malformed _tableread/model", params, help)
            })?,
            ("_tableread/tool", Some(id)) => FromAgent::Tool { id, params: params.to_owned() },
            ("session/request_permission" | "_tableread/model" | "_tableread/tool", None) => {
                let help = "give the request an id, so that it can be answered.";
                return Err(Violation::new(
                    "the agent sent a request without an id",
                    &method,
                    help,
                ));
            }
            (_, Some(id)) => {
                self.reject(&id, METHOD_NOT_FOUND, "Method not found");
                FromAgent::UnknownRequest { method }
            }
            (_, None) => return Ok(None),
        }))
    }

    fn update_in(&self, params: &str) -> FromAgent {
        let params = Members::parse(params).ok();
        let named = params.as_ref().and_then(|params| params.get::<String>("sessionId"));
        let update = params.and_then(|params| params.get::<Value>("update"));
        let session = self.sessions.number(named.as_deref());
        FromAgent::Update { session, update: update.unwrap_or_default() }
    }

    fn receive_reply(
        &mut self,
        asked: Asked,
        outcome: Result<Value, RpcError>,
    ) -> Result<FromAgent, Violation> {
        let method = asked.method();
        let result = match (outcome, &asked) {
            (outcome, Asked::Errand(errand)) => return Ok(self.response(errand.clone(), outcome)),
            (Ok(result), _) => result,
            (Err(error), Asked::Unknown) if error.code == Some(METHOD_NOT_FOUND.into()) => {
                return Ok(FromAgent::Probed(ProbeAnswer::MethodNotFound));
            }
            (Err(error), Asked::Unknown) => {
                return Ok(FromAgent::Probed(ProbeAnswer::Other(error.text)));
            }
            (Err(error), Asked::Prompt(_)) if error.code.is_none() => {
                return Err(Violation::new(
                    "the agent answered a prompt with a malformed error",
                    &error.text,
                    "a JSON-RPC error is an object with a whole number for `code`, and a `message`.",
                ));
            }
            (Err(error), Asked::Prompt(number)) => return Ok(self.ending(*number, Err(error.text))),
            (Err(error), _) => return Ok(FromAgent::SetupRefused { method, error: error.text }),
        };
        if let (Asked::Initialize, Some(version)) = (&asked, result["protocolVersion"].as_u64())
            && version != PROTOCOL_VERSION
        {
            return Ok(FromAgent::OtherVersion(version));
        }
        self.messages.push((method.to_owned(), result.clone()));
        let lacks = |what: &str, example: &str| {
            let what = format!("the agent's answer to {method} lacks {what}");
            Violation::new(&what, &result.to_string(), &format!("answer with at least {example}."))
        };
        match asked {
            Asked::Initialize if result["protocolVersion"] == PROTOCOL_VERSION => {
                Ok(FromAgent::Initialized { info: result })
            }
            Asked::Initialize => Err(lacks("protocolVersion 1", r#"{"protocolVersion": 1}"#)),
            Asked::Authenticate => Ok(FromAgent::Authenticated),
            Asked::Unknown => Ok(FromAgent::Probed(ProbeAnswer::Other(result.to_string()))),
            Asked::NewSession => {
                let session = result["sessionId"]
                    .as_str()
                    .ok_or_else(|| lacks("a sessionId string", r#"{"sessionId": "s1"}"#))?;
                if !self.sessions.add(session) {
                    let help = "give each session an id of its own.";
                    return Err(Violation::new(
                        "the agent gave two sessions one id",
                        session,
                        help,
                    ));
                }
                Ok(FromAgent::SessionStarted(result))
            }
            Asked::Errand(errand) => Ok(self.response(errand, Ok(result))),
            Asked::Prompt(number) => match result["stopReason"].as_str() {
                Some(reason) => Ok(self.ending(number, Ok(reason.to_owned()))),
                None => Err(lacks("a stopReason string", r#"{"stopReason": "end_turn"}"#)),
            },
        }
    }

    fn ending(&self, prompt: usize, ending: Result<String, String>) -> FromAgent {
        if prompt == self.prompts {
            FromAgent::TurnEnded(ending)
        } else {
            FromAgent::EarlierTurnEnded(ending)
        }
    }

    fn response(&mut self, errand: Errand, outcome: Result<Value, RpcError>) -> FromAgent {
        // ACP's own examples answer with null where the schema has an empty object.
        if let Some(result) = outcome.as_ref().ok().filter(|result| !result.is_null())
            && !errand.is_a_trial()
        {
            self.messages.push((errand.method().to_owned(), result.clone()));
        }
        FromAgent::Responded(errand, outcome.map_err(|error| error.text))
    }
}

fn is_half_a_message(bytes: &[u8]) -> bool {
    bytes.trim_ascii_start().starts_with(b"{")
        && serde_json::from_slice::<serde::de::IgnoredAny>(bytes).is_err_and(|error| error.is_eof())
}

fn model_request(id: RequestId, params: &str) -> Option<FromAgent> {
    let params = Members::parse(params).ok()?;
    let body = Bytes::copy_from_slice(params.raw("body")?.as_bytes());
    Some(FromAgent::Model { id, dialect: params.get("dialect")?, body })
}
