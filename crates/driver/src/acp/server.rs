//! The MCP servers that a session is given.

use serde_json::{Value, json};

/// An MCP server on stdio.
#[derive(Debug, Clone)]
pub struct McpServer {
    pub name: String,
    pub command: Vec<String>,
}

impl McpServer {
    /// As an entry of `mcpServers`.
    pub(super) fn described(&self) -> Value {
        json!({"name": self.name, "command": self.command[0], "args": self.command[1..], "env": []})
    }
}
