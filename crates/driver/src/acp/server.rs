//! The MCP servers that a session is given.

use std::collections::BTreeMap;

use serde_json::{Value, json};

/// An MCP server on stdio or, if it has a URL, over HTTP.
#[derive(Debug, Clone, Default)]
pub struct McpServer {
    pub name: String,
    pub command: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub url: Option<String>,
    pub headers: BTreeMap<String, String>,
    /// The only session that is given it, counted from 1.
    pub session: Option<usize>,
}

impl McpServer {
    pub(super) fn is_for(&self, session: usize) -> bool {
        self.session.is_none_or(|only| only == session)
    }

    /// As an entry of `mcpServers`.
    pub(super) fn described(&self) -> Value {
        let Self { name, command, env, headers, .. } = self;
        match &self.url {
            Some(url) => {
                json!({"type": "http", "name": name, "url": url, "headers": pairs(headers)})
            }
            None => {
                json!({"name": name, "command": command[0], "args": command[1..], "env": pairs(env)})
            }
        }
    }
}

fn pairs(values: &BTreeMap<String, String>) -> Value {
    values.iter().map(|(name, value)| json!({"name": name, "value": value})).collect()
}
