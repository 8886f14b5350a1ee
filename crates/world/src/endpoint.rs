//! The MCP server. It lists the tools and hands each call to the run.

mod batch;
mod catalog;
mod http;
mod routing;

pub(crate) use routing::SESSION_HEADER;

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use futures::StreamExt;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, ListToolsResult,
    PaginatedRequestParams, ServerConfig, SubscriptionFilter,
};
use rmcp::service::{NotificationContext, RequestContext, SubscriptionContext, serve_directly};
use rmcp::transport::async_rw::DEFAULT_MAX_LINE_LENGTH;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::{Map, Value, json};
use tableread_script::attachment::Attachment;
use tableread_trace::McpEvent;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinSet;
use tokio_util::codec::{FramedRead, LinesCodec};
use tokio_util::sync::CancellationToken;

pub use self::catalog::Catalog;
use self::catalog::Listener;
pub(crate) use self::catalog::listing;
use super::packing::Packing;
use super::relay;

const ACCEPT_RETRY: Duration = Duration::from_millis(50);

/// What a call gets.
#[derive(Debug)]
pub enum Response {
    Result(CallToolResult),
    /// A JSON-RPC error.
    Error(ErrorData),
    /// Nothing. The connection takes no further message, and outlasts the end of its input.
    Freeze,
}

impl Response {
    pub fn packed(result: Result<String, String>, packing: Packing) -> Self {
        let (Ok(text) | Err(text)) = &result;
        let object = packing.is_structured.then(|| serde_json::from_str(text).ok()).flatten();
        let mut blocks = if object.is_some() { Vec::new() } else { Self::blocks(text, &packing) };
        for uri in &packing.links {
            let link = json!({"type": "resource_link", "uri": uri, "name": uri.rsplit('/').next()});
            blocks.push(serde_json::from_value(link).expect("it is a block of MCP's"));
        }
        let mut packed = match result {
            Ok(_) => CallToolResult::success(blocks),
            Err(_) => CallToolResult::error(blocks),
        };
        packed.structured_content = object.map(Value::Object);
        Self::Result(packed)
    }

    /// They follow the text of a result, or take its place if it is empty.
    pub fn with_attachments(mut self, attachments: &[Attachment]) -> Self {
        if let (Self::Result(result), [_, ..]) = (&mut self, attachments) {
            result.content.retain(|block| block.as_text().is_none_or(|it| !it.text.is_empty()));
            for attachment in attachments {
                let block = serde_json::from_value(attachment.block());
                result.content.push(block.expect("it is a block of MCP's"));
            }
        }
        self
    }

    pub fn internal_error(message: String) -> Self {
        Self::Error(ErrorData::internal_error(message, None))
    }

    pub(crate) fn blocks(text: &str, packing: &Packing) -> Vec<ContentBlock> {
        let block = |text| {
            if packing.is_embedded {
                ContentBlock::embedded_text("tableread://result", text)
            } else {
                ContentBlock::text(text)
            }
        };
        packing.split(text).into_iter().map(block).collect()
    }
}

/// What reaches the world. Connections are numbered from 0 as they are accepted.
#[derive(Debug)]
pub enum FromTools {
    /// Sent at a connection's first message, before that message is answered.
    Connected {
        connection: usize,
    },
    Call {
        connection: usize,
        tool: String,
        args: Map<String, Value>,
        respond: oneshot::Sender<Response>,
        hang_up: HangUp,
        cancellation: Cancellation,
    },
    Disconnected,
    /// Only of a scripted server.
    Mcp(McpEvent),
}

/// Closes the connection that a call came by, as if its server had died.
pub type HangUp = CancellationToken;

/// Fires when the client cancels a call.
pub type Cancellation = CancellationToken;

/// Serves on loopback until it is dropped, which closes its connections too.
pub struct Endpoint {
    address: SocketAddr,
    /// What each connection is a copy of.
    model: Connection,
    accepted: Arc<AtomicUsize>,
    tasks: JoinSet<()>,
}

impl Endpoint {
    /// The endpoints of one play share `accepted`, so that no two connections have one number.
    pub fn start(
        listener: std::net::TcpListener,
        catalog: Catalog,
        events: mpsc::Sender<FromTools>,
        accepted: Arc<AtomicUsize>,
    ) -> io::Result<Self> {
        let listener = in_runtime(listener)?;
        let address = listener.local_addr()?;
        let model = Connection {
            number: 0,
            catalog: Arc::new(catalog),
            events,
            hang_up: HangUp::new(),
            is_frozen: Arc::default(),
            end_of_input: CancellationToken::new(),
        };
        let mut tasks = JoinSet::new();
        tasks.spawn(accept(listener, model.clone(), accepted.clone()));
        let catalog = model.catalog.clone();
        tasks.spawn(async move { catalog.follow().await });
        Ok(Self { address, model, accepted, tasks })
    }

    /// The MCP stdio server to give the agent.
    pub fn relay_command(&self) -> io::Result<Vec<String>> {
        relay::command(self.address)
    }
}

pub(crate) fn in_runtime(listener: std::net::TcpListener) -> io::Result<TcpListener> {
    listener.set_nonblocking(true)?;
    TcpListener::from_std(listener)
}

/// It outlasts errors, such as a passing lack of descriptors.
pub(crate) async fn next_stream(listener: &TcpListener) -> TcpStream {
    loop {
        match listener.accept().await {
            Ok((stream, _)) => return stream,
            Err(_) => tokio::time::sleep(ACCEPT_RETRY).await,
        }
    }
}

