//! What happened in one play: all that checks and reports may read.

mod conversation;
pub mod describe;
mod diff;
mod errand;
mod event;
pub mod file;
mod files;
mod guesses;
mod join;
mod mcp;
mod queries;
mod recorder;
mod request;
mod shared;

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tableread_script::world::State;

pub use self::conversation::{
    Answer, Consent, Conversation, LEAD, OwnCall, Position, Proposal, Proposed, Route,
};
pub use self::errand::Errand;
pub use self::event::{
    Approval, Arrival, Awaited, Change, Entry, Event, Exchange, Execution, Expiry, OtherRequest,
    ProbeAnswer, Rejection, Sequel, Time, Unrouted,
};
pub use self::files::*;
pub use self::mcp::*;
pub use self::recorder::{EventId, Recorder};
pub use self::request::Request;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Trace {
    #[serde(rename = "events")]
    pub entries: VecDeque<Entry>,
    /// How many of the oldest events made room for newer ones. Only a served script has a budget.
    #[serde(skip)]
    pub dropped: usize,
    /// The first refused, unrouted or unmatched request among those. It still decides the verdict.
    #[serde(skip)]
    pub dropped_failure: Option<Event>,
    pub conversations: Vec<Conversation>,
    /// Every call that the model proposed. Events refer to them by index.
    pub calls: Vec<Proposed>,
    /// The tools that are known to report each of their calls, under the script's names.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub wrapped_tools: BTreeSet<String>,
    /// The agent's answer to `initialize`.
    pub greeting: Value,
    /// The store at the end.
    pub state: State,
    /// The files that checks look at, at the end.
    pub files: BTreeMap<String, String>,
    /// Those of them that could not be read whole, and why.
    #[serde(default)]
    pub unread_files: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "FileFacts::is_empty")]
    pub file_facts: FileFacts,
    /// The agent's ACP messages by method.
    pub messages: Vec<(String, Value)>,
    pub exit: Exit,
    /// Why the play stopped early.
    pub breakage: Option<Breakage>,
    /// The end of the agent's stderr.
    pub stderr: String,
    #[serde(skip)]
    call_by_id: HashMap<String, usize>,
}

/// What the agent did once its stdin had closed.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Exit {
    pub has_exited: bool,
    /// How it broke the protocol on its way out.
    pub noise: Option<String>,
    /// The programs that outlived it. `None` if no check asked, or if the system cannot show them.
    pub orphans: Option<Vec<String>>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Breakage {
    pub kind: BreakageKind,
    pub what: String,
    pub help: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BreakageKind {
    /// The agent would not start, so nothing was tested.
    SetUp,
    /// The kit or its machine ran out of something, so nothing that the agent did counts.
    Exhausted,
    /// It did not start in time.
    Silent,
    Hung,
    /// It crashed or broke the protocol.
    Broke,
    /// It asked for one step of the script again and again.
    Repeats,
    /// A tool that its manifest promises does not reach the kit, so no run of it would show.
    Unreached,
}

impl Breakage {
    pub fn new(kind: BreakageKind, what: impl Into<String>, help: impl Into<String>) -> Self {
        Self { kind, what: what.into(), help: help.into() }
    }
}
