//! The sessions of a play, over all its processes, and the client's requests about them.

use std::path::PathBuf;

use serde_json::{Value, json};
use tableread_trace::Errand;

use super::{AcpAgent, Asked, McpServer};

/// It looks like the ids of most agents, so that it is not refused for its form.
const UNKNOWN_ID: &str = "0b5e7e5e-7ab1-4e8d-9c41-5e551035a11d";

/// What each session is given.
#[derive(Debug, Clone, Default)]
pub struct Surroundings {
    pub cwd: PathBuf,
    /// A folder in which no session works.
    pub elsewhere: PathBuf,
    pub servers: Vec<McpServer>,
}

/// The agent's ids. Callers name a session by its number, from 1.
#[derive(Debug, Default)]
pub struct Sessions {
    ids: Vec<String>,
    /// How many of them earlier processes gave.
    inherited: usize,
}

impl Sessions {
    /// For the next process.
    pub fn handed_on(self) -> Self {
        Self { inherited: self.ids.len(), ..self }
    }

    /// False if this process has given the id before. One that stores nothing may count anew.
    pub(super) fn add(&mut self, id: &str) -> bool {
        let is_new = !self.ids[self.inherited..].iter().any(|known| known == id);
        self.ids.push(id.to_owned());
        is_new
    }

    pub(super) fn id(&self, session: usize) -> Option<&String> {
        self.ids.get(session.checked_sub(1)?)
    }

    /// 0 if it is none of them.
    pub(super) fn number(&self, id: Option<&str>) -> usize {
        self.ids.iter().rposition(|known| Some(known.as_str()) == id).map_or(0, |index| index + 1)
    }
}

impl Surroundings {
    fn params(&self, session: usize) -> Value {
        let servers = self.servers.iter().filter(|server| server.is_for(session));
        let servers = Value::from_iter(servers.map(McpServer::described));
        json!({"cwd": self.cwd.to_string_lossy(), "mcpServers": servers})
    }

    fn params_of(&self, session: usize, id: impl Into<Value>) -> Value {
        let mut params = self.params(session);
        params["sessionId"] = id.into();
        params
    }
}

impl AcpAgent {
    pub fn new_session(&mut self, surroundings: &Surroundings) {
        self.ask(Asked::NewSession, surroundings.params(self.sessions.ids.len() + 1));
    }

    pub fn run_errand(&mut self, errand: Errand, surroundings: &Surroundings) {
        let id = |session: &usize| self.sessions.id(*session).cloned();
        let params = match &errand {
            Errand::Open => return self.new_session(surroundings),
            Errand::Greet(version) => self.greeting((*version).into()),
            Errand::Load(session) | Errand::Resume(session) => {
                surroundings.params_of(*session, id(session))
            }
            Errand::LoadUnknown => surroundings.params_of(0, UNKNOWN_ID),
            Errand::Close(session) | Errand::Delete(session) => json!({"sessionId": id(session)}),
            Errand::List { is_elsewhere, cursor } => {
                let folder =
                    if *is_elsewhere { &surroundings.elsewhere } else { &surroundings.cwd };
                let mut params = json!({"cwd": folder.to_string_lossy()});
                if let Some(cursor) = cursor {
                    params["cursor"] = cursor.as_str().into();
                }
                params
            }
            Errand::SetMode { session, mode } => json!({"sessionId": id(session), "modeId": mode}),
            Errand::SetOption { session, option, value } => {
                json!({"sessionId": id(session), "configId": option, "value": value})
            }
            Errand::PromptUnknown => {
                self.notify("session/cancel", json!({"sessionId": UNKNOWN_ID}));
                json!({"sessionId": UNKNOWN_ID, "prompt": [{"type": "text", "text": "Who is there?"}]})
            }
        };
        self.ask(Asked::Errand(errand), params);
    }

    pub fn cancel(&mut self, session: usize) {
        self.notify("session/cancel", json!({"sessionId": self.sessions.id(session)}));
    }
}