async fn accept(listener: TcpListener, model: Connection, accepted: Arc<AtomicUsize>) {
    let mut connections = JoinSet::new();
    loop {
        let stream = next_stream(&listener).await;
        while connections.try_join_next().is_some() {}
        let number = accepted.fetch_add(1, Ordering::Relaxed);
        let connection = Connection {
            number,
            hang_up: HangUp::new(),
            is_frozen: Arc::default(),
            end_of_input: CancellationToken::new(),
            ..model.clone()
        };
        connections.spawn(connection.serve_stream(stream));
    }
}

#[derive(Clone)]
struct Connection {
    number: usize,
    catalog: Arc<Catalog>,
    events: mpsc::Sender<FromTools>,
    hang_up: HangUp,
    is_frozen: Arc<AtomicBool>,
    end_of_input: CancellationToken,
}

impl Connection {
    async fn serve_stream(self, stream: TcpStream) -> io::Result<()> {
        stream.set_nodelay(true)?;
        let socket = tableread_os::shut_down_handle(&stream)?;
        let (requests, replies) = stream.into_split();
        let mut requests =
            FramedRead::new(requests, LinesCodec::new_with_max_length(DEFAULT_MAX_LINE_LENGTH));
        let (mut to_server, from_client) = tokio::io::duplex(64 << 10);
        // With no handshake to wait for, any message may come first.
        let server = serve_directly(self.clone(), (from_client, replies), None);
        let mut connected = Some(FromTools::Connected { connection: self.number });
        while let Some(Some(Ok(line))) = self.hang_up.run_until_cancelled(requests.next()).await {
            if line.trim().is_empty() || self.is_frozen.load(Ordering::Relaxed) {
                continue;
            }
            if let Some(event) = connected.take() {
                self.events.send(event).await.map_err(io::Error::other)?;
            }
            for message in batch::split(line.as_bytes()).unwrap_or_else(|| vec![line]) {
                let message = with_defaults(&message).unwrap_or(message) + "\n";
                to_server.write_all(message.as_bytes()).await?;
            }
        }
        if self.hang_up.is_cancelled() {
            // Before the server can answer the open calls.
            socket.shutdown(std::net::Shutdown::Both)?;
        }
        if connected.is_none() {
            self.events.send(FromTools::Disconnected).await.map_err(io::Error::other)?;
        }
        if self.is_frozen.load(Ordering::Relaxed) {
            // The relay lives for as long as this half is open.
            std::future::pending::<()>().await;
        }
        drop(to_server);
        self.end_of_input.cancel();
        server.waiting().await.map(drop).map_err(io::Error::other)
    }
}

/// Fills in what hand-written clients leave out and rmcp insists on.
fn with_defaults(line: &str) -> Option<String> {
    let mut message: Map<String, Value> = serde_json::from_str(line).ok()?;
    let defaults = match message.get("method")?.as_str()? {
        "initialize" => {
            json!({"protocolVersion": "2024-11-05", "capabilities": {}, "clientInfo": {"name": "", "version": ""}})
        }
        "tools/call" => json!({"arguments": {}}),
        _ => return None,
    };
    fill(message.entry("params").or_insert(Value::Null), defaults);
    Some(Value::Object(message).to_string())
}

fn fill(value: &mut Value, defaults: Value) {
    match (value, defaults) {
        (value @ Value::Null, defaults) => *value = defaults,
        (Value::Object(members), Value::Object(defaults)) => {
            for (name, default) in defaults {
                fill(members.entry(name).or_insert(Value::Null), default);
            }
        }
        _ => {}
    }
}

impl ServerHandler for Connection {
    fn get_info(&self) -> ServerConfig {
        self.catalog.info()
    }

    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        self.catalog.add_listener(Listener::Session(context.peer)).await;
    }

    fn accepted_subscription_filter(&self, _: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        self.catalog
            .may_change()
            .then(|| SubscriptionFilter::builder().tools_list_changed().build())
    }

    async fn listen(&self, context: SubscriptionContext) -> Result<(), ErrorData> {
        self.catalog.add_listener(Listener::Subscription(context.sink().clone())).await;
        // An open request would keep the relay alive after its client has left.
        self.end_of_input.run_until_cancelled(context.cancelled()).await;
        Ok(())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.catalog.tools()))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        if !self.catalog.tools().iter().any(|tool| tool.name == call.name) {
            return Err(ErrorData::invalid_params(format!("Unknown tool: {}", call.name), None));
        }
        let (respond, response) = oneshot::channel();
        let args = call.arguments.unwrap_or_default();
        // A failed send drops `respond`, which shows below.
        let _ = self
            .events
            .send(FromTools::Call {
                connection: self.number,
                tool: call.name.into(),
                args,
                respond,
                hang_up: self.hang_up.clone(),
                cancellation: context.ct.clone(),
            })
            .await;
        let response = context.ct.run_until_cancelled(response).await;
        // A change of the list that the call made is told first, as the real server told it.
        self.catalog.announce().await;
        match response {
            Some(Ok(Response::Result(result))) => Ok(result.into()),
            Some(Ok(Response::Error(error))) => Err(error),
            Some(Ok(Response::Freeze)) => {
                self.is_frozen.store(true, Ordering::Relaxed);
                std::future::pending().await
            }
            Some(Err(_)) | None => {
                Err(ErrorData::internal_error("The call ended without a result", None))
            }
        }
    }
}

#[cfg(test)]
mod tests;
