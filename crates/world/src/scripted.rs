//! An MCP server that behaves as the script says, and tells the run of each message.
//!
//! It writes JSON-RPC itself, since an SDK would mend what the script breaks, and hide what the agent does.

mod http;
mod listing;
mod session;
mod stdio;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex};

use serde_json::Value;
use tableread_script::world::{ScriptedServer, World};
use tokio::sync::mpsc;
use tokio::task::JoinSet;

use self::listing::Listing;
use crate::endpoint::{FromTools, in_runtime};
use crate::relay;

/// How an agent reaches a server.
pub enum Address {
    Command(Vec<String>),
    Url(String),
}

/// Serves on loopback until it is dropped, which closes its connections too.
pub struct ScriptedEndpoint {
    pub address: Address,
    _task: JoinSet<()>,
}

/// What the connections of one server share.
struct Server {
    key: String,
    script: ScriptedServer,
    listing: Listing,
    events: mpsc::Sender<FromTools>,
    accepted: Arc<AtomicUsize>,
    /// The connections on stdio that are ready to hear of a change, by number.
    listeners: Mutex<BTreeMap<usize, Outbox>>,
    has_ended_a_session: AtomicBool,
}

/// What a server writes.
enum Output {
    Message(Value),
    Stderr(String),
}

type Outbox = mpsc::UnboundedSender<Output>;

impl ScriptedEndpoint {
    /// `key` names one of the world's `servers`. For `accepted`, see [`crate::endpoint::Endpoint::start`].
    pub fn start(
        listener: std::net::TcpListener,
        (world, key): (&World, &str),
        rename: &BTreeMap<String, String>,
        events: mpsc::Sender<FromTools>,
        accepted: Arc<AtomicUsize>,
    ) -> io::Result<Self> {
        let listener = in_runtime(listener)?;
        let (socket, script) = (listener.local_addr()?, &world.servers[key]);
        let server = Arc::new(Server {
            key: key.to_owned(),
            script: script.clone(),
            listing: Listing::new(world, key, rename),
            events,
            accepted,
            listeners: Mutex::default(),
            has_ended_a_session: AtomicBool::new(false),
        });
        let mut task = JoinSet::new();
        let address = if script.is_on_stdio() {
            task.spawn(stdio::accept(listener, server));
            // Those of the other servers too, which must not reach this one.
            let variables = world.servers.values().flat_map(|server| server.env.keys());
            let variables: BTreeSet<&str> = variables.map(String::as_str).collect();
            Address::Command(relay::scripted_command(socket, variables, &script.args)?)
        } else {
            task.spawn(http::accept(listener, server));
            Address::Url(format!("http://{socket}{}", http::PATH))
        };
        Ok(Self { address, _task: task })
    }
}
