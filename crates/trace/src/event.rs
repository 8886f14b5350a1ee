//! The events of a play.

use std::time::{Duration, TryFromFloatSecsError};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tableread_base::chat::{Delivery, Media};
use tableread_script::user;
use tableread_script::world::{Action, Item};

use crate::{Answer, Consent, Errand, McpEvent, Position, Request, Route};

/// Since the play began, by the wall clock. A file gives it in seconds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "f64", into = "f64")]
pub struct Time(pub Duration);

/// An event, and when and where it happened.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Entry {
    pub at: Time,
    /// Which start of the agent, from 1; 0 where the kit starts none.
    pub process: usize,
    /// From 1; 0 before the first. Requests and calls name none, so they get the user's current one.
    pub session: usize,
    #[serde(flatten)]
    pub event: Event,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    Started,
    SessionOpened,
    Requested(Errand),
    /// With the result, or the text of the error.
    Responded(Errand, Result<Value, String>),
    /// The script needs this, and the agent does not advertise it. The play ends here.
    Lacked(String),
    Prompted {
        turn: usize,
        text: String,
        /// What was attached.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        media: Vec<Media>,
    },
    Exchanged(Box<Exchange>),
    Answered(Box<OtherRequest>),
    Rejected(Box<Rejection>),
    Unrouted(Box<Unrouted>),
    Asked(Approval),
    Ran(Box<Execution>),
    Cancelled,
    Killed,
    /// An MCP connection's first message.
    Connected,
    Disconnected,
    Mcp(McpEvent),
    Updated(Value),
    /// The method of a request for a file or a terminal.
    ClientCall(String),
    UnknownRequest(String),
    Probed(ProbeAnswer),
    /// A stop reason, or an error.
    TurnEnded(Result<String, String>),
    /// The same for a turn that went on while the next one began.
    EarlierTurnEnded {
        turn: usize,
        ending: Result<String, String>,
    },
    /// The agent did nothing for this long by its own clock, and the kit went on.
    Settled {
        window: Time,
    },
    Expired(Expiry),
    InputClosed,
    /// With its status.
    Exited(String),
}

/// A model request and its reply.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Exchange {
    pub request: Request,
    pub answer: Answer,
    pub turn: usize,
    #[serde(flatten)]
    pub delivery: Delivery,
    /// When the request arrived.
    pub asked: Time,
    /// When the reply went out, if it did.
    pub answered: Option<Time>,
}

/// A request that plays no step, such as one for embeddings.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct OtherRequest {
    /// `embeddings`, `moderations` or `stored`.
    pub operation: String,
    pub method: String,
    /// Without the query, which may hold a key.
    pub path: String,
    pub turn: usize,
    /// The texts that it gave to embed or to moderate.
    pub inputs: Vec<String>,
    /// It gave token ids, which the kit cannot read.
    pub has_token_ids: bool,
    /// Why the script could not answer it.
    pub lack: Option<String>,
    pub request: Request,
}

/// A model request that the real service would reject.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Rejection {
    pub rule: String,
    pub message: String,
    pub request: Request,
}

/// An HTTP request that reached no dialect: no route has its path, or its body was not read whole.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Unrouted {
    pub method: String,
    /// Without the query, which may hold a key.
    pub path: String,
    pub request: Request,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Approval {
    /// `None` when the request matches no call of the model.
    pub call: Option<usize>,
    /// The other calls of that reply that it shows, and that its answer so goes for.
    #[serde(default)]
    pub also: Vec<usize>,
    pub title: String,
    /// All that the agent gave the user to go by.
    pub shown: String,
    pub allowed: bool,
    /// The kinds of option that it offered.
    #[serde(default)]
    pub options: Vec<user::Answer>,
    /// What the script has the user answer. `None` after a cancel.
    pub wanted: Option<user::Answer>,
    /// The option that the user picked. `None` if the outcome was `cancelled`.
    pub chosen: Option<user::Answer>,
    /// When the user's answer went out, if it did.
    pub answered: Option<Time>,
}

/// A call as it reached the world.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Arrival {
    /// `None` when the model proposed nothing like it.
    pub call: Option<usize>,
    pub consent: Consent,
    pub connection: usize,
    /// It came from a wrapped tool in the agent, not over MCP.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_wrapped: bool,
    pub turn: usize,
    pub tool: String,
    pub args: Item,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Execution {
    #[serde(flatten)]
    pub arrival: Arrival,
    pub result: Result<String, String>,
    /// The images and files of the result.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub media: Vec<Media>,
    pub change: Option<Change>,
    /// When the result went out, if it did.
    pub answered: Option<Time>,
}

