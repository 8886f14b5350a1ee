//! Between the machine and the MCP servers: the kit's, and a real one behind them.

use std::collections::HashMap;

use tableread_os::TreeId;
use tableread_script::world::Item;
use tableread_world::endpoint::{FromTools, HangUp, Response};
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinSet;

use super::own_server::OwnServer;
use super::shell::Port;
use crate::machine::{Input, Ticket, ToolCall, ToolOutcome};

type ToolResult = Result<String, String>;

pub struct WorldSide {
    events: mpsc::Receiver<FromTools>,
    /// Calls that have not had their result. Dropping the sender would answer with an error.
    open: HashMap<Ticket, (oneshot::Sender<Response>, HangUp)>,
    server: Option<OwnServer>,
    forwarded: JoinSet<(Ticket, ToolResult)>,
}

pub enum FromWorldSide {
    Endpoint(FromTools),
    Server(Ticket, ToolResult),
}

impl WorldSide {
    pub fn new(events: mpsc::Receiver<FromTools>, server: Option<OwnServer>) -> Self {
        Self { events, open: HashMap::new(), server, forwarded: JoinSet::new() }
    }

    /// Cancel-safe.
    pub async fn next(&mut self) -> FromWorldSide {
        tokio::select! {
            Some(event) = self.events.recv() => FromWorldSide::Endpoint(event),
            Some(Ok((ticket, result))) = self.forwarded.join_next() => FromWorldSide::Server(ticket, result),
            else => std::future::pending().await,
        }
    }

    pub fn take_in(&mut self, event: FromWorldSide, port: &mut Port) {
        match event {
            FromWorldSide::Server(ticket, result) => port.tell(Input::ServerResult(ticket, result)),
            FromWorldSide::Endpoint(FromTools::Connected { connection }) => {
                port.tell(Input::Connected(connection))
            }
            FromWorldSide::Endpoint(FromTools::Disconnected) => port.tell(Input::Disconnected),
            FromWorldSide::Endpoint(FromTools::Call {
                connection,
                tool,
                args,
                respond,
                hang_up,
            }) => {
                let ticket = port.ticket();
                self.open.insert(ticket, (respond, hang_up));
                port.tell(Input::Call(ticket, ToolCall { connection, tool, args }));
            }
        }
    }

    /// A call that was sent counts, whether or not the agent stayed for its result.
    pub fn take_in_what_has_arrived(&mut self, port: &mut Port) {
        self.events.close();
        while let Ok(event) = self.events.try_recv() {
            self.take_in(FromWorldSide::Endpoint(event), port);
        }
    }

    pub fn answer(&mut self, ticket: Ticket, outcome: ToolOutcome) {
        let response = match outcome {
            ToolOutcome::Given(result, packing) => Some(Response::packed(result, packing)),
            ToolOutcome::ProtocolError(message) => message.map(Response::Error),
            ToolOutcome::Freeze => Some(Response::Freeze),
            ToolOutcome::Disconnect => {
                if let Some((_, hang_up)) = self.open.get(&ticket) {
                    hang_up.cancel();
                }
                return;
            }
        };
        // The call has had its effect even if its connection is gone.
        if let Some(((respond, _), response)) = self.open.remove(&ticket).zip(response) {
            _ = respond.send(response);
        }
    }

    pub fn forward(&mut self, ticket: Ticket, tool: &str, args: &Item) {
        if let Some(server) = &self.server {
            let result = server.proxy.call(tool, args);
            self.forwarded.spawn(async move { (ticket, result.await) });
        }
    }

    pub fn tree(&self) -> Option<TreeId> {
        self.server.as_ref().map(|server| server.process.tree.id())
    }
}
