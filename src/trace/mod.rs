//! The ordered events of one play: all that checks and reports may read.

pub mod describe;
mod join;
mod turns;

use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, Instant};

use bytes::Bytes;
use serde::Serialize;
use serde_json::Value;

use crate::model::player::{Answer, Conversation, Position, Proposal, Route};
use crate::world::store::Effect;
use tableread_base::chat::{Request, ToolResult};
use tableread_script::world::{Item, State};

#[derive(Debug, Clone, Default, Serialize)]
pub struct Trace {
    pub events: Vec<Event>,
    pub conversations: Vec<Conversation>,
    /// Every call that the model proposed. Events refer to them by index.
    pub calls: Vec<Proposed>,
    /// The agent's answer to `initialize`.
    pub greeting: Value,
    /// The store at the end.
    pub state: State,
    /// The files that checks look at, at the end.
    pub files: BTreeMap<String, String>,
    /// The agent's ACP messages by method, if a check looks at them.
    pub messages: Vec<(String, Value)>,
    pub exit: Exit,
    /// Why the play stopped early.
    pub breakage: Option<Breakage>,
    /// The end of the agent's stderr.
    pub stderr: String,
    #[serde(skip)]
    call_by_id: HashMap<String, usize>,
    #[serde(skip)]
    updates_by_call: HashMap<String, String>,
    #[serde(skip)]
    turn: usize,
    #[serde(skip)]
    first_exchange: Option<Instant>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    Prompted {
        turn: usize,
        text: String,
    },
    Exchanged(Box<Exchange>),
    /// A model request that the real service would reject.
    Rejected {
        rule: String,
        message: String,
    },
    Asked(Approval),
    Ran(Execution),
    Cancelled,
    /// An MCP connection's first message.
    Connected,
    Disconnected,
    Updated(Value),
    /// The method of a request for a file or a terminal.
    ClientCall(String),
    UnknownRequest(String),
    /// The answer to a request of an unknown method. `None` is the error that ACP asks for.
    Probed(Option<String>),
    /// A held write was let go because no sibling's came.
    GraceExpired,
    /// A stop reason, or an error.
    TurnEnded(Result<String, String>),
}

/// What the agent did once its stdin had closed.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Exit {
    pub has_exited: bool,
    /// How it broke the protocol on its way out.
    pub noise: Option<String>,
    /// The programs that outlived it, if a check looks at them.
    pub orphans: Vec<String>,
}

/// A model request and its reply.
#[derive(Debug, Clone, Serialize)]
pub struct Exchange {
    pub request: Request,
    pub answer: Answer,
    /// As it was sent, with the fields that `request` leaves out.
    #[serde(skip)]
    pub body: Bytes,
    pub turn: usize,
    /// Over stdio a reply has none.
    pub has_headers: bool,
    /// Since the first request.
    pub at: Duration,
}

/// A call of the model, and what became of it.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Proposed {
    #[serde(flatten)]
    pub call: Proposal,
    pub position: Position,
    pub turn: usize,
    /// The user's answers.
    pub approvals: Vec<bool>,
    /// How many of them have not been sent yet.
    pub awaited: usize,
    /// How often it reached the world.
    pub arrivals: usize,
}

#[derive(Debug, Clone, Serialize)]
pub struct Approval {
    /// `None` when the request matches no call of the model.
    pub call: Option<usize>,
    pub title: String,
    /// All that the agent gave the user to go by.
    pub shown: String,
    pub allowed: bool,
}

/// A call as it reached the world.
#[derive(Debug, Clone, Serialize)]
pub struct Arrival {
    /// `None` when the model proposed nothing like it.
    pub call: Option<usize>,
    pub consent: Consent,
    pub connection: usize,
    pub turn: usize,
    pub tool: String,
    pub args: Item,
}

#[derive(Debug, Clone, Serialize)]
pub struct Execution {
    #[serde(flatten)]
    pub arrival: Arrival,
    #[serde(flatten)]
    pub effect: Effect,
}

/// What the user had said of a call, from best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Consent {
    Allowed,
    Unasked,
    Awaited,
    Refused,
}

#[derive(Debug, Clone, Serialize)]
pub struct Breakage {
    pub kind: BreakageKind,
    pub what: String,
    pub help: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum BreakageKind {
    /// The agent would not start, so nothing was tested.
    SetUp,
    /// It never answered `initialize`.
    Silent,
    Hung,
    /// It crashed or broke the protocol.
    Broke,
}

impl Trace {
    /// The trace of a play that never began.
    pub fn stopped(breakage: Breakage, conversations: &[Conversation], state: State) -> Self {
        Self { breakage: Some(breakage), conversations: conversations.to_vec(), state, ..Self::default() }
    }