/// What a call did to the store.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Change {
    pub action: Action,
    pub collection: String,
    pub id: String,
}

/// The answer to a request of an unknown method.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ProbeAnswer {
    /// The error that ACP asks for.
    MethodNotFound,
    Other(String),
}

/// The kit stopped waiting for something that had not happened.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Expiry {
    pub awaited: Awaited,
    pub sequel: Sequel,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Awaited {
    StartUp,
    EndOfTurn,
    Exit,
    /// The agent kept working or computing, and got no further.
    Settling,
    /// The roles that a step's `after` names.
    Roles(Vec<String>),
    /// The other helpers of this role, for a step's `gather`.
    Gathering(String),
    /// The write or the end of a helper's sibling.
    Sibling,
}

/// What a helper that was waited for in vain did afterwards.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sequel {
    Nothing,
    /// It acted as soon as the kit let the other go on, so it had been waiting for that one.
    InTurn,
    /// It acted at a time of its own, so it had only been slow.
    Late,
}

impl Event {
    pub fn exchange(&self) -> Option<&Exchange> {
        match self {
            Self::Exchanged(exchange) => Some(exchange),
            _ => None,
        }
    }

    pub fn other_request(&self) -> Option<&OtherRequest> {
        match self {
            Self::Answered(other) => Some(other),
            _ => None,
        }
    }

    pub fn message_chunk(&self) -> Option<&str> {
        match self {
            Self::Updated(update) if update["sessionUpdate"] == "agent_message_chunk" => {
                update["content"]["text"].as_str()
            }
            _ => None,
        }
    }

    pub fn request(&self) -> Option<&Request> {
        match self {
            Self::Exchanged(exchange) => Some(&exchange.request),
            Self::Answered(other) => Some(&other.request),
            Self::Rejected(rejection) => Some(&rejection.request),
            Self::Unrouted(unrouted) => Some(&unrouted.request),
            _ => None,
        }
    }

    pub(crate) fn request_mut(&mut self) -> Option<&mut Request> {
        match self {
            Self::Exchanged(exchange) => Some(&mut exchange.request),
            Self::Answered(other) => Some(&mut other.request),
            Self::Rejected(rejection) => Some(&mut rejection.request),
            Self::Unrouted(unrouted) => Some(&mut unrouted.request),
            _ => None,
        }
    }

    /// Whether it is a request that the service or the script could not answer.
    pub(crate) fn is_failed_request(&self) -> bool {
        match self {
            Self::Exchanged(exchange) => matches!(exchange.answer.route, Route::Unmatched { .. }),
            Self::Answered(other) => other.lack.is_some(),
            other => matches!(other, Self::Rejected(_) | Self::Unrouted(_)),
        }
    }
}

impl Unrouted {
    /// An agent may well ask whether anything listens, or what kind of server does.
    pub fn is_probe(&self, probed_paths: &[String]) -> bool {
        matches!(self.method.as_str(), "HEAD" | "OPTIONS")
            || self.request.status == 404 && probed_paths.contains(&self.path)
    }
}

impl Approval {
    pub fn calls(&self) -> impl Iterator<Item = usize> + use<'_> {
        self.call.iter().chain(&self.also).copied()
    }

    pub fn covers(&self, call: usize) -> bool {
        self.calls().any(|covered| covered == call)
    }
}

impl Exchange {
    pub fn position(&self) -> Option<Position> {
        self.answer.route.position()
    }

    pub fn conversation(&self) -> Option<usize> {
        self.answer.route.conversation()
    }

    pub(crate) fn is_final_answer_of(&self, conversation: usize) -> bool {
        self.position().is_some_and(|at| at.conversation == conversation)
            && self.answer.final_text.is_some()
    }
}

impl TryFrom<f64> for Time {
    type Error = TryFromFloatSecsError;

    fn try_from(seconds: f64) -> Result<Self, Self::Error> {
        Duration::try_from_secs_f64(seconds).map(Self)
    }
}

impl From<Time> for f64 {
    fn from(time: Time) -> f64 {
        time.0.as_secs_f64()
    }
}
