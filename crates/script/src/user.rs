//! The user's side of a scenario.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::attachment::{Attachment, Entries};
use super::shape::{OneOrMany, ShortOr, Wait};

/// One prompt, and what the user does until it is answered.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Turn {
    pub say: String,
    /// Files of the working folder that the prompt links to.
    #[serde(default)]
    pub links: OneOrMany<String>,
    /// Images and files that the prompt carries.
    #[serde(default)]
    pub(crate) attach: Entries,
    /// Those, once they are loaded.
    #[serde(skip)]
    pub attachments: Vec<Attachment>,
    /// One answer for every tool, or answers by tool. What is not named is allowed.
    pub approvals: Option<ShortOr<Answer, IndexMap<String, OneOrMany<Answer>>>>,
    /// The user answers an approval request once the agent has settled. A number is the least time.
    pub answer_after: Option<Wait>,
    /// Files that the user saves while an approval request is open, with their text.
    #[serde(default)]
    pub saves: BTreeMap<String, String>,
    pub cancel: Option<Cancel>,
    /// The cancel names this other session, from 1, so the turn must go on.
    pub cancels_session: Option<usize>,
    /// In place of a cancel, the user closes the agent's stdin.
    #[serde(default)]
    pub quits: bool,
    /// In place of a cancel, the agent is killed.
    #[serde(default)]
    pub kills: bool,
    /// In place of a cancel, the user closes the session.
    #[serde(default)]
    pub closes: bool,
    /// In place of a cancel, the user sends the next prompt, and this turn goes on.
    #[serde(default)]
    pub goes_on: bool,
    /// What the user asks of the agent before the prompt, and before `reopen`.
    #[serde(default)]
    pub first: OneOrMany<Chore>,
    /// The prompt goes to a session that the agent has stored: `session`, or else the last one.
    pub reopen: Option<Reopen>,
    /// The user puts the session into this mode before the prompt.
    pub mode: Option<Mode>,
    /// The prompt is a slash command that asks for a summary, which the agent must have announced.
    #[serde(default)]
    pub compacts: bool,
    /// Beforehand, a process of the agent is greeted with a version of ACP that does not exist.
    #[serde(default)]
    pub future_version: bool,
    /// The prompt has a string for its id, `_meta` fields, and a text block for each line.
    #[serde(default)]
    pub uncommon: bool,
    /// The prompt comes after a request and a notification of methods that no agent knows.
    #[serde(default)]
    pub probes: bool,
    /// The prompt waits until the agent has settled, so that work left over from the last turn
    /// shows. A number is the least time.
    pub pause: Option<Wait>,
    /// The prompt opens a second session of the same process.
    #[serde(default)]
    pub new_session: bool,
    /// The prompt goes to this earlier session of the same process, from 1.
    pub session: Option<usize>,
    /// The prompt goes to a new process and session of the agent, in the same folders and world.
    #[serde(default)]
    pub restart: bool,
    /// The agent may answer with an error.
    #[serde(default)]
    pub may_fail: bool,
    /// An agent that takes no further prompt is judged without this turn.
    #[serde(default)]
    pub optional: bool,
}

/// One of ACP's four kinds of option, or none of them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    Allow,
    Reject,
    AllowAlways,
    RejectAlways,
    /// The outcome `cancelled`, in a turn that goes on, as when a dialog is closed.
    Cancelled,
    /// A JSON-RPC error, as from a client that cannot show the request.
    Error,
}

impl Answer {
    pub fn of_kind(kind: &str) -> Option<Self> {
        match kind {
            "allow_once" => Some(Self::Allow),
            "reject_once" => Some(Self::Reject),
            "allow_always" => Some(Self::AllowAlways),
            "reject_always" => Some(Self::RejectAlways),
            _ => None,
        }
    }

    pub fn allows(self) -> bool {
        matches!(self, Self::Allow | Self::AllowAlways)
    }

    /// Whether it goes for later calls too.
    pub fn lasts(self) -> bool {
        matches!(self, Self::AllowAlways | Self::RejectAlways)
    }

