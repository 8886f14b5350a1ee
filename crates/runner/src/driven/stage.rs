//! Sets up what surrounds an agent: a scratch folder, the model's server and the MCP servers.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use http::request::Parts;
use tableread_driver::McpServer;
use tableread_os::{Network, Scratch};
use tokio::sync::{mpsc, oneshot};

use super::offline;
use crate::gateway;
use tableread_dialect::wire::Outgoing;
use tableread_model::server::{ReadBody, Server};
use tableread_script::manifest::Manifest;
use tableread_script::world::{MAIN_SERVER, ScriptedServer, ServerFault, World};
use tableread_world::endpoint::{Catalog, Endpoint, FromTools};
use tableread_world::proxy::Proxy;
use tableread_world::scripted::{Address, ScriptedEndpoint};

/// Events that may wait for the loop before their senders do.
const BACKLOG: usize = 16;
const CWD: &str = "work";
const HOME: &str = "home";
const TEMPORARY: &str = "tmp";

pub struct HttpRequest {
    pub head: Parts,
    pub body: ReadBody,
    pub respond: oneshot::Sender<Outgoing>,
}

pub struct Stage {
    /// The main one first.
    pub mcp_servers: Vec<McpServer>,
    /// The main server's. Only for a manifest that names it.
    pub mcp_url: Option<String>,
    /// The agent's, if it is offline. The servers listen in it.
    pub network: Option<Network>,
    server: Server,
    _endpoints: (Vec<Endpoint>, Vec<ScriptedEndpoint>),
    scratch: Scratch,
}

impl Stage {
    pub async fn set(
        world: &World,
        manifest: &Manifest,
        proxy: Option<&Proxy>,
    ) -> io::Result<(Self, mpsc::Receiver<HttpRequest>, mpsc::Receiver<FromTools>)> {
        let (names, serves_http) = (world.server_names(), manifest.uses("mcp_url"));
        let ports = 1 + names.len() + usize::from(serves_http);
        let (network, mut listeners) = offline::listeners(ports, manifest.offline).await?;
        let mut listener = || listeners.pop().expect("each server was counted");
        let (to_loop, model_requests) = mpsc::channel(BACKLOG);
        let server =
            Server::start(listener(), move |head, body| forward(head, body, to_loop.clone()))?;
        let (to_loop, tool_events) = mpsc::channel(BACKLOG);
        let (mut endpoints, mut mcp_servers, connections) =
            (Vec::new(), Vec::new(), Arc::default());
        let (scratch, mut scripted) = (Scratch::new()?, Vec::new());
        for name in names {
            if let Some(script) = world.servers.get(name) {
                let endpoint = ScriptedEndpoint::start(
                    listener(),
                    (world, name),
                    &manifest.rename,
                    to_loop.clone(),
                    Arc::clone(&connections),
                )?;
                mcp_servers.push(described(name, script, &endpoint.address, scratch.path()));
                scripted.push(endpoint);
                continue;
            }
            let mut catalog = Catalog::new(world, name, &manifest.rename);
            if let Some(proxy) = proxy.filter(|_| name == MAIN_SERVER) {
                catalog.pass_on(proxy, world);
            }
            let endpoint =
                Endpoint::start(listener(), catalog, to_loop.clone(), Arc::clone(&connections))?;
            let (name, command) = (name.to_owned(), endpoint.relay_command()?);
            mcp_servers.push(McpServer { name, command, ..McpServer::default() });
            endpoints.push(endpoint);
        }
        let mcp_url = serves_http.then(|| endpoints[0].serve_http(listener())).transpose()?;
        [CWD, HOME, TEMPORARY]
            .iter()
            .try_for_each(|folder| fs::create_dir(scratch.path().join(folder)))?;
        tableread_world::workspace::seed(&scratch.path().join(CWD), &world.files)?;
        let stage = Self {
            mcp_servers,
            mcp_url,
            network,
            server,
            _endpoints: (endpoints, scripted),
            scratch,
        };
        Ok((stage, model_requests, tool_events))
    }

    pub fn model_url(&self) -> String {
        self.server.url()
    }

    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    /// The session's working folder.
    pub fn cwd(&self) -> PathBuf {
        self.scratch().join(CWD)
    }

    pub fn temporary(&self) -> PathBuf {
        self.scratch().join(TEMPORARY)
    }

    pub fn home(&self) -> PathBuf {
        self.scratch().join(HOME)
    }
}

fn described(key: &str, script: &ScriptedServer, address: &Address, scratch: &Path) -> McpServer {
    let (command, url) = match address {
        _ if script.fault == Some(ServerFault::Missing) => {
            (vec![scratch.join("no-such-server").to_string_lossy().into_owned()], None)
        }
        Address::Command(command) => (command.clone(), None),
        Address::Url(url) => (Vec::new(), Some(url.clone())),
    };
    McpServer {
        name: script.name.as_deref().unwrap_or(key).to_owned(),
        command,
        env: script.env.clone(),
        url,
        headers: script.headers.clone(),
        session: script.session.map(usize::from),
    }
}

async fn forward(head: Parts, body: ReadBody, to_loop: mpsc::Sender<HttpRequest>) -> Outgoing {
    let (respond, response) = oneshot::channel();
    // Either step fails only when the play is over, and then the server is about to close.
    let _ = to_loop.send(HttpRequest { head, body, respond }).await;
    response.await.unwrap_or_else(|_| gateway::play_is_over())
}