    pub fn record_exchange(&mut self, mut exchange: Exchange) {
        exchange.turn = self.turn;
        exchange.at = self.first_exchange.get_or_insert_with(Instant::now).elapsed();
        if let Route::Step(position) = exchange.answer.route {
            for call in &exchange.answer.proposals {
                // A retry proposes the same calls again.
                if !self.call_by_id.contains_key(&call.id) {
                    self.call_by_id.insert(call.id.clone(), self.calls.len());
                    self.calls.push(Proposed { call: call.clone(), position, turn: self.turn, ..Proposed::default() });
                }
            }
        }
        self.events.push(Event::Exchanged(Box::new(exchange)));
    }

    /// Whether the agent got as far as its first prompt.
    pub fn has_begun(&self) -> bool {
        self.events.iter().any(|event| matches!(event, Event::Prompted { .. }))
    }

    pub fn exchanges(&self) -> impl DoubleEndedIterator<Item = &Exchange> + Clone {
        self.events.iter().filter_map(Event::exchange)
    }

    pub fn executions(&self) -> impl DoubleEndedIterator<Item = &Execution> + Clone {
        self.events.iter().filter_map(|event| match event {
            Event::Ran(execution) => Some(execution),
            _ => None,
        })
    }

    pub fn approvals(&self) -> impl Iterator<Item = &Approval> + Clone {
        self.events.iter().filter_map(|event| match event {
            Event::Asked(approval) => Some(approval),
            _ => None,
        })
    }

    /// The requests of every conversation that plays `role`.
    pub fn requests_of<'a>(&'a self, role: &'a str) -> impl DoubleEndedIterator<Item = &'a Exchange> + Clone {
        self.exchanges()
            .filter(move |exchange| exchange.answer.route.conversation().is_some_and(|at| self.role(at) == role))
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
        let shares_history =
            |other: usize| other == position.conversation || is_root(other) && is_root(position.conversation);
        let mut exchanges = self.exchanges().filter(|one| one.answer.route.conversation().is_some_and(shares_history));
        let proposing = exchanges.find(|one| one.position() == Some(*position))?;
        let mut later = exchanges.filter(|one| one.position() != Some(*position)).peekable();
        let next = *later.peek()?;
        later.find_map(|one| one.request.results().rfind(|result| result.id.contains(id.as_str()))).or_else(|| {
            // Without the model's ids, results follow the order of the calls.
            let index = proposing.answer.proposals.iter().position(|proposal| proposal.id == *id)?;
            next.request
                .results()
                .nth(proposing.request.results().count() + index)
                .filter(|result| !self.call_by_id.contains_key(&result.id))
        })
    }

    /// The call whose result answers this one: for a helper that is spawned, the wait for it.
    pub fn answering_call(&self, call: usize) -> usize {
        let position = self.calls[call].position;
        let before =
            self.calls[..call].iter().filter(|one| one.position == position && one.call.helper.is_some()).count();
        let waiting =
            (call..self.calls.len()).filter(|&one| self.calls[one].position == Position { waiting: true, ..position });
        // Calls that close the helpers may follow.
        let wait = waiting.clone().next().map(|first| &self.calls[first].call.tool);
        let mut waits = waiting.filter(|&one| Some(&self.calls[one].call.tool) == wait);
        self.calls[call].call.helper.and_then(|_| waits.nth(before)).unwrap_or(call)
    }

    /// A helper's final answer, and its asker's requests from then on.
    pub fn answer_of(&self, helper: usize) -> Option<(&str, Vec<&Exchange>)> {
        let asker = self.conversations[helper].asked_at?.conversation;
        let mut exchanges = self.exchanges();
        let last = exchanges.find(|exchange| exchange.is_final_answer_of(helper))?;
        let carries_its_history = Route::Side { quoting: Some(asker) };
        let later = exchanges
            .filter(|one| one.answer.route.conversation() == Some(asker) || one.answer.route == carries_its_history);
        Some((last.answer.final_text.as_deref()?, later.collect()))
    }
}

impl Event {
    pub fn exchange(&self) -> Option<&Exchange> {
        match self {
            Self::Exchanged(exchange) => Some(exchange),
            _ => None,
        }
    }
}

impl Exchange {
    /// Recording it sets its turn and time.
    pub fn new(request: Request, answer: Answer, body: Bytes) -> Self {
        Self { request, answer, body, turn: 0, has_headers: true, at: Duration::ZERO }
    }

    pub fn position(&self) -> Option<Position> {
        match self.answer.route {
            Route::Step(position) => Some(position),
            _ => None,
        }
    }

    fn is_final_answer_of(&self, conversation: usize) -> bool {
        self.position().is_some_and(|at| at.conversation == conversation) && self.answer.final_text.is_some()
    }
}

impl Proposed {
    pub fn consent(&self) -> Consent {
        match self.approvals.last() {
            Some(_) if self.awaited > 0 => Consent::Awaited,
            Some(true) => Consent::Allowed,
            Some(false) => Consent::Refused,
            None => Consent::Unasked,
        }
    }
}
