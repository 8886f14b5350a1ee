//! Model requests that a real model answers.

use std::collections::BTreeMap;
use std::sync::Arc;

use bytes::Bytes;
use tokio::task::JoinSet;

use super::Performance;
use super::model::Asker;
use crate::model::upstream::{Decoder, Follower, LiveModel, Placed, Response};
use crate::trace::{BreakageKind, Event, Exchange};
use tableread_base::chat::{Failure, Reply};
use tableread_dialect::wire::Incoming;
use tableread_dialect::{Decoded, Received};
use tableread_script::manifest::Manifest;
use tableread_script::scenario::Play;

const HELP: &str =
    "check --live, --live-model and TABLEREAD_LIVE_KEY, and that the service speaks the agent's dialect.";

pub struct Live {
    model: Arc<dyn LiveModel>,
    decoder: Decoder,
    pub follower: Follower,
    waiting: BTreeMap<usize, Waiting>,
    sent: usize,
}

/// Requests that are with the service, by their number.
pub type LiveReplies = JoinSet<(usize, Result<Response, String>)>;

struct Waiting {
    asker: Asker,
    decoded: Decoded,
    placed: Placed,
    body: Bytes,
}

impl Live {
    pub fn new(model: Arc<dyn LiveModel>, play: &Arc<Play>, manifest: &Arc<Manifest>) -> Self {
        let follower = Follower::new(play.clone(), manifest.clone());
        Self { model, decoder: Decoder::new(&play.rules), follower, waiting: BTreeMap::new(), sent: 0 }
    }

    fn exchange(&mut self, decoded: Decoded, placed: Placed, body: Bytes, reply: Reply) -> Exchange {
        self.decoder.remember(&decoded, &reply);
        let answer = self.follower.answer(placed, &decoded.request, reply);
        Exchange::new(decoded.request, answer, body)
    }
}

impl Performance<'_> {
    pub(super) fn ask_live(&mut self, incoming: Incoming, asker: Asker) {
        let Some(live) = &mut self.live else { return };
        match live.decoder.receive(&incoming) {
            Received::Chat(decoded) => {
                let (model, number, placed) = (live.model.clone(), live.sent, live.follower.place(&decoded.request));
                live.sent += 1;
                live.waiting.insert(number, Waiting { asker, decoded, placed, body: incoming.body.clone() });
                self.live_replies.spawn(async move { (number, model.ask(incoming).await) });
            }
            Received::Answered(outgoing) => self.tell(asker, outgoing),
            Received::Refused(refusal, outgoing) => {
                self.trace.events.push(Event::Rejected { rule: refusal.rule.id.to_owned(), message: refusal.message });
                self.tell(asker, outgoing);
            }
        }
    }

    /// The calls are in the trace before the agent can act on them.
    pub(super) fn on_live_reply(&mut self, number: usize, response: Result<Response, String>) {
        let Some(live) = &mut self.live else { return };
        let Some(Waiting { asker, decoded, placed, body }) = live.waiting.remove(&number) else { return };
        match response.and_then(|response| Ok((response.read(decoded.dialect)?, response))) {
            Ok((reply, response)) => {
                self.bytes_kept += response.body.len();
                self.trace.record_exchange(live.exchange(decoded, placed, body, reply));
                self.tell(asker, response.into());
            }
            Err(what) => self.stop(BreakageKind::SetUp, what, HELP),
        }
    }

    /// Notes the requests that the deadline found unanswered, since that wait was not the agent's.
    pub(super) fn abandon_live_requests(&mut self) {
        let Some(live) = &mut self.live else { return };
        for Waiting { decoded, placed, body, .. } in std::mem::take(&mut live.waiting).into_values() {
            let stall = Reply { failure: Some(Failure::Stall), ..Reply::default() };
            self.trace.record_exchange(live.exchange(decoded, placed, body, stall));
        }
    }
}
