//! Tool calls, from their arrival through the scheduler to the store.

use tokio::sync::oneshot;

use super::timers::Due;
use super::{Performance, conversations};
use crate::trace::{Arrival, Event, Execution};
use crate::world::endpoint::{FromTools, HangUp};
use crate::world::store::Effect;
use tableread_script::shape::Seconds;
use tableread_script::user::Cancel;
use tableread_script::world::ToolFault;

pub type Responder = oneshot::Sender<Result<String, String>>;

/// A call that has arrived and not yet run.
pub struct Pending {
    arrival: Arrival,
    respond: Responder,
    hang_up: HangUp,
}

/// A call that has run, and how its result is to be sent.
pub struct Owed {
    event: usize,
    respond: Responder,
    hang_up: HangUp,
    fault: Option<ToolFault>,
    delay: Option<Seconds>,
}

impl Performance<'_> {
    pub(super) fn on_tools(&mut self, event: FromTools) {
        match event {
            FromTools::Connected { connection } => {
                self.trace.events.push(Event::Connected);
                self.store.connect(connection);
            }
            FromTools::Disconnected => self.trace.events.push(Event::Disconnected),
            FromTools::Call { connection, tool, args, respond, hang_up } => {
                self.bytes_kept += serde_json::json!(args).to_string().len();
                let renamed = self
                    .manifest
                    .rename
                    .iter()
                    .find(|(name, own)| **own == tool && self.play.world.tools.contains_key(*name));
                let tool = renamed.map_or(tool, |(name, _)| name.clone());
                let writes = self.play.world.tools[&tool].writes();
                let pending = Pending { arrival: self.trace.arrive(connection, tool, args), respond, hang_up };
                let due = match pending.arrival.call.filter(|_| writes && self.play.is_scheduled) {
                    Some(call) => {
                        let writer = self.trace.calls[call].position.conversation;
                        self.scheduler.hold(writer, pending, conversations(&self.player, &self.live))
                    }
                    None => Some(pending),
                };
                due.into_iter().for_each(|pending| self.execute(pending));
            }
        }
    }

    pub(super) fn release_writes(&mut self) {
        let due = self.scheduler.release(conversations(&self.player, &self.live));
        due.into_iter().for_each(|pending| self.execute(pending));
    }

    pub(super) fn on_grace_expired(&mut self) {
        self.trace.events.push(Event::GraceExpired);
        self.scheduler.expire().into_iter().for_each(|pending| self.execute(pending));
    }

    /// The call is in the trace from now on, even if its result never comes.
    pub(super) fn execute(&mut self, Pending { arrival, respond, hang_up }: Pending) {
        let world = &self.play.world;
        let (effect, scripted) = self.store.call(arrival.connection, world, &arrival.tool, &arrival.args);
        let (fault, delay) = scripted.map_or((None, None), |scripted| (scripted.fault, scripted.delay));
        let owed = Owed { event: self.trace.events.len(), respond, hang_up, fault, delay };
        let is_scripted = scripted.is_some_and(|scripted| scripted.gives.is_some() || scripted.error.is_some());
        let server = self.own_server.as_ref().filter(|_| world.tools[&arrival.tool].is_proxied && !is_scripted);
        let forwarded = server.map(|server| server.proxy.call(&arrival.tool, &arrival.args));
        let unanswered = Effect { result: Err(ToolFault::Stall.symptom().to_owned()), change: effect.change };
        self.trace.events.push(Event::Ran(Execution { arrival, effect: unanswered }));
        match forwarded {
            Some(result) => drop(self.timers.spawn(async { Due::Forwarded(owed, result.await) })),
            None => self.settle(owed, effect.result),
        }
    }

    pub(super) fn settle(
        &mut self,
        Owed { event, respond, hang_up, fault, delay }: Owed,
        result: Result<String, String>,
    ) {
        self.bytes_kept += result.as_ref().map_or(0, String::len);
        if let Event::Ran(execution) = &mut self.trace.events[event] {
            execution.effect.result = fault.map_or_else(|| result.clone(), |fault| Err(fault.symptom().to_owned()));
        }
        match (fault, delay) {
            (Some(ToolFault::Stall), _) => self.stalled.push(respond),
            (Some(ToolFault::Disconnect), _) => {
                hang_up.cancel();
                self.stalled.push(respond);
            }
            (Some(ToolFault::ProtocolError), _) => drop(respond),
            (None, Some(delay)) => self.schedule(delay.0, Due::Result(respond, result)),
            (None, None) => self.on_due(Due::Result(respond, result)),
        }
        if fault == Some(ToolFault::Stall) || delay.is_some() {
            self.cancel_if(&Cancel::Tool);
        }
    }
}