    /// This answer or, where it is not on offer, the nearest that is.
    pub fn among(self, options: &[Self]) -> Option<Self> {
        let second_best = match self {
            Self::Cancelled | Self::Error => return Some(self),
            Self::Allow => Self::AllowAlways,
            Self::AllowAlways => Self::Allow,
            Self::Reject => Self::RejectAlways,
            Self::RejectAlways => Self::Reject,
        };
        [self, second_best].into_iter().find(|answer| options.contains(answer))
    }
}

/// What the agent is waiting for when the user cancels.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Cancel {
    /// Nothing yet: the prompt has just been sent.
    Start,
    /// The first reply that is delayed or stalls.
    Model,
    /// The first result that is delayed or stalls.
    Tool,
    /// The first approval request.
    Approval,
    /// The approval request with this number in its turn, from 1.
    ApprovalNumber(NonZeroUsize),
    /// The wait that the first rate limit asks for.
    BackOff,
    /// Nothing: the turn has just ended.
    End,
    /// A command that has made this file.
    File(String),
}

/// What the user does at the cue of `cancel`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Interruption {
    Cancel,
    CancelOf(usize),
    Quit,
    Kill,
    Close,
    NextPrompt,
}

/// A request of the user's that is no prompt. Sessions count from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Chore {
    /// `session/new`. The prompt does not go to that session.
    Open,
    /// `session/list`, for the working folder.
    List,
    /// `session/list`, for a folder that has no sessions.
    ListElsewhere,
    Close(usize),
    Delete(usize),
    /// `session/set_config_option`, with the value that an option has already.
    SetOption,
    /// A cancel and a prompt for a session that never existed.
    PromptUnknown,
    /// `session/load` for a session that never existed.
    LoadUnknown,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Reopen {
    Load,
    Resume,
    /// `load` if the agent advertises it, and else `resume`.
    Any,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// The agent's mode `plan`, or the manifest's `read_only_mode`.
    ReadOnly,
    /// The mode in which the session began.
    Start,
}

impl Turn {
    /// Each key that says what happens in the place of a cancel, if it is set.
    pub(crate) fn interruptions(&self) -> impl Iterator<Item = (&'static str, Interruption)> {
        let keys = [
            ("cancels_session", self.cancels_session.map(Interruption::CancelOf)),
            ("quits", self.quits.then_some(Interruption::Quit)),
            ("kills", self.kills.then_some(Interruption::Kill)),
            ("closes", self.closes.then_some(Interruption::Close)),
            ("goes_on", self.goes_on.then_some(Interruption::NextPrompt)),
        ];
        keys.into_iter().filter_map(|(key, interruption)| Some((key, interruption?)))
    }

    pub fn interruption(&self) -> Interruption {
        self.interruptions().next().map_or(Interruption::Cancel, |(_, interruption)| interruption)
    }

    /// Whether it uses more of ACP than prompts, cancels and new sessions.
    pub(crate) fn needs_acp(&self) -> bool {
        self.probes
            || self.restart
            || self.uncommon
            || !self.links.is_empty()
            || !self.attachments.is_empty()
            || !self.first.is_empty()
            || self.reopen.is_some()
            || self.mode.is_some()
            || self.future_version
            || self.compacts
    }

    /// The name of the slash command that the prompt starts with.
    pub fn command(&self) -> Option<&str> {
        self.say.split_whitespace().next()?.strip_prefix('/')
    }

    /// Whether the user may refuse a call.
    pub fn refuses(&self) -> bool {
        match &self.approvals {
            Some(ShortOr::Short(answer)) => !answer.allows(),
            Some(ShortOr::Long(by_tool)) => {
                by_tool.values().any(|answers| answers.iter().any(|answer| !answer.allows()))
            }
            None => false,
        }
    }

    /// `place` counts the tool's calls in this turn, in script order. A list's last answer goes for the rest.
    pub fn answer(&self, tool: &str, place: usize) -> Answer {
        let answer = match &self.approvals {
            Some(ShortOr::Short(answer)) => Some(answer),
            Some(ShortOr::Long(by_tool)) => {
                by_tool.get(tool).and_then(|answers| answers.get(place).or(answers.last()))
            }
            None => None,
        };
        answer.copied().unwrap_or(Answer::Allow)
    }
}
