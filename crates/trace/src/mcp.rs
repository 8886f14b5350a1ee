//! What passes between the agent and an MCP server, besides calls.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct McpEvent {
    pub server: String,
}

impl fmt::Display for McpEvent {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "MCP server {}", self.server)
    }
}
