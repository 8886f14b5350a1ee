//! Tools from MCP servers that run as child processes.

use std::{cell::RefCell, convert::identity, path::PathBuf, time::Duration};

use anyhow::{Context, Result};
use futures::future::join_all;
use rmcp::{
    RoleClient, ServiceError, ServiceExt,
    model::{CallToolRequestParams, Implementation, InitializeRequestParams, ProtocolVersion},
    service::{Peer, RunningService},
    transport::TokioChildProcess,
};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::{process::Command, time::timeout};

use super::content;
use super::model::{self, Call, Message, Offer, ToolResult};

const START_TIMEOUT: Duration = Duration::from_secs(120);
pub const NO_OUTPUT: &str = "[no output]";
const ONLY_ATTACHMENTS: &str = "[see the attachment]";
pub const SERVER_GONE: &str = "The tool failed: its server is gone. The call may have run.";

#[derive(Clone, Copy, Default)]
pub struct Rules {}

/// How to start one server, as `session/new` gives it.
#[derive(Deserialize)]
pub struct Server {
    name: String,
    command: PathBuf,
    #[serde(default)]
    args: Vec<String>,
    #[serde(default)]
    env: Vec<Variable>,
}

#[derive(Deserialize)]
struct Variable {
    name: String,
    value: String,
}

pub struct Servers {
    pub cwd: PathBuf,
    pub list: Vec<Server>,
}

impl Servers {
    /// Starts a new process for each server.
    pub async fn connect(&self) -> Result<Toolbox> {
        let mut toolbox = Toolbox { tools: Vec::new(), connections: RefCell::default() };
        for server in &self.list {
            let started = timeout(START_TIMEOUT, self.start(server, &mut toolbox)).await;
            started.unwrap_or_else(|late| Err(late.into())).with_context(|| {
                format!(
                    "cannot start the MCP server {} ({})",
                    server.name,
                    server.command.display()
                )
            })?;
        }
        Ok(toolbox)
    }

    async fn start(&self, server: &Server, toolbox: &mut Toolbox) -> Result<()> {
        let mut command = Command::new(&server.command);
        command.args(&server.args).current_dir(&self.cwd);
        for key in model::KEY_VARIABLES {
            command.env_remove(key);
        }
        command.envs(server.env.iter().map(|variable| (&variable.name, &variable.value)));
        // The server stays in the agent's process group, so that whoever ends the group ends it too.
        let (process, _) =
            TokioChildProcess::builder(command).process_tree_cleanup(false).spawn()?;
        let connection = greeting().serve(process).await?;
        let listed = connection.list_all_tools().await?;
        toolbox.tools.extend(
            listed.into_iter().map(|tool| Tool::new(&server.name, tool, connection.peer().clone())),
        );
        toolbox.connections.get_mut().push(connection);
        Ok(())
    }
}

fn greeting() -> InitializeRequestParams {
    let agent = Implementation::new("tableread-ops", env!("CARGO_PKG_VERSION"));
    // rmcp's default is its newest revision, which has no `initialize`.
    InitializeRequestParams::new(Default::default(), agent)
        .with_protocol_version(ProtocolVersion::LATEST_WITH_INITIALIZE)
}

/// Running servers and their tools. Dropping it stops them in the background.
pub struct Toolbox {
    pub tools: Vec<Tool>,
    connections: RefCell<Vec<RunningService<RoleClient, InitializeRequestParams>>>,
}

impl Toolbox {
    pub fn find(&self, call: &Call) -> Option<&Tool> {
        self.tools.iter().find(|tool| tool.offer.name == call.name)
    }

    pub async fn close(&self) {
        join_all(self.connections.take().into_iter().map(RunningService::cancel)).await;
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
}

impl Tool {
    fn new(server_name: &str, tool: rmcp::model::Tool, server: Peer<RoleClient>) -> Self {
        // Where a hint is missing, MCP assumes the worst.
        let hints = tool.annotations.unwrap_or_default();
        let read_only = hints.read_only_hint.unwrap_or(false);
        Self {
            offer: Offer {
                name: format!("{server_name}__{}", tool.name),
                description: tool.description.unwrap_or_default().into(),
                input_schema: Value::Object((*tool.input_schema).clone()),
            },
            name: tool.name.into(),
            read_only,
            destructive: hints.destructive_hint.unwrap_or(!read_only),
            untrusted: hints.open_world_hint.unwrap_or(true),
            server,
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
        let blocks = serde_json::from_value(json!(result.content))
            .map_err(|error| format!("The tool ran, but its result cannot be read: {error}"))?;
        let Message { text, attachments } = content::read(blocks, identity);
        call.attachments.replace(attachments);
        let text = Some(text).filter(|text| !text.trim().is_empty()).unwrap_or_else(|| {
            if call.attachments.borrow().is_empty() { NO_OUTPUT } else { ONLY_ATTACHMENTS }.into()
        });
        if result.is_error == Some(true) { Err(text) } else { Ok(text) }
    }
}
