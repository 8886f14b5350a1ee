//! Model requests, over either transport.

use bytes::Bytes;
use futures::FutureExt;
use serde_json::Value;
use tokio::sync::oneshot;
use tokio::task::JoinSet;
use tokio::time::sleep;

use super::Performance;
use crate::driver::RequestId;
use crate::trace::{Event, Exchange};
use tableread_base::chat::Failure;
use tableread_base::chat::cost::Measure;
use tableread_dialect::wire::{End, Incoming, Outgoing};
use tableread_dialect::{Decoded, Received};
use tableread_script::shape::ShortOr;
use tableread_script::step::After;
use tableread_script::user::Cancel;

/// Replies over stdio that are waiting out their delay. Over HTTP the server does the waiting.
pub(super) type DelayedReplies = JoinSet<(RequestId, Outgoing)>;

/// Who waits for a reply.
pub enum Asker {
    Http(oneshot::Sender<Outgoing>),
    Stdio(RequestId),
}

/// A reply that waits for another role.
pub struct HeldReply {
    after: After,
    asker: Asker,
    outgoing: Outgoing,
}

impl Performance<'_> {
    pub(super) fn on_stdio_model_request(&mut self, id: RequestId, dialect: &str, body: Bytes) {
        match serde_json::from_value(Value::from(dialect)) {
            Ok(dialect) => self.on_model_request(Incoming::from_stdio(dialect, body), Asker::Stdio(id)),
            Err(error) => {
                self.agent.over_acp(|agent| agent.reject_params(id, &error.to_string()));
                self.trace.events.push(Event::Rejected { rule: "dialect".to_owned(), message: error.to_string() });
            }
        }
    }

    pub(super) fn on_model_request(&mut self, incoming: Incoming, asker: Asker) {
        self.bytes_kept += incoming.body.len();
        if self.live.is_some() {
            return self.ask_live(incoming, asker);
        }
        match self.service.receive(&incoming) {
            Received::Answered(outgoing) => self.tell(asker, outgoing),
            Received::Chat(decoded) => self.play_step(incoming, decoded, asker),
            Received::Refused(refusal, outgoing) => {
                self.trace.events.push(Event::Rejected { rule: refusal.rule.id.to_owned(), message: refusal.message });
                self.tell(asker, outgoing);
            }
        }
    }

    fn play_step(&mut self, incoming: Incoming, decoded: Decoded, asker: Asker) {
        let answer = self.player.answer(&decoded.request, &Measure::of(&decoded.request));
        let outgoing = self.service.reply(&decoded, &answer.reply);
        let is_slow = !answer.reply.delay.is_zero() || answer.reply.failure == Some(Failure::Stall);
        let exchange =
            Exchange { has_headers: incoming.http.is_some(), ..Exchange::new(decoded.request, answer, incoming.body) };
        let step = exchange
            .position()
            .map(|at| &self.play.roles[&self.player.conversations()[at.conversation].role].steps[at.step]);
        self.trace.record_exchange(exchange);
        if is_slow {
            self.cancel_if(&Cancel::Model);
        }
        match step.and_then(|step| step.after.clone()) {
            Some(after) => self.held_replies.push(HeldReply { after, asker, outgoing }),
            None => self.tell(asker, outgoing),
        }
    }

    /// `all` lets go those too whose role has not got there, since helpers may run in turn.
    pub(super) fn release_replies(&mut self, all: bool) {
        let playing = |role: &'_ str| Vec::from_iter(self.player.conversations().iter().filter(|one| one.role == role));
        let is_due = |after: &After| match after {
            ShortOr::Short(role) => playing(role).iter().any(|one| one.finished),
            ShortOr::Long(steps) => steps
                .iter()
                .all(|(role, step)| playing(role).iter().any(|one| one.reached.is_some_and(|at| at.step + 1 >= *step))),
        };
        let due: Vec<_> = self.held_replies.extract_if(.., |held| all || is_due(&held.after)).collect();
        due.into_iter().for_each(|held| self.tell(held.asker, held.outgoing));
    }

    pub(super) fn tell(&mut self, asker: Asker, outgoing: Outgoing) {
        match asker {
            // An agent that has hung up needs no reply.
            Asker::Http(respond) => drop(respond.send(outgoing)),
            Asker::Stdio(_) if outgoing.end == End::Stall => {}
            Asker::Stdio(id) if outgoing.delay.is_zero() => self.send_stdio_reply(id, &outgoing),
            Asker::Stdio(id) => drop(self.delayed_replies.spawn(sleep(outgoing.delay).map(|()| (id, outgoing)))),
        }
    }

    pub(super) fn send_stdio_reply(&mut self, id: RequestId, outgoing: &Outgoing) {
        self.agent.over_acp(|agent| agent.answer_model(id, outgoing.status, outgoing.body.bytes()));
    }
}
