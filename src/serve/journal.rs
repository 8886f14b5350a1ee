//! The newest requests, within a budget of bytes.

use std::collections::VecDeque;
use std::sync::Arc;

use super::entry::Entry;
use crate::model::player::Conversation;
use crate::trace::{Event, Trace};
use tableread_dialect::Service;

#[derive(Clone, Default)]
pub struct Journal {
    budget: usize,
    weight: usize,
    /// Shared, so that a reader copies the journal quickly and works outside the lock.
    pub entries: VecDeque<Arc<Entry>>,
    pub dropped: usize,
    /// The first refused or unmatched request among those dropped. It still decides the verdict.
    dropped_failure: Option<Arc<Entry>>,
}

impl Journal {
    pub fn new(mib: usize) -> Self {
        Self { budget: mib.saturating_mul(1 << 20), ..Self::default() }
    }

    pub fn add(&mut self, entry: Entry) {
        self.weight += entry.weight;
        self.entries.push_back(Arc::new(entry));
        while self.weight > self.budget
            && let Some(oldest) = self.entries.pop_front()
        {
            self.weight -= oldest.weight;
            self.dropped += 1;
            if oldest.has_failed() {
                self.dropped_failure.get_or_insert(oldest);
            }
        }
    }

    pub fn trace(&self, service: &Service, conversations: Vec<Conversation>) -> Trace {
        let mut trace = Trace::default();
        trace.conversations = conversations;
        for entry in self.dropped_failure.iter().chain(&self.entries) {
            match entry.event(service) {
                Event::Exchanged(exchange) => trace.record_exchange(*exchange),
                other => trace.events.push(other),
            }
        }
        trace
    }
}
