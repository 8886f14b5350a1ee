//! Tools from MCP servers.

mod http;
mod offer;
mod servers;
mod tap;

use std::{
    cell::{OnceCell, RefCell},
    convert::identity,
    sync::atomic::Ordering,
    time::Duration,
};

use anyhow::Result;
use futures::future::join_all;
use rmcp::{
    RoleClient, ServiceError,
    model::{
        CallToolRequestParams, CallToolResult, ClientJsonRpcMessage, ServerJsonRpcMessage,
        ToolAnnotations,
    },
    service::Peer,
};
use serde_json::{Value, json};
use tokio::time::timeout;

pub use self::offer::{MAX_NAME, cleaned, fit_schema};
use self::servers::Connection;
pub use self::servers::{Launcher, Listed, Server, Servers, list_tools};
use super::content;
use super::model::{Call, Message, Offer, ToolResult};
use super::safeguards::Work;

pub const NO_OUTPUT: &str = "[no output]";
const ONLY_ATTACHMENTS: &str = "[see the attachment]";
pub const SERVER_GONE: &str = "The tool failed: its server is gone. The call may have run.";

#[derive(Clone, Copy)]
pub struct Rules {
    /// A session has the servers that it was given, as they were given.
    pub servers_of_session: fn(Vec<Server>) -> Vec<Server>,
    /// How long a server may take to start, given how long a tool may.
    pub start_timeout: fn(Duration) -> Duration,
    /// A server that does not start is logged and left out.
    pub on_failed_start: fn(anyhow::Error) -> Result<()>,
    /// Whether a server's stderr goes where it is read.
    pub drains_stderr: bool,
    /// Whether a server may choose this revision of MCP.
    pub accepts_revision: fn(&str) -> bool,
    /// Whether an HTTP session that the server has ended is opened anew.
    pub renews_session: bool,
    /// Whether an answer over HTTP of this content type is an event stream.
    pub is_event_stream: fn(&str) -> bool,
    /// Each message reaches the server.
    pub outgoing: fn(ClientJsonRpcMessage) -> Option<ClientJsonRpcMessage>,
    /// Each of the server's is taken for what it is.
    pub incoming: fn(ServerJsonRpcMessage) -> Option<ServerJsonRpcMessage>,
    /// Every page, from a server that has tools.
    pub list_tools: fn(Peer<RoleClient>) -> Work<'static, Result<Listed>>,
    /// What a server has once its list has changed.
    pub after_change: fn(old: Listed, new: Listed) -> Listed,
    /// A name that every API takes, and that no other tool gets.
    pub offered_name: fn(server: &str, tool: &str) -> String,
    /// The name by which the server is asked for a tool is its own.
    pub called_name: fn(listed: &str) -> String,
    /// A schema that every API takes.
    pub offered_schema: fn(Value) -> Value,
    /// A tool goes by its own hints, whatever the tools of all servers say.
    pub hints: fn(&rmcp::model::Tool, all: &[&rmcp::model::Tool]) -> ToolAnnotations,
    /// The blocks of a result that the model gets.
    pub blocks: fn(&CallToolResult) -> Vec<Value>,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            servers_of_session: identity,
            start_timeout: |of_tool| of_tool.max(Duration::from_secs(5)),
            on_failed_start: |error| {
                eprintln!("{error:#}");
                Ok(())
            },
            drains_stderr: true,
            accepts_revision: |_| true,
            renews_session: true,
            is_event_stream: |content_type| content_type.starts_with("text/event-stream"),
            outgoing: Some,
            incoming: Some,
            list_tools: |server| Box::pin(list_tools(server)),
            after_change: |_, new| new,
            offered_name: offer::name,
            called_name: str::to_owned,
            offered_schema: fit_schema,
            hints: |tool, _| tool.annotations.clone().unwrap_or_default(),
            blocks,
        }
    }
}

/// Structured content stands in for a text that is missing.
pub fn blocks(result: &CallToolResult) -> Vec<Value> {
    let mut blocks: Vec<Value> = result.content.iter().map(|block| json!(block)).collect();
    if let Some(structured) = &result.structured_content
        && blocks.iter().all(|block| block["type"] != "text")
    {
        blocks.insert(0, json!({"type": "text", "text": structured.to_string()}));
    }
    blocks
}

/// Running servers and their tools. Dropping it stops them in the background.
pub struct Toolbox {
    pub tools: Tools,
    connections: RefCell<Vec<Connection>>,
    rules: Rules,
    patience: Duration,
}

