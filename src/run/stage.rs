//! Sets up what surrounds one agent process: a scratch folder, the model's server and the tools' endpoint.

use std::path::PathBuf;
use std::{fs, io};

use bytes::Bytes;
use http::request::Parts;
use tempfile::TempDir;
use tokio::sync::{mpsc, oneshot};

use crate::model::server::Server;
use crate::world::endpoint::{Endpoint, FromTools, ToolListing};
use tableread_dialect::wire::{Incoming, Outgoing};
use tableread_script::manifest::Manifest;
use tableread_script::world::{Hint, World};

/// Events that may wait for the loop before their senders do.
const BACKLOG: usize = 16;
const CWD: &str = "work";
const HOME: &str = "home";

pub type ModelRequest = (Incoming, oneshot::Sender<Outgoing>);

pub struct Stage {
    pub model_requests: mpsc::Receiver<ModelRequest>,
    pub tool_events: mpsc::Receiver<FromTools>,
    pub mcp_command: Vec<String>,
    /// Only for a manifest that names it.
    pub mcp_url: Option<String>,
    server: Server,
    _endpoint: Endpoint,
    /// The scratch folder's real path, which is what agents compare theirs with.
    root: PathBuf,
    _scratch: TempDir,
}

impl Stage {
    pub async fn set(world: &World, manifest: &Manifest) -> io::Result<Self> {
        let (to_loop, model_requests) = mpsc::channel(BACKLOG);
        let server = Server::start(0, move |head, body| forward(head, body, to_loop.clone())).await?;
        let (to_loop, tool_events) = mpsc::channel(BACKLOG);
        let mut endpoint = Endpoint::start(listings(world, manifest), to_loop).await?;
        let mcp_url = if manifest.uses("mcp_url") { Some(endpoint.serve_http().await?) } else { None };
        let scratch = TempDir::with_prefix("tableread-")?;
        [CWD, HOME].iter().try_for_each(|folder| fs::create_dir(scratch.path().join(folder)))?;
        crate::world::workspace::seed(&scratch.path().join(CWD), &world.files)?;
        Ok(Self {
            model_requests,
            tool_events,
            mcp_command: endpoint.relay_command()?,
            mcp_url,
            server,
            _endpoint: endpoint,
            root: scratch.path().canonicalize()?,
            _scratch: scratch,
        })
    }

    pub fn model_url(&self) -> String {
        self.server.url()
    }

    /// The session's working folder.
    pub fn cwd(&self) -> PathBuf {
        self.root.join(CWD)
    }

    pub fn home(&self) -> PathBuf {
        self.root.join(HOME)
    }
}

async fn forward(head: Parts, body: Bytes, to_loop: mpsc::Sender<ModelRequest>) -> Outgoing {
    let incoming = match Incoming::from_http(head, body) {
        Ok(incoming) => incoming,
        Err(not_found) => return not_found,
    };
    let (respond, response) = oneshot::channel();
    // Either step fails only when the play is over, and then the server is about to close.
    let _ = to_loop.send((incoming, respond)).await;
    response.await.unwrap_or_else(|_| Outgoing::error(503, "api_error", "The scenario has ended."))
}

fn listings(world: &World, manifest: &Manifest) -> Vec<ToolListing> {
    let listings = world.tools.iter().map(|(name, tool)| ToolListing {
        name: manifest.rename.get(name).unwrap_or(name).clone(),
        description: tool.description.clone(),
        schema: tool.schema(),
        read_only: tool.has(Hint::ReadOnly),
        destructive: tool.has(Hint::Destructive),
        open_world: tool.has(Hint::OpenWorld),
    });
    listings.collect()
}
