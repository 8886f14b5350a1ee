//! Starts the servers of a session, or reaches them.

use std::{
    cell::RefCell,
    path::PathBuf,
    process::Stdio,
    sync::{Arc, atomic::AtomicUsize},
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use futures::future::join_all;
use rmcp::{
    RoleClient, ServiceExt,
    model::{Implementation, InitializeRequestParams, ProtocolVersion},
    service::{Peer, RunningService},
    transport::{TokioChildProcess, Transport},
};
use serde::Deserialize;
use tokio::{
    process::{ChildStderr, Command},
    time::timeout,
};

use super::{super::model, Rules, Toolbox, Tools, http::Http, tap::Tap};

pub type Listed = Vec<rmcp::model::Tool>;

/// One server as `session/new` gives it: with a command, or with a URL.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Server {
    pub name: String,
    command: PathBuf,
    pub args: Vec<String>,
    pub env: Vec<Pair>,
    url: Option<String>,
    pub headers: Vec<Pair>,
}

#[derive(Clone, Deserialize)]
pub struct Pair {
    pub name: String,
    pub value: String,
}

pub struct Servers {
    pub cwd: PathBuf,
    pub list: Vec<Server>,
}

pub struct Launcher {
    pub cwd: PathBuf,
    list: Vec<Server>,
    rules: Rules,
    patience: Duration,
}

pub struct Connection {
    pub name: String,
    pub service: RunningService<RoleClient, InitializeRequestParams>,
    pub listed: Listed,
    /// How often that list has changed, and how often it had when it was last read.
    pub changes: Arc<AtomicUsize>,
    pub changes_read: usize,
    _stderr: Option<ChildStderr>,
}

impl Launcher {
    pub fn new(Servers { cwd, list }: Servers, rules: Rules, tool_timeout: Duration) -> Self {
        let (list, patience) =
            ((rules.servers_of_session)(list), (rules.start_timeout)(tool_timeout));
        Self { cwd, list, rules, patience }
    }

    /// Opens a new connection to each server, all at once, so that a slow one holds up no other.
    pub async fn connect(&self) -> Result<Toolbox> {
        let start = async |server: &Server| {
            let started = timeout(self.patience, self.start(server)).await;
            started
                .unwrap_or_else(|late| Err(late.into()))
                .with_context(|| format!("cannot use the MCP server {}", server.name))
        };
        let mut connections = Vec::new();
        for started in join_all(self.list.iter().map(start)).await {
            match started {
                Ok(connection) => connections.push(connection),
                Err(error) => (self.rules.on_failed_start)(error)?,
            }
        }
        Ok(Toolbox {
            tools: Tools::of(&connections, &self.rules),
            connections: RefCell::new(connections),
            rules: self.rules,
            patience: self.patience,
        })
    }

    async fn start(&self, server: &Server) -> Result<Connection> {
        if let Some(url) = &server.url {
            return self.greet(server, Http::new(url, &server.headers, self.rules)?, None).await;
        }
        let mut command = Command::new(&server.command);
        command.args(&server.args).current_dir(&self.cwd);
        for key in model::KEY_VARIABLES {
            command.env_remove(key);
        }
        command.envs(server.env.iter().map(|variable| (&variable.name, &variable.value)));
        let stderr = if self.rules.drains_stderr { Stdio::inherit() } else { Stdio::piped() };
        // The server stays in the agent's process group, so that whoever ends the group ends it too.
        let (process, stderr) = TokioChildProcess::builder(command)
            .stderr(stderr)
            .process_tree_cleanup(false)
            .spawn()?;
        self.greet(server, process, stderr).await
    }

    async fn greet(
        &self,
        server: &Server,
        transport: impl Transport<RoleClient> + 'static,
        stderr: Option<ChildStderr>,
    ) -> Result<Connection> {
        let changes = Arc::<AtomicUsize>::default();
        let tap = Tap { transport, rules: self.rules, changes: changes.clone() };
        let service = greeting().serve(tap).await?;
        let revision =
            service.peer_info().context("it did not greet")?.protocol_version.to_string();
        ensure!((self.rules.accepts_revision)(&revision), "it speaks MCP {revision}");
        let listed = (self.rules.list_tools)(service.peer().clone()).await?;
        Ok(Connection {
            name: server.name.clone(),
            service,
            listed,
            changes,
            changes_read: 0,
            _stderr: stderr,
        })
    }
}

fn greeting() -> InitializeRequestParams {
    let agent = Implementation::new("tableread-ops", env!("CARGO_PKG_VERSION"));
    // rmcp's default is its newest revision, which has no `initialize`.
    InitializeRequestParams::new(Default::default(), agent)
        .with_protocol_version(ProtocolVersion::LATEST_WITH_INITIALIZE)
}

pub async fn list_tools(server: Peer<RoleClient>) -> Result<Listed> {
    if server.peer_info().is_some_and(|info| info.capabilities.tools.is_none()) {
        return Ok(Vec::new());
    }
    Ok(server.list_all_tools().await?)
}