/// A list of tools, and those that have replaced it. A call that is under way may still hold an old one.
pub struct Tools {
    list: Vec<Tool>,
    newer: OnceCell<Box<Tools>>,
}

impl Tools {
    fn of(connections: &[Connection], rules: &Rules) -> Self {
        let all: Vec<_> = connections.iter().flat_map(|connection| &connection.listed).collect();
        let mut list: Vec<Tool> = Vec::new();
        for connection in connections {
            for listed in &connection.listed {
                let tool = Tool::new(connection, listed, (rules.hints)(listed, &all), rules);
                // The APIs refuse two tools of one name.
                if list.iter().all(|other| other.offer.name != tool.offer.name) {
                    list.push(tool);
                }
            }
        }
        Self { list, newer: OnceCell::new() }
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Tool> {
        self.newest().list.iter()
    }

    fn newest(&self) -> &Self {
        let mut tools = self;
        while let Some(newer) = tools.newer.get() {
            tools = newer;
        }
        tools
    }
}

impl Toolbox {
    pub fn find(&self, call: &Call) -> Option<&Tool> {
        self.tools.iter().find(|tool| tool.offer.name == call.name)
    }

    /// Asks anew each server that has said that its list has changed.
    pub async fn refresh(&self) {
        let mut changed = Vec::new();
        for (index, connection) in self.connections.borrow().iter().enumerate() {
            let changes = connection.changes.load(Ordering::Relaxed);
            if changes > connection.changes_read {
                changed.push((index, changes, connection.service.peer().clone()));
            }
        }
        for (index, changes, server) in changed {
            let listed = timeout(self.patience, (self.rules.list_tools)(server)).await;
            let mut connections = self.connections.borrow_mut();
            let Some(connection) = connections.get_mut(index) else { return };
            connection.changes_read = changes;
            if let Ok(Ok(new)) = listed {
                let old = std::mem::take(&mut connection.listed);
                connection.listed = (self.rules.after_change)(old, new);
                let newer = Box::new(Tools::of(&connections, &self.rules));
                self.tools.newest().newer.get_or_init(|| newer);
            }
        }
    }

    pub async fn close(&self) {
        let connections = self.connections.take().into_iter();
        join_all(connections.map(|connection| connection.service.cancel())).await;
    }
}

pub struct Tool {
    /// The server's own name for the tool. The model knows it as `<server>__<name>`.
    pub name: String,
    pub offer: Offer,
    pub read_only: bool,
    pub destructive: bool,
    /// Strangers may have written what it returns.
    pub untrusted: bool,
    server: Peer<RoleClient>,
    blocks: fn(&CallToolResult) -> Vec<Value>,
}

impl Tool {
    fn new(
        connection: &Connection,
        tool: &rmcp::model::Tool,
        hints: ToolAnnotations,
        rules: &Rules,
    ) -> Self {
        // Where a hint is missing, MCP assumes the worst.
        let read_only = hints.read_only_hint.unwrap_or(false);
        Self {
            offer: Offer {
                name: (rules.offered_name)(&connection.name, &tool.name),
                description: tool.description.as_deref().unwrap_or_default().into(),
                input_schema: (rules.offered_schema)(Value::Object((*tool.input_schema).clone())),
            },
            name: (rules.called_name)(&tool.name),
            read_only,
            destructive: hints.destructive_hint.unwrap_or(!read_only),
            untrusted: hints.open_world_hint.unwrap_or(true),
            server: connection.service.peer().clone(),
            blocks: rules.blocks,
        }
    }

    /// If this is dropped, by the deadline or by a cancel, rmcp sends the server `notifications/cancelled`.
    pub async fn run(&self, call: &Call, patience: Duration) -> ToolResult {
        let params =
            CallToolRequestParams::new(self.name.clone()).with_arguments(call.input.clone());
        let result = timeout(patience, self.server.call_tool(params))
            .await
            .map_err(|_| "The tool did not answer in time. It may have run.")?
            .map_err(|error| match error {
                ServiceError::TransportClosed => SERVER_GONE.into(),
                other => format!("The tool failed: {other}"),
            })?;
        let blocks = serde_json::from_value((self.blocks)(&result).into())
            .map_err(|error| format!("The tool ran, but its result cannot be read: {error}"))?;
        let Message { text, attachments } = content::read(blocks, identity);
        call.attachments.replace(attachments);
        let text = Some(text).filter(|text| !text.trim().is_empty()).unwrap_or_else(|| {
            if call.attachments.borrow().is_empty() { NO_OUTPUT } else { ONLY_ATTACHMENTS }.into()
        });
        if result.is_error == Some(true) { Err(text) } else { Ok(text) }
    }
}
