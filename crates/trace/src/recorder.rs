//! Builds a trace while its play goes on.

use std::collections::{HashMap, HashSet, VecDeque};
use std::time::Duration;

use serde_json::Value;
use tableread_base::chat::cost::{Measure, PrefixCache};
use tableread_base::chat::{self, Delivery, Media};
use tableread_script::world::Item;

use crate::guesses::Guess;
use crate::{
    Answer, Approval, Arrival, Consent, Entry, Event, Exchange, Position, Proposed, Request, Time,
    Trace,
};

/// Under a budget it keeps the number of events down, since a small request is mostly overhead.
const LEAST_BYTES: usize = 16 << 10;

/// Names an event, so that what comes of it later can be added.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct EventId(usize);

#[derive(Default)]
pub struct Recorder {
    /// The trace so far, without its conversations.
    pub trace: Trace,
    /// These four are stamped on what is recorded next.
    pub now: Duration,
    pub process: usize,
    pub session: usize,
    pub turn: usize,
    /// A turn that may still be under way beside that one. Its calls count for it.
    pub earlier_turn: Option<usize>,
    /// Roughly the memory that the events take.
    pub bytes: usize,
    requests: usize,
    /// Whether the user has cancelled since the last prompt.
    is_cancelled: bool,
    /// What the next request of each unfinished conversation shares its text with.
    latest_by_conversation: HashMap<usize, Request>,
    latest: Option<Request>,
    updates_by_call: HashMap<(usize, String), Vec<Value>>,
    /// The step that each conversation last asked for.
    asking: HashMap<usize, Position>,
    pub(crate) guesses: Vec<Guess>,
    budget: Option<Budget>,
}

#[derive(Default)]
struct Budget {
    most: usize,
    /// Of each event that is kept.
    sizes: VecDeque<usize>,
    /// A dropped request lives on while a newer one shares its text. This is at most that much.
    lingering: usize,
}

impl Recorder {
    /// It keeps only the newest events that fit into `bytes`.
    pub fn within(bytes: usize) -> Self {
        Self { budget: Some(Budget { most: bytes, ..Budget::default() }), ..Self::default() }
    }

    pub fn record(&mut self, event: Event) -> EventId {
        self.record_in(self.session, event)
    }

    /// For a message that names its session.
    pub fn record_in(&mut self, session: usize, event: Event) -> EventId {
        let id = EventId(self.trace.dropped + self.trace.entries.len());
        if matches!(event, Event::Cancelled | Event::Prompted { .. }) {
            self.is_cancelled = matches!(event, Event::Cancelled);
        }
        let mut bytes = bytes_of(&event);
        if let Some(budget) = &mut self.budget {
            bytes = bytes.max(LEAST_BYTES);
            budget.sizes.push_back(bytes);
        }
        self.bytes += bytes;
        self.trace.entries.push_back(Entry {
            at: Time(self.now),
            process: self.process,
            session,
            event,
        });
        self.keep_to_budget();
        id
    }

    /// `None` if the event has been dropped.
    pub fn event_mut(&mut self, id: EventId) -> Option<&mut Event> {
        let index = id.0.checked_sub(self.trace.dropped)?;
        self.trace.entries.get_mut(index).map(|entry| &mut entry.event)
    }

    pub fn record_prompt(&mut self, turn: usize, text: &str, media: Vec<Media>) {
        self.turn = turn;
        self.record(Event::Prompted { turn, text: text.to_owned(), media });
    }

    /// The form in which an event holds a request that could not be read as a chat.
    pub fn keep_body(&mut self, body: &str) -> Request {
        self.keep_request(None, &chat::Request::default(), body)
    }

    /// The form in which an event holds a request. Record that event before keeping another.
    pub fn keep_request(
        &mut self,
        conversation: Option<usize>,
        request: &chat::Request,
        body: &str,
    ) -> Request {
        let earlier =
            conversation.and_then(|conversation| self.latest_by_conversation.get(&conversation));
        let kept = Request::new(self.requests, request, body, earlier.or(self.latest.as_ref()));
        self.requests += 1;
        self.latest_by_conversation
            .extend(conversation.map(|conversation| (conversation, kept.clone())));
        self.latest = Some(kept.clone());
        kept
    }

    pub fn record_exchange(
        &mut self,
        request: Request,
        answer: Answer,
        delivery: Delivery,
        asked: Duration,
    ) -> EventId {
        if let Some(position) = answer.route.position() {
            self.asking.insert(position.conversation, position);
            for call in &answer.proposals {
                // A retry proposes the same calls again.
                if let Some(&known) = self.trace.call_by_id.get(&call.id) {
                    self.trace.calls[known].call.offered |= call.offered;
                } else {
                    self.trace.call_by_id.insert(call.id.clone(), self.trace.calls.len());
                    self.trace.calls.push(Proposed {
                        call: call.clone(),
                        position,
                        turn: self.turn,
                        session: self.session,
                        is_unexpected: true,
                        ..Proposed::default()
                    });
                }
            }
        }
        let exchange = Exchange {
            request,
            answer,
            turn: self.turn,
            delivery,
            asked: Time(asked),
            answered: None,
        };
        self.record(Event::Exchanged(Box::new(exchange)))
    }

    pub fn record_update(&mut self, session: usize, update: Value) {
        if let Some(id) = update["toolCallId"].as_str() {
            self.updates_by_call.entry((session, id.to_owned())).or_default().push(update.clone());
        }
        self.record_in(session, Event::Updated(update));
    }

