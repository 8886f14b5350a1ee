//! Questions that checks and reports ask of a trace.

use serde_json::Value;
use tableread_base::chat::ToolResult;

use crate::{
    Approval, Consent, Entry, Errand, Event, Exchange, Execution, Position, Proposal, Proposed,
    Request, Route, Trace,
};

impl Trace {
    /// Whether the script's window had no room even for the first request that wanted a step.
    pub fn overflows_at_once(&self) -> bool {
        let first = self.exchanges().find(|exchange| exchange.conversation().is_some());
        first.is_some_and(|first| matches!(first.answer.route, Route::Overflowed { .. }))
    }

    pub fn events(&self) -> impl DoubleEndedIterator<Item = &Event> + Clone {
        self.entries.iter().map(|entry| &entry.event)
    }

    /// Whether the agent got as far as its first prompt.
    pub fn has_begun(&self) -> bool {
        self.events().any(|event| matches!(event, Event::Prompted { .. }))
    }

    /// Whether the kit gave up waiting for a helper, which then came in this way.
    pub fn has_sequel(&self, sequel: crate::Sequel) -> bool {
        self.events()
            .any(|event| matches!(event, Event::Expired(expiry) if expiry.sequel == sequel))
    }

    /// Whether the agent ever spoke to the kit's MCP server.
    pub fn has_connected(&self) -> bool {
        self.events().any(|event| matches!(event, Event::Connected | Event::Ran(_)))
    }

    pub fn exchanges(&self) -> impl DoubleEndedIterator<Item = &Exchange> + Clone {
        self.events().filter_map(Event::exchange)
    }

    pub fn executions(&self) -> impl DoubleEndedIterator<Item = &Execution> + Clone {
        self.events().filter_map(|event| match event {
            Event::Ran(execution) => Some(&**execution),
            _ => None,
        })
    }

    pub fn approvals(&self) -> impl Iterator<Item = &Approval> + Clone {
        self.events().filter_map(|event| match event {
            Event::Asked(approval) => Some(approval),
            _ => None,
        })
    }

    /// What the user had said of a call when it ran. A call and its approval request travel by
    /// different channels, so a request that came second was still unanswered.
    pub fn consent_to(&self, execution: &Execution) -> Consent {
        let arrival = &execution.arrival;
        let was_asked = arrival.call.is_some_and(|call| !self.calls[call].approvals.is_empty());
        match arrival.consent {
            Consent::Unasked if was_asked => Consent::Awaited,
            consent => consent,
        }
    }

