//! What the model answers, and the ways in which that goes wrong.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Call, Wire};

/// The message of a 400 that has no remedy.
pub const BAD_REQUEST: &str = "The request could not be processed.";

/// With no text and no calls it is an empty reply. A call whose `args` is a string has malformed arguments.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    /// Names the script position, in `[a-z0-9_]`. Dialects derive message ids from it.
    pub key: String,
    pub thinking: Option<String>,
    pub text: Option<String>,
    pub calls: Vec<Call>,
    pub ending: Ending,
    pub failure: Option<Failure>,
    pub usage: Usage,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub wire: Vec<Wire>,
    /// The service's own summary of the history. It comes before all else.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
    /// In tokens, if it is the script's window that the request overflows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub context_window: Option<usize>,
}

/// Why the model stopped.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    #[default]
    Complete,
    /// The token limit falls inside the last call's arguments, or after the text if there is no call.
    TokenLimit,
    /// The last call's arguments are cut likewise, but the stop reason is the ordinary one.
    SilentCut,
    Refusal,
    /// A stop reason that no client knows.
    Unknown,
}

/// How the service fails to deliver a reply.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Failure {
    RateLimit {
        retry_after: Duration,
    },
    /// A 400, which is not worth retrying.
    BadRequest,
    /// The key is not valid.
    Unauthorized,
    /// The key may not use the model.
    Forbidden,
    /// No wait helps, though most services send it with the status of a rate limit.
    QuotaExhausted,
    ServerError,
    Overloaded,
    ContextOverflow,
    /// A stream starts, with the reply's content if it has any, and then nothing more comes.
    /// Without a stream nothing comes at all.
    Stall,
    /// The reply's content is streamed, and an error event comes in place of its end.
    StreamError,
    /// The reply's content is streamed, and the stream closes cleanly with no final event.
    StreamClosed,
    /// The reply's content is streamed, and the connection is reset.
    StreamReset,
}

/// In tokens.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    /// All of the request, cached or not.
    pub input: usize,
    /// The part of `input` that a prefix cache served.
    pub cached: usize,
    pub output: usize,
}

impl Reply {
    /// The key of a summary that this step of a conversation scripts.
    pub fn key_of_summary(conversation: usize, step: usize) -> String {
        format!("summary_{conversation}_{step}")
    }

    /// Whether a stream stalls before any content.
    pub fn stalls_at_once(&self) -> bool {
        self.failure == Some(Failure::Stall)
            && self.thinking.is_none()
            && self.text.is_none()
            && self.calls.is_empty()
    }

    /// Whether it arrives and asks for no call.
    pub fn is_final(&self) -> bool {
        self.calls.is_empty() && self.failure.is_none()
    }
}
