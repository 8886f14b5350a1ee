//! Between the machine and the MCP servers: the kit's, and a real one behind them.

use std::collections::HashMap;

use tableread_os::TreeId;
use tableread_script::world::Item;
use tableread_world::endpoint::{Cancellation, FromTools, HangUp, Response};
use tableread_world::proxy::RealResult;
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinSet;

use super::own_server::OwnServer;
use super::shell::Port;
use crate::machine::{Input, Ticket, ToolCall, ToolOutcome};

pub struct WorldSide {
    events: mpsc::Receiver<FromTools>,
    open: HashMap<Ticket, OpenCall>,
    server: Option<OwnServer>,
    forwarded: JoinSet<FromWorldSide>,
}

/// A call that has not had its result.
struct OpenCall {
    /// Dropping it would answer with an error.
    respond: oneshot::Sender<Response>,
    hang_up: HangUp,
    cancellation: Cancellation,
    /// The machine sees only its text.
    real_result: Option<RealResult>,
}

pub enum FromWorldSide {
    Endpoint(FromTools),
    Server(Ticket, RealResult),
    /// The agent cancelled a call, and the real server has been told.
    Cancelled(Ticket),
}

impl WorldSide {
    pub fn new(events: mpsc::Receiver<FromTools>, server: Option<OwnServer>) -> Self {
        Self { events, open: HashMap::new(), server, forwarded: JoinSet::new() }
    }

    /// Cancel-safe.
    pub async fn next(&mut self) -> FromWorldSide {
        tokio::select! {
            Some(event) = self.events.recv() => FromWorldSide::Endpoint(event),
            Some(Ok(event)) = self.forwarded.join_next() => event,
            else => std::future::pending().await,
        }
    }

    pub fn take_in(&mut self, event: FromWorldSide, port: &mut Port) {
        match event {
            FromWorldSide::Server(ticket, result) => {
                port.tell(Input::ServerResult(ticket, result.text(), result.media()));
                if let Some(call) = self.open.get_mut(&ticket) {
                    call.real_result = Some(result);
                }
            }
            FromWorldSide::Cancelled(ticket) => {
                self.open.remove(&ticket);
                port.tell(Input::CallCancelled(ticket));
            }
            FromWorldSide::Endpoint(FromTools::Connected { connection }) => {
                port.tell(Input::Connected(connection))
            }
            FromWorldSide::Endpoint(FromTools::Disconnected) => port.tell(Input::Disconnected),
            FromWorldSide::Endpoint(FromTools::Mcp(event)) => port.tell(Input::Mcp(event)),
            FromWorldSide::Endpoint(FromTools::Call {
                connection,
                tool,
                args,
                respond,
                hang_up,
                cancellation,
            }) => {
                self.tell_of_added_tools(port);
                let ticket = port.ticket();
                let call = OpenCall { respond, hang_up, cancellation, real_result: None };
                self.open.insert(ticket, call);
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
        self.tell_of_added_tools(port);
    }

    fn tell_of_added_tools(&self, port: &mut Port) {
        if let Some(server) = &self.server {
            port.machine.learn_of_tools(server.proxy.tools());
        }
    }

    pub fn answer(&mut self, ticket: Ticket, outcome: ToolOutcome) {
        let Some(call) = self.open.get_mut(&ticket) else { return };
        let response = match (outcome, call.real_result.take()) {
            (ToolOutcome::Given(_, packing, attachments), Some(real)) => {
                Some(real.into_response(packing).with_attachments(&attachments))
            }
            (ToolOutcome::Given(result, packing, attachments), None) => {
                Some(Response::packed(result, packing).with_attachments(&attachments))
            }
            (ToolOutcome::ProtocolError(message), _) => message.map(Response::internal_error),
            (ToolOutcome::Freeze, _) => Some(Response::Freeze),
            (ToolOutcome::Disconnect, _) => return call.hang_up.cancel(),
        };
        // The call has had its effect even if its connection is gone.
        if let Some((call, response)) = self.open.remove(&ticket).zip(response) {
            _ = call.respond.send(response);
        }
    }

    pub fn forward(&mut self, ticket: Ticket, tool: &str, args: &Item) {
        let Some(server) = &self.server else { return };
        let result = server.proxy.call(tool, args);
        // A wrapped tool's call has no cancel.
        let cancellation = self.open.get(&ticket).map(|call| call.cancellation.clone());
        let cancelled = cancellation.unwrap_or_default().cancelled_owned();
        self.forwarded.spawn(async move {
            tokio::select! {
                // The trace says that the call ran, so it goes out even if its cancel is here already.
                biased;
                result = result => FromWorldSide::Server(ticket, result),
                () = cancelled => FromWorldSide::Cancelled(ticket),
            }
        });
    }

    pub fn tree(&self) -> Option<TreeId> {
        Some(self.server.as_ref()?.process.as_ref()?.tree.id())
    }
}
