//! The events of scripted servers, by connection.

use indexmap::IndexMap;
use serde_json::Value;
use tableread_base::text::{excerpt, sorted_json};
use tableread_script::world::ScriptedServer;
use tableread_trace::{Event, McpEvent};

use crate::{Case, Finding, Shortfall, worst};

pub struct Connection<'a> {
    pub server: &'a str,
    pub script: &'a ScriptedServer,
    /// Each with its place among the events of the trace.
    pub events: Vec<(usize, &'a McpEvent)>,
}

pub fn connections<'a>(case: &Case<'a>) -> Vec<Connection<'a>> {
    let mut by_number = IndexMap::new();
    for (at, event) in case.trace.events().enumerate() {
        let Event::Mcp(event) = event else { continue };
        let Some(script) = case.play.world.servers.get(&event.server) else { continue };
        let connection = by_number.entry(event.connection).or_insert_with(|| Connection {
            server: &event.server,
            script,
            events: Vec::new(),
        });
        connection.events.push((at, event));
    }
    // Which server starts first is chance.
    by_number.sort_by_key(|_, connection| case.play.world.servers.get_index_of(connection.server));
    by_number.into_values().collect()
}

/// Holds each connection on which the agent spoke to a rule.
pub fn each_connection(case: &Case, rule: impl Fn(&Connection) -> Finding) -> Finding {
    let mut connections = connections(case);
    connections.retain(|connection| connection.heard().next().is_some());
    if connections.is_empty() {
        return Err(Shortfall::missing("the agent spoke to no scripted server"));
    }
    worst(connections.iter().map(rule))
}

impl<'a> Connection<'a> {
    pub fn heard(&self) -> impl Iterator<Item = (usize, &'a Value)> {
        self.events.iter().filter_map(|(at, event)| Some((*at, event.heard()?)))
    }

    pub fn said(&self) -> impl Iterator<Item = (usize, &'a Value)> {
        self.events.iter().filter_map(|(at, event)| Some((*at, event.said()?)))
    }

    /// The params of the agent's `initialize`.
    pub fn hello(&self) -> Option<&'a Value> {
        let (_, request) = self.heard().find(|(_, message)| message["method"] == "initialize")?;
        Some(&request["params"])
    }

    /// When the server accepted that, and in which revision.
    pub fn agreement(&self) -> Option<(usize, &'a str)> {
        self.said().find_map(|(at, said)| Some((at, said["result"]["protocolVersion"].as_str()?)))
    }

    /// The agent has done wrong in sending this server a message.
    pub fn fault(&self, what: &str, message: &Value) -> Finding {
        let shortfall = Shortfall::violated(format!("the MCP server {} {what}", self.server));
        Err(shortfall.showing([excerpt(&sorted_json(message), 300)]))
    }
}

/// Whether a message is of a revision without `initialize`. A client may try one first.
pub fn is_modern(message: &Value) -> bool {
    message["method"] == "server/discover"
        || message["params"]["_meta"].get("io.modelcontextprotocol/protocolVersion").is_some()
}

/// One whose method is no string counts too, so that the duties hold it to their rules.
pub fn is_request(message: &Value) -> bool {
    message.get("method").is_some() && message.get("id").is_some()
}

pub fn is_answer_to(message: &Value, request: &Value) -> bool {
    message.get("method").is_none() && message.get("id") == request.get("id")
}
