//! What passes between the agent and a scripted MCP server.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct McpEvent {
    /// Its key in the world.
    pub server: String,
    pub connection: usize,
    pub act: McpAct,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum McpAct {
    /// Its process started.
    Launched {
        /// Those behind the kit's own.
        args: Vec<String>,
        /// Only the variables that the script names, for any server.
        env: BTreeMap<String, String>,
        /// The kit has a `PATH`, and the server has none.
        lacks_path: bool,
    },
    /// A message of the agent's, less a call's arguments. What is not JSON stands as text.
    Heard {
        message: Value,
        /// Over HTTP: MCP's own and those that the script names, in lower case.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        headers: Option<BTreeMap<String, String>>,
    },
    /// A message of the server's, less any result but that of `initialize`.
    Said(Value),
    /// The agent closed the connection.
    Closed,
    /// The server did, or ended its HTTP session.
    HungUp,
}

impl McpEvent {
    pub fn heard(&self) -> Option<&Value> {
        match &self.act {
            McpAct::Heard { message, .. } => Some(message),
            _ => None,
        }
    }

    pub fn said(&self) -> Option<&Value> {
        match &self.act {
            McpAct::Said(message) => Some(message),
            _ => None,
        }
    }
}

impl fmt::Display for McpEvent {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "MCP server {} ", self.server)?;
        match &self.act {
            McpAct::Launched { .. } => write!(f, "starts"),
            McpAct::Heard { message, .. } => write!(f, "reads {}", gist(message)),
            McpAct::Said(message) => write!(f, "sends {}", gist(message)),
            McpAct::Closed => write!(f, "is closed"),
            McpAct::HungUp => write!(f, "hangs up"),
        }
    }
}

fn gist(message: &Value) -> String {
    match (message["method"].as_str(), message.get("id")) {
        (Some(method), Some(id)) => format!("{method} ({id})"),
        (Some(method), None) => method.to_owned(),
        (None, Some(id)) if message.get("error").is_some() => format!("an error ({id})"),
        (None, Some(id)) => format!("a result ({id})"),
        (None, None) => message.to_string(),
    }
}
