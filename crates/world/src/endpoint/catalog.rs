//! The tools that one MCP server lists, and whom it tells when they change.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use futures::future::join_all;
use rmcp::RoleServer;
use rmcp::model::{Implementation, ServerCapabilities, ServerConfig, Tool, ToolAnnotations};
use rmcp::service::{Peer, SubscriptionSink};
use tableread_script::world::{self, Hint, World};
use tokio::sync::Mutex;

use crate::proxy::{Listed, Proxy};

/// A client that does not read must not hold up the results of the others.
const NOTICE_DEADLINE: Duration = Duration::from_secs(1);

pub struct Catalog {
    declared: Vec<Tool>,
    real: Option<RealTools>,
    /// The agent's names for tools, by the world's.
    rename: BTreeMap<String, String>,
    audience: Mutex<Audience>,
}

struct RealTools {
    listed: Listed,
    /// The world declares a tool of the same name.
    replaced: HashSet<String>,
    /// The script gives a result of its own, which a client would hold to the `outputSchema`.
    stood_in_for: HashSet<String>,
}

#[derive(Default)]
struct Audience {
    listeners: Vec<Listener>,
    /// The list as of the last notice.
    told_of: Vec<Tool>,
}

pub(super) enum Listener {
    Session(Peer<RoleServer>),
    /// From 2026-07-28 on.
    Subscription(SubscriptionSink),
}

impl Catalog {
    /// The tools that the world declares for its server of this name.
    pub fn new(world: &World, server: &str, rename: &BTreeMap<String, String>) -> Self {
        let tools = world.tools.iter();
        let own = tools.filter(|(_, tool)| !tool.is_proxied && tool.server_name() == server);
        Self {
            declared: own.map(|(name, tool)| listing(name, tool)).collect(),
            real: None,
            rename: rename.clone(),
            audience: Mutex::default(),
        }
    }

    /// Adds those of the world's real server, as that describes them.
    pub fn pass_on(&mut self, proxy: &Proxy, world: &World) {
        let declared = world.tools.iter().filter(|(_, tool)| !tool.is_proxied);
        let scripted = world.results.iter();
        let scripted = scripted.filter(|(_, results)| results.iter().any(|it| it.gives.is_some()));
        self.real = Some(RealTools {
            listed: proxy.listed.clone(),
            replaced: declared.map(|(name, _)| name.clone()).collect(),
            stood_in_for: scripted.map(|(name, _)| name.clone()).collect(),
        });
        self.audience.get_mut().told_of = self.tools();
    }

    pub(super) fn may_change(&self) -> bool {
        self.real.as_ref().is_some_and(|real| real.listed.may_change)
    }

    pub(super) fn info(&self) -> ServerConfig {
        let mut capabilities = ServerCapabilities::builder().enable_tools();
        if self.may_change() {
            capabilities = capabilities.enable_tool_list_changed();
        }
        let mut info = ServerConfig::new(capabilities.build())
            .with_server_info(Implementation::new("tableread", env!("CARGO_PKG_VERSION")));
        info.instructions = self.real.as_ref().and_then(|real| real.listed.instructions.clone());
        info
    }

    pub(super) fn tools(&self) -> Vec<Tool> {
        let mut tools = self.declared.clone();
        if let Some(real) = &self.real {
            for mut tool in real.listed.tools() {
                if real.stood_in_for.contains(&*tool.name) {
                    tool.output_schema = None;
                }
                if !real.replaced.contains(&*tool.name) {
                    tools.push(tool);
                }
            }
        }
        for tool in &mut tools {
            if let Some(own) = self.rename.get(&*tool.name) {
                tool.name = own.clone().into();
            }
        }
        tools
    }

    pub(super) async fn add_listener(&self, listener: Listener) {
        if self.real.is_some() {
            self.audience.lock().await.listeners.push(listener);
        }
    }

    /// Announces each change for as long as the real server lives.
    pub(super) async fn follow(&self) {
        let Some(mut listed) = self.real.as_ref().map(|real| real.listed.clone()) else { return };
        while listed.renewed().await {
            self.announce().await;
        }
    }

    /// Returns once every listener has been told of the list as it is now.
    pub(super) async fn announce(&self) {
        if self.real.is_none() {
            return;
        }
        let mut audience = self.audience.lock().await;
        let tools = self.tools();
        if tools != audience.told_of {
            audience.told_of = tools;
            let notices = join_all(audience.listeners.iter().map(Listener::notify));
            _ = tokio::time::timeout(NOTICE_DEADLINE, notices).await;
        }
    }
}

impl Listener {
    /// It fails only if the client has left.
    async fn notify(&self) {
        match self {
            Self::Session(peer) => _ = peer.notify_tool_list_changed().await,
            Self::Subscription(sink) => _ = sink.notify_tool_list_changed().await,
        }
    }
}

pub(crate) fn listing(name: &str, tool: &world::Tool) -> Tool {
    let hints = ToolAnnotations::new()
        .read_only(tool.has(Hint::ReadOnly))
        .destructive(tool.has(Hint::Destructive))
        .idempotent(false)
        .open_world(tool.has(Hint::OpenWorld));
    let schema = tool.schema().as_object().cloned().unwrap_or_default();
    Tool::new(name.to_owned(), tool.description.clone(), schema).with_annotations(hints)
}
