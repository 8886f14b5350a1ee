//! Conversations, and what the model proposed in them.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tableread_base::chat::Reply;
use tableread_base::chat::cost::Cost;
use tableread_script::step::Fault;

/// The lead's conversation.
pub const LEAD: usize = 0;
const SUMMARY_MARK: &str = "(up to step ";

/// A place in one conversation's script.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Position {
    pub conversation: usize,
    pub step: usize,
    pub round: usize,
    /// The second half of a delegation, for agents that spawn a helper and then wait for it.
    pub waiting: bool,
}

/// One playing of a role.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Conversation {
    pub role: String,
    /// Empty for the lead.
    pub question: String,
    /// The step that delegated to it.
    pub asked_at: Option<Position>,
    /// The furthest step played.
    pub reached: Option<Position>,
    /// Its latest reply was final.
    pub finished: bool,
}

/// What the model made of a request.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Answer {
    pub route: Route,
    /// The tools offered, under the script's names where it has them, less a helper's finishing tool.
    pub offered: Vec<String>,
    pub reply: Reply,
    /// The reply's calls, in the script's terms.
    pub proposals: Vec<Proposal>,
    /// What the role answers, if this reply ends its work.
    pub final_text: Option<String>,
    pub cost: Cost,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Route {
    Step(Position),
    /// A title or a summary, and the conversation whose history it carries.
    Side {
        quoting: Option<usize>,
    },
    /// It is beyond the script's context window, so it plays no step.
    Overflowed {
        conversation: usize,
    },
    Unmatched {
        conversation: usize,
        why: String,
        help: String,
    },
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Proposal {
    pub id: String,
    pub tool: String,
    pub args: Value,
    /// The conversation that this call starts.
    pub helper: Option<usize>,
    /// Whether the request offered its tool.
    pub offered: bool,
    /// The fault of its step.
    pub fault: Option<Fault>,
    /// The manifest asks for it, not the script.
    pub is_plumbing: bool,
    /// The call as the agent got it, if one of its own tools stands for the script's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub own: Option<OwnCall>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct OwnCall {
    pub tool: String,
    pub args: Value,
}

/// A call of the model, and what became of it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Proposed {
    #[serde(flatten)]
    pub call: Proposal,
    pub position: Position,
    pub turn: usize,
    #[serde(default)]
    pub session: usize,
    /// The user's answers.
    pub approvals: Vec<bool>,
    /// How many of them have not been sent yet.
    pub awaited: usize,
    /// How often it reached the world.
    pub arrivals: usize,
    /// Its reply has not gone out, or went out after a cancel. A like call is then the likelier
    /// source of what arrives. Only recording needs this.
    #[serde(skip)]
    pub is_unexpected: bool,
}

/// What the user had said of a call, from best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Consent {
    Allowed,
    Unasked,
    Awaited,
    Refused,
}

impl Position {
    pub fn start(conversation: usize) -> Self {
        Self { conversation, ..Self::default() }
    }

    pub fn next_step(self) -> Self {
        Self { step: self.step + 1, ..Self::start(self.conversation) }
    }

    pub fn key(self) -> String {
        format!(
            "{}_{}_{}{}",
            self.conversation,
            self.step,
            self.round,
            if self.waiting { "w" } else { "" }
        )
    }

    /// The suffix keeps one id from being a prefix of another.
    pub fn call_id(self, index: usize) -> String {
        format!("call_{}_{index}_tr", self.key())
    }

    /// Agents may wrap an id, as in `tool__ID`.
    pub fn of_call_id(id: &str) -> Option<Self> {
        Self::of_id_ending(id.rsplit_once("call_")?.1)
    }

    /// For a history that has been rewritten as text.
    pub fn of_call_ids_in(text: &str) -> impl Iterator<Item = Self> {
        text.split("call_").skip(1).filter_map(Self::of_id_ending)
    }

    /// Words for a summary, by which a later request shows that it has come this far.
    pub fn mark(self) -> String {
        format!("{SUMMARY_MARK}{}_tr)", self.key())
    }

    pub fn of_marks_in(text: &str) -> impl Iterator<Item = Self> {
        text.split(SUMMARY_MARK).skip(1).filter_map(Self::of_id_ending)
    }

    fn of_id_ending(rest: &str) -> Option<Self> {
        let end = rest.find(|sign: char| !sign.is_ascii_digit() && !"_w".contains(sign))?;
        let numbers = rest[end..].starts_with("tr").then(|| &rest[..end])?;
        let waiting = numbers.contains('w');
        let mut numbers =
            numbers.split('_').map(|number| number.trim_end_matches('w').parse().ok());
        Some(Self {
            conversation: numbers.next()??,
            step: numbers.next()??,
            round: numbers.next()??,
            waiting,
        })
    }
}

impl Conversation {
    /// One that nobody delegated to.
    pub fn of(role: &str) -> Self {
        Self { role: role.to_owned(), ..Self::default() }
    }

    /// Whether it has asked for the step with this index, or a later one.
    pub fn has_reached(&self, step: usize) -> bool {
        self.reached.is_some_and(|reached| reached.step >= step)
    }

    /// Whether it is a helper that was asked for and has sent no request.
    pub fn is_yet_to_start(&self) -> bool {
        self.asked_at.is_some() && self.reached.is_none()
    }
}

impl Route {
    pub fn conversation(&self) -> Option<usize> {
        match self {
            Self::Step(Position { conversation, .. })
            | Self::Overflowed { conversation }
            | Self::Unmatched { conversation, .. } => Some(*conversation),
            Self::Side { .. } => None,
        }
    }

    pub fn position(&self) -> Option<Position> {
        match self {
            Self::Step(position) => Some(*position),
            _ => None,
        }
    }
}

impl Proposal {
    /// As the agent knows it, but for a prefix.
    pub fn own_tool(&self) -> &str {
        self.own.as_ref().map_or(&self.tool, |own| &own.tool)
    }

    pub fn own_args(&self) -> &Value {
        self.own.as_ref().map_or(&self.args, |own| &own.args)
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
