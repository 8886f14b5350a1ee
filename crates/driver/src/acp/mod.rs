//! The client's side of the Agent Client Protocol, version 1.

mod incoming;
mod permission;
mod server;
#[cfg(test)]
mod tests;
mod wire;

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde_json::{Value, json};
use tableread_script::attachment::Attachment;
use tableread_script::user::Answer;

pub use self::incoming::FromAgent;
pub use self::permission::PermissionRequest;
pub use self::server::McpServer;
pub use self::wire::RequestId;
use super::client_tools::ClientOutcome;
use super::pipes::{BACKLOG_LIMIT, Input, Line, Lines};
use super::process::{Launch, Life, Process};

/// What the path of a URI must escape.
const IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
const PROTOCOL_VERSION: u64 = 1;
pub(super) const METHOD_NOT_FOUND: i32 = -32601;
pub(super) const INVALID_PARAMS: i32 = -32602;
const INTERNAL_ERROR: i32 = -32603;

/// A request that the client makes.
#[derive(Clone, Copy)]
enum Asked {
    Initialize,
    Authenticate,
    NewSession,
    Prompt,
    Unknown,
}

impl Asked {
    fn method(self) -> &'static str {
        match self {
            Self::Initialize => "initialize",
            Self::Authenticate => "authenticate",
            Self::NewSession => "session/new",
            Self::Prompt => "session/prompt",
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
    unanswered: HashMap<u64, Asked>,
    /// The agent's ids. Callers name a session by its place here.
    sessions: Vec<String>,
    offers_client_tools: bool,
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
            sessions: Vec::new(),
            offers_client_tools: false,
            messages: Vec::new(),
        })
    }

    pub fn offer_client_tools(&mut self) {
        self.offers_client_tools = true;
    }

    pub fn initialize(&mut self) {
        let offers = self.offers_client_tools;
        let params = json!({
            "protocolVersion": PROTOCOL_VERSION,
            "clientCapabilities": {"fs": {"readTextFile": offers, "writeTextFile": offers}, "terminal": offers},
            "clientInfo": {"name": "tableread", "version": env!("CARGO_PKG_VERSION")},
        });
        self.ask(Asked::Initialize, params);
    }

    pub fn authenticate(&mut self, method: &str) {
        self.ask(Asked::Authenticate, json!({"methodId": method}));
    }

    pub fn new_session(&mut self, cwd: &Path, servers: &[McpServer]) {
        let described = servers.iter().map(McpServer::described);
        self.ask(
            Asked::NewSession,
            json!({"cwd": cwd.to_string_lossy(), "mcpServers": Value::from_iter(described)}),
        );
    }

    /// Sessions count from 0, in the order in which this process opened them.
    pub fn prompt(
        &mut self,
        session: usize,
        text: &str,
        links: &[PathBuf],
        attachments: &[Attachment],
    ) {
        let mut prompt = vec![json!({"type": "text", "text": text})];
        for path in links {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let uri =
                format!("file://{}", percent_encode(path.as_os_str().as_encoded_bytes(), IN_PATH));
            prompt.push(json!({"type": "resource_link", "name": name, "uri": uri}));
        }
        prompt.extend(attachments.iter().map(Attachment::block));
        self.ask(Asked::Prompt, json!({"sessionId": self.sessions.get(session), "prompt": prompt}));
    }

    pub fn cancel(&mut self, session: usize) {
        let params = json!({"sessionId": self.sessions.get(session)});
        self.send(
            json!({"jsonrpc": "2.0", "method": "session/cancel", "params": params}).to_string(),
        );
    }

    pub fn probe(&mut self) {
        self.send(
            json!({"jsonrpc": "2.0", "method": "_tableread/no_such_notification", "params": {}})
                .to_string(),
        );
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

    fn ask(&mut self, asked: Asked, params: Value) {
        let id = self.next_id;
        self.next_id += 1;
        self.unanswered.insert(id, asked);
        self.send(
            json!({"jsonrpc": "2.0", "id": id, "method": asked.method(), "params": params})
                .to_string(),
        );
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