    /// All that a client could show with an approval request: earlier updates of its call, and
    /// then its own `toolCall`.
    pub fn shown_with(&self, session: usize, tool_call: &Value) -> Vec<Value> {
        let id = tool_call["toolCallId"].as_str().unwrap_or_default().to_owned();
        let earlier = self.updates_by_call.get(&(session, id)).into_iter().flatten();
        earlier.chain([tool_call]).cloned().collect()
    }

    /// Its calls then await their answer.
    pub fn record_approval(&mut self, session: usize, approval: Approval) -> EventId {
        for call in approval.calls() {
            self.trace.calls[call].approvals.push(approval.allowed);
            self.trace.calls[call].awaited += 1;
        }
        self.record_in(session, Event::Asked(approval))
    }

    /// The user cancels before an answer has gone out, so it becomes `cancelled`.
    pub fn withdraw_answer(&mut self, id: EventId) {
        let Some(Event::Asked(approval)) = self.event_mut(id) else { return };
        (approval.allowed, approval.wanted, approval.chosen) = (false, None, None);
        for call in Vec::from_iter(approval.calls()) {
            if let Some(allowed) = self.trace.calls[call].approvals.last_mut() {
                *allowed = false;
            }
        }
    }

    /// Notes that a call reached the world, and finds its proposal by tool and arguments.
    pub fn arrive(&mut self, connection: usize, tool: String, args: Item, writes: bool) -> Arrival {
        // An agent may read for itself, so a read is the model's only while its result is owed.
        let may_be_its = |proposed: &Proposed| {
            let is_owed =
                self.asking.get(&proposed.position.conversation) == Some(&proposed.position);
            writes || is_owed || proposed.consent() == Consent::Refused
        };
        let mut arrival = self.trace.arrive(connection, self.turn, tool, args, may_be_its);
        if let Some(call) = arrival.call {
            self.correct_guesses(call);
            arrival.consent = self.trace.calls[call].consent();
            arrival.turn = self.turn_of(Some(call));
        }
        arrival
    }

    /// The turn for which a call counts now, from 1.
    pub fn turn_of(&self, call: Option<usize>) -> usize {
        let proposed_in = call.map(|call| self.trace.calls[call].turn);
        self.earlier_turn.filter(|earlier| Some(*earlier) == proposed_in).unwrap_or(self.turn)
    }

    /// Notes that the reply, result or answer that an event waited for goes out now.
    pub fn record_answer(&mut self, id: EventId) {
        let now = Some(Time(self.now));
        match self.event_mut(id) {
            Some(Event::Exchanged(exchange)) => {
                exchange.answered = now;
                let ids =
                    Vec::from_iter(exchange.answer.proposals.iter().map(|call| call.id.clone()));
                for &call in ids.iter().filter_map(|id| self.trace.call_by_id.get(id)) {
                    self.trace.calls[call].is_unexpected &= self.is_cancelled;
                }
            }
            Some(Event::Ran(execution)) => execution.answered = now,
            Some(Event::Asked(approval)) => {
                approval.answered = now;
                for call in Vec::from_iter(approval.calls()) {
                    self.trace.calls[call].awaited -= 1;
                }
            }
            _ => {}
        }
    }

    pub fn record_status(&mut self, id: EventId, status: u16) {
        if let Some(request) = self.event_mut(id).and_then(Event::request_mut) {
            request.status = status;
        }
    }

    fn keep_to_budget(&mut self) {
        let Some(budget) = &mut self.budget else { return };
        while self.bytes > budget.most
            && let Some((oldest, bytes)) =
                self.trace.entries.pop_front().zip(budget.sizes.pop_front())
        {
            self.bytes -= bytes;
            self.trace.dropped += 1;
            budget.lingering += bytes;
            if oldest.event.is_failed_request() {
                self.trace.dropped_failure.get_or_insert(oldest.event);
            }
        }
        if budget.lingering > budget.most / 4 {
            budget.lingering = 0;
            self.latest_by_conversation.clear();
            self.latest = None;
        }
    }
}

impl Trace {
    /// Which of two helpers fills the prefix cache for the other is chance, and no report may be.
    pub fn charge_in_script_order(&mut self) {
        let mut askers = HashSet::new();
        if self
            .conversations
            .iter()
            .filter_map(|helper| helper.asked_at)
            .all(|step| askers.insert(step))
        {
            return;
        }
        let mut order = Vec::new();
        for (index, entry) in self.entries.iter().enumerate() {
            if let Some(exchange) = entry.event.exchange() {
                let path = exchange.position().map(|position| self.script_order(position));
                order.push((path.is_none(), path, index));
            }
        }
        order.sort();
        let mut cache = PrefixCache::default();
        for (.., index) in order {
            if let Event::Exchanged(exchange) = &mut self.entries[index].event {
                exchange.answer.cost = cache.charge(&Measure::of(&exchange.request.whole()));
            }
        }
    }
}

fn bytes_of(event: &Event) -> usize {
    let of_request = event.request().map_or(0, Request::bytes);
    of_request
        + match event {
            Event::Exchanged(exchange) => {
                exchange.answer.reply.usage.output * chat::cost::CHARACTERS_PER_TOKEN
            }
            Event::Answered(other) => other.inputs.iter().map(String::len).sum(),
            Event::Asked(approval) => approval.shown.len(),
            Event::Ran(execution) => {
                serde_json::json!([execution.arrival.args, execution.result]).to_string().len()
            }
            Event::Updated(update) | Event::Responded(_, Ok(update)) => update.to_string().len(),
            _ => 0,
        }
}
