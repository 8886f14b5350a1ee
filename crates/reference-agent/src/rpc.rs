//! JSON-RPC 2.0 with one message per line.

use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
    io::Write,
};

use serde_json::{Value, json};
use tokio::sync::oneshot;

pub struct Request {
    /// None for a notification.
    pub id: Option<Value>,
    pub method: String,
    pub params: Value,
}

pub struct Error {
    code: i32,
    message: String,
}

impl Error {
    pub fn unknown_method(method: &str) -> Self {
        Self { code: -32601, message: format!("unknown method {method}") }
    }

    pub fn invalid_params(cause: impl ToString) -> Self {
        Self { code: -32602, message: cause.to_string() }
    }

    pub fn internal(cause: anyhow::Error) -> Self {
        Self { code: -32603, message: format!("{cause:#}") }
    }
}

/// The other end of stdin and stdout.
#[derive(Default)]
pub struct Peer {
    next_id: Cell<u64>,
    waiting: RefCell<HashMap<u64, oneshot::Sender<Value>>>,
}

impl Peer {
    /// Takes one line of input. A response goes to whoever waits for it; all else is for the caller.
    pub fn receive(&self, line: &[u8]) -> Option<Request> {
        if line.trim_ascii().is_empty() {
            return None;
        }
        let Ok(message) = serde_json::from_slice::<Value>(line) else {
            self.respond(
                Value::Null,
                Err(Error { code: -32700, message: "the line is not JSON".into() }),
            );
            return None;
        };
        match (message["method"].as_str(), message.get("id")) {
            (Some(method), id) => {
                return Some(Request {
                    id: id.cloned(),
                    method: method.into(),
                    params: message["params"].clone(),
                });
            }
            (None, Some(id)) => {
                if let Some(waiter) =
                    id.as_u64().and_then(|id| self.waiting.borrow_mut().remove(&id))
                {
                    let _ = waiter.send(message["result"].clone());
                }
            }
            (None, None) => {
                self.respond(
                    Value::Null,
                    Err(Error { code: -32600, message: "the line is not JSON-RPC".into() }),
                );
            }
        }
        None
    }

    /// Sends at once. Gives the result, or null if the peer answered with an error.
    pub fn request(&self, method: &str, params: Value) -> impl Future<Output = Value> + use<> {
        let id = self.next_id.replace(self.next_id.get() + 1);
        let (waiter, result) = oneshot::channel();
        self.waiting.borrow_mut().insert(id, waiter);
        send(json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}));
        async { result.await.unwrap_or_default() }
    }

    pub fn notify(&self, method: &str, params: Value) {
        send(json!({"jsonrpc": "2.0", "method": method, "params": params}));
    }

    pub fn respond(&self, id: Value, outcome: Result<Value, Error>) {
        send(match outcome {
            Ok(result) => json!({"jsonrpc": "2.0", "id": id, "result": result}),
            Err(Error { code, message }) => {
                json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}})
            }
        });
    }
}

fn send(message: Value) {
    // A write fails when the peer is gone, and then the end of stdin stops the agent.
    let _ = std::io::stdout().write_all(format!("{message}\n").as_bytes());
}