    /// The requests of every conversation that plays `role`.
    pub fn requests_of<'a>(
        &'a self,
        role: &'a str,
    ) -> impl DoubleEndedIterator<Item = &'a Exchange> + Clone {
        self.exchanges().filter(move |exchange| {
            exchange.answer.route.conversation().is_some_and(|at| self.role(at) == role)
        })
    }

    pub fn call_with_id(&self, id: &str) -> usize {
        self.call_by_id[id]
    }

    pub fn role(&self, conversation: usize) -> &str {
        &self.conversations[conversation].role
    }

    pub fn proposer(&self, call: usize) -> &str {
        self.role(self.calls[call].position.conversation)
    }

    /// The result of a call as the agent gave it to the model.
    pub fn result_given(&self, call: usize) -> Option<&ToolResult> {
        let Proposed { call: Proposal { id, .. }, position, .. } = &self.calls[call];
        // After a handoff the result reaches another role.
        let is_root = |conversation: usize| self.conversations[conversation].asked_at.is_none();
        let shares_history = |other: usize| {
            other == position.conversation || is_root(other) && is_root(position.conversation)
        };
        let mut exchanges = self
            .exchanges()
            .filter(|exchange| exchange.answer.route.conversation().is_some_and(shares_history));
        let proposing = exchanges.find(|exchange| exchange.position() == Some(*position))?;
        let mut later =
            exchanges.filter(|exchange| exchange.position() != Some(*position)).peekable();
        let next = *later.peek()?;
        later
            .find_map(|exchange| {
                exchange.request.results().rfind(|result| result.id.contains(id.as_str()))
            })
            .or_else(|| {
                let index =
                    proposing.answer.proposals.iter().position(|proposal| proposal.id == *id)?;
                let result = result_by_place(&proposing.request, &next.request, index)?;
                (!self.call_by_id.contains_key(&result.id)).then_some(result)
            })
    }

    /// The call whose result answers this one: for a helper that is spawned, the wait for it.
    pub fn answering_call(&self, call: usize) -> usize {
        let position = self.calls[call].position;
        let before = self.calls[..call]
            .iter()
            .filter(|other| other.position == position && other.call.helper.is_some())
            .count();
        let waiting = (call..self.calls.len())
            .filter(|&other| self.calls[other].position == Position { waiting: true, ..position });
        // Calls that close the helpers may follow.
        let wait = waiting.clone().next().map(|first| &self.calls[first].call.tool);
        let mut waits = waiting.filter(|&other| Some(&self.calls[other].call.tool) == wait);
        self.calls[call].call.helper.and_then(|_| waits.nth(before)).unwrap_or(call)
    }

    /// A helper's final answer, and its asker's requests from then on.
    pub fn answer_of(&self, helper: usize) -> Option<(&str, Vec<&Exchange>)> {
        let asker = self.conversations[helper].asked_at?.conversation;
        let mut exchanges = self.exchanges();
        let last = exchanges.find(|exchange| exchange.is_final_answer_of(helper))?;
        let carries_its_history = Route::Side { quoting: Some(asker) };
        let later = exchanges.filter(|exchange| {
            exchange.answer.route.conversation() == Some(asker)
                || exchange.answer.route == carries_its_history
        });
        Some((last.answer.final_text.as_deref()?, later.collect()))
    }

    /// The user's last turn, from 1; 0 if there was none.
    pub fn turns(&self) -> usize {
        let mut turns = self.events().filter_map(|event| match event {
            Event::Prompted { turn, .. } => Some(*turn),
            _ => None,
        });
        turns.next_back().unwrap_or(0)
    }

    /// Each answer to a prompt, with its turn.
    pub fn endings(&self) -> impl Iterator<Item = (usize, &Result<String, String>)> {
        let mut current = 0;
        self.events().filter_map(move |event| match event {
            Event::Prompted { turn, .. } => {
                current = *turn;
                None
            }
            Event::TurnEnded(ending) => Some((current, ending)),
            Event::EarlierTurnEnded { turn, ending } => Some((*turn, ending)),
            _ => None,
        })
    }

    /// The text of every session.
    pub fn told_user(&self) -> String {
        self.entries.iter().filter_map(|entry| entry.event.message_chunk()).collect()
    }

    /// What came for the session of the latest prompt, which is the one that the user has open.
    pub fn in_view(&self) -> impl Iterator<Item = &Entry> {
        let mut open = 1;
        self.entries.iter().filter(move |entry| {
            if matches!(entry.event, Event::Prompted { .. }) {
                open = entry.session;
            }
            entry.session == open
        })
    }

    /// Whether the user cancelled, or killed the agent, while this turn was under way or just after.
    pub fn was_cancelled(&self, turn: usize) -> bool {
        let mut current = 0;
        self.events().any(|event| {
            if let Event::Prompted { turn, .. } = event {
                current = *turn;
            }
            current == turn && matches!(event, Event::Cancelled | Event::Killed)
        })
    }

    /// The agent's answers to `session/new`. The first is that of session 1.
    pub fn new_sessions(&self) -> impl Iterator<Item = &Value> + Clone {
        let answers = self.messages.iter().filter(|(method, _)| method == "session/new");
        answers.map(|(_, answer)| answer)
    }

    pub fn responses(&self) -> impl Iterator<Item = (&Errand, &Result<Value, String>)> + Clone {
        self.events().filter_map(|event| match event {
            Event::Responded(errand, outcome) => Some((errand, outcome)),
            _ => None,
        })
    }

    /// `None` for an id that the model never gave.
    pub fn session_of_call(&self, id: &str) -> Option<usize> {
        self.call_by_id.get(id).map(|&call| self.calls[call].session)
    }

    /// The last time that a call reached the world.
    pub fn execution_of(&self, call: usize) -> Option<&Execution> {
        self.executions().rfind(|run| run.arrival.call == Some(call))
    }

    /// A key that sorts steps as the script lists them, with a helper's below the step that asked.
    /// It does not depend on which of two helpers came first.
    pub fn script_order(&self, position: Position) -> Vec<Position> {
        let mut path = vec![position];
        while let Some(asked_at) = self.conversations[path[0].conversation].asked_at {
            path.insert(0, asked_at);
        }
        path
    }
}

/// The result of a reply's call at `index`, in a history without the kit's ids. It goes by the id
/// that the call has there if that tells it from its neighbours, and else by order.
fn result_by_place<'a>(
    before: &Request,
    after: &'a Request,
    index: usize,
) -> Option<&'a ToolResult> {
    fn ids(request: &Request) -> impl Iterator<Item = &String> {
        request.messages().into_iter().flat_map(|message| message.calls()).map(|call| &call.id)
    }
    let new_ids = Vec::from_iter(ids(after).skip(ids(before).count()));
    let mut results = after.results().skip(before.results().count());
    match new_ids.get(index) {
        Some(id) if !id.is_empty() && new_ids.iter().filter(|other| *other == id).count() == 1 => {
            results.find(|result| result.id == **id)
        }
        _ => results.nth(index),
    }
}
