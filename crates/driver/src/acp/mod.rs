//! The client's side of the Agent Client Protocol, version 1.

mod incoming;
mod permission;
mod prompt;
mod server;
mod sessions;
#[cfg(test)]
mod tests;
mod wire;

use std::collections::HashMap;
use std::io;

use serde_json::{Value, json};
use tableread_script::user::Answer;
use tableread_trace::Errand;

pub use self::incoming::FromAgent;
pub use self::permission::PermissionRequest;
pub use self::prompt::Prompt;
pub use self::server::McpServer;
pub use self::sessions::{Sessions, Surroundings};
pub use self::wire::RequestId;
use super::client_tools::ClientOutcome;
use super::pipes::{BACKLOG_LIMIT, Input, Line, Lines};
use super::process::{Launch, Life, Process};

const PROTOCOL_VERSION: u64 = 1;
pub(super) const METHOD_NOT_FOUND: i32 = -32601;
pub(super) const INVALID_PARAMS: i32 = -32602;
const INTERNAL_ERROR: i32 = -32603;

/// A request that the client makes.
enum Asked {
    Initialize,
    Authenticate,
    NewSession,
    /// With its number among the prompts of this process.
    Prompt(usize),
    Errand(Errand),
    Unknown,
}

impl Asked {
    fn method(&self) -> &'static str {
        match self {
            Self::Initialize => "initialize",
            Self::Authenticate => "authenticate",
            Self::NewSession => "session/new",
            Self::Prompt(_) => "session/prompt",
            Self::Errand(errand) => errand.method(),
            Self::Unknown => "_tableread/no_such_request",
        }
    }
}

/// A running agent. Sending never waits; all that comes back comes through [`AcpAgent::next`].
pub struct AcpAgent {
    pub(crate) process: Process,
    stdin: Option<Input>,
    stdout: Lines,
    reading: bool,
    stdin_overflowed: bool,
    life: Life,
    next_id: u64,
    /// By id, as JSON.
    unanswered: HashMap<String, Asked>,
    prompts: usize,
    pub sessions: Sessions,
    offers_client_tools: bool,
    takes_switches: bool,
    /// The agent's messages: the method, and the params or the result.
    pub messages: Vec<(String, Value)>,
}

impl AcpAgent {
    pub async fn start(launch: &Launch) -> io::Result<Self> {
        let (process, stdin, stdout) = Process::start(launch).await?;
        Ok(Self {
            process,
            stdin: Some(Input::new(stdin)),
            stdout: Lines::new(stdout),
            reading: true,
            stdin_overflowed: false,
            life: Life::Running,
            next_id: 1,
            unanswered: HashMap::new(),
            prompts: 0,
            sessions: Sessions::default(),
            offers_client_tools: false,
            takes_switches: false,
            messages: Vec::new(),
        })
    }

    pub fn offer_client_tools(&mut self) {
        self.offers_client_tools = true;
    }

    /// Advertises config options of the type `boolean`.
    pub fn take_switches(&mut self) {
        self.takes_switches = true;
    }

    pub fn initialize(&mut self) {
        self.ask(Asked::Initialize, self.greeting(PROTOCOL_VERSION));
    }

    fn greeting(&self, version: u64) -> Value {
        let offers = self.offers_client_tools;
        let mut capabilities =
            json!({"fs": {"readTextFile": offers, "writeTextFile": offers}, "terminal": offers});
        if self.takes_switches {
            capabilities["session"] = json!({"configOptions": {"boolean": {}}});
        }
        json!({
            "protocolVersion": version,
            "clientCapabilities": capabilities,
            "clientInfo": {"name": "tableread", "version": env!("CARGO_PKG_VERSION")},
        })
    }

    pub fn authenticate(&mut self, method: &str) {
        self.ask(Asked::Authenticate, json!({"methodId": method}));
    }

    pub fn probe(&mut self) {
        self.notify("_tableread/no_such_notification", json!({}));
        self.ask(Asked::Unknown, json!({}));
    }

    pub fn answer_client_call(&mut self, id: &RequestId, outcome: ClientOutcome) {
        match outcome {
            Ok(result) => self.send(wire::reply(id, "result", &result.to_string())),
            Err((code, message)) => self.reject(id, code, &message),
        }
    }

    /// Picks the first option of that kind. With none, the outcome is `cancelled`.
    pub fn answer_permission(&mut self, request: &PermissionRequest, chosen: Option<Answer>) {
        if chosen == Some(Answer::Error) {
            return self.reject(&request.id, INTERNAL_ERROR, "The request could not be shown.");
        }
        self.send(wire::reply(&request.id, "result", &request.outcome(chosen).to_string()));
    }

    pub fn answer_model(&mut self, id: RequestId, status: u16, body: &[u8]) {
        self.send(wire::reply(
            &id,
            "result",
            &format!(r#"{{"status":{status},"body":{}}}"#, wire::embed(body)),
        ));
    }

    pub fn reject_params(&mut self, id: RequestId, message: &str) {
        self.reject(&id, INVALID_PARAMS, message);
    }

    /// Closes stdin after what is already queued.
    pub fn close_stdin(&mut self) {
        self.stdin = None;
    }

    /// The next thing that the agent does. Cancel-safe; after `Gone` it stays pending.
    pub async fn next(&mut self) -> FromAgent {
        loop {
            // A flood of lines that are passed over must not starve the caller's deadline.
            tokio::task::coop::consume_budget().await;
            if std::mem::take(&mut self.stdin_overflowed) {
                return FromAgent::Broke {
                    what: format!(
                        "the agent left more than {} MiB unread on its stdin",
                        BACKLOG_LIMIT >> 20
                    ),
                    help: "keep reading stdin while requests are in flight.".to_owned(),
                };
            }
            tokio::select! {
                line = self.stdout.next(), if self.reading => {
                    self.reading = matches!(line, Some(Line::Whole(_)));
                    match line.map_or(Ok(None), |line| self.receive(line)) {
                        Ok(Some(event)) => return event,
                        Ok(None) => {}
                        Err(wire::Violation { what, help }) => return FromAgent::Broke { what, help },
                    }
                }
                exit = self.process.tree.exited(), if self.life == Life::Running => {
                    self.stdout.end_after_what_is_written();
                    self.life = Life::Exited(exit);
                }
                else => {
                    if let Life::Exited(exit) = self.life {
                        self.life = Life::Survived;
                        return FromAgent::Exited(exit);
                    }
                    self.life.end_of(&self.process).await;
                    return FromAgent::Gone;
                }
            }
        }
    }

    fn next_number(&mut self) -> u64 {
        self.next_id += 1;
        self.next_id - 1
    }

    fn ask(&mut self, asked: Asked, params: Value) {
        let id = self.next_number();
        self.ask_as(id.into(), asked, params);
    }

    fn ask_as(&mut self, id: Value, asked: Asked, params: Value) {
        let message =
            json!({"jsonrpc": "2.0", "id": id, "method": asked.method(), "params": params});
        self.unanswered.insert(id.to_string(), asked);
        self.send(message.to_string());
    }

    fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    fn reject(&mut self, id: &RequestId, code: i32, message: &str) {
        self.send(wire::reply(id, "error", &json!({"code": code, "message": message}).to_string()));
    }

    fn send(&mut self, message: String) {
        if self.stdin.as_ref().is_some_and(|stdin| !stdin.send(message + "\n")) {
            self.stdin_overflowed = true;
            self.close_stdin();
        }
    }
}
