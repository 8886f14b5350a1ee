//! The ways in which a reply can be delivered, and which of them a request has room for.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Reply;
use crate::hash::{Sequence, stable_hash};

const MAX_SPREAD_SECONDS: f64 = 3600.0;

/// A way to deliver a reply.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Wire {
    /// Each text comes in two fragments, and the body in one piece.
    Plain,
    /// The seed cuts texts into fragments and the body into pieces, inside escapes and characters too.
    Uneven,
    /// The seed picks among the harmless shapes that the request has room for.
    Any,
    /// For `uneven` and `any`, in place of the run's.
    Seed(u64),
    /// In a stream, each character is a fragment of its own.
    Characters,
    /// In a stream, a fragment has this many characters.
    Chunks(usize),
    /// Arguments are written in ASCII, and fragments end inside their escapes.
    Escapes,
    /// The body comes in pieces, which end in the middle of characters and lines.
    Split,
    /// The body comes in pieces of this many bytes.
    Bytes(usize),
    /// The events of a stream come evenly over this many seconds.
    Spread(Spread),
    /// The lines of a stream end in CR LF.
    Crlf,
    /// In a stream of Chat Completions, the fragments of the calls' arguments take turns.
    Interleaved,
    /// In a stream of Chat Completions, the last fragment comes in the chunk with the finish reason.
    Packed,
    /// In a stream of Chat Completions, all calls come whole in one chunk.
    Joined,
    /// A stream has chunks that add nothing.
    EmptyChunks,
    /// In a stream of Chat Completions, every chunk has the usage and the last has only that, unasked.
    UsageChunks,
    /// A ping or a comment comes before each event of a stream.
    KeepAlive,
    /// No space follows the colon in the lines of a stream.
    NoSpace,
    /// In a stream, a call without arguments has no text for them, not even `{}`.
    NoArguments,
    /// In a stream of Chat Completions, a field that has nothing to add is empty or null.
    EmptyFields,
    /// In a stream of Chat Completions, the calls are numbered from 1.
    IndexFromOne,
    /// In a stream of Chat Completions, each call comes whole in a chunk of its own, with the index 0.
    SameIndex,
    /// The same, with no index.
    NoIndex,
    /// In a stream of Chat Completions, every fragment of a call has its id and name.
    RepeatedNames,
    /// A stream of Chat Completions closes right after the finish reason.
    EndsAtStop,
    /// Calls come under the stop reason of a final answer.
    CallsUnderStop,
    /// The ids of calls start again in each reply.
    ReusedIds,
    /// Calls have no id, or an empty one.
    NoIds,
    /// Calls name their tools as the server lists them, without the agent's prefix.
    BareNames,
    /// A stream's fault comes after this many events.
    CutAfter(usize),
    /// The last call is cut before the first character of its arguments.
    CutEarly,
    /// A server error is a connection that closes before any response.
    HangUp,
    /// A server error is a gateway's 502, whose body is HTML.
    Gateway,
    /// A rate limit has only `Retry-After`, in seconds.
    RetrySeconds,
    /// A rate limit has only `Retry-After`, as a date.
    RetryDate,
}

/// Seconds, up to an hour.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "f64", into = "f64")]
#[schemars(with = "f64")]
pub struct Spread(pub Duration);

/// What of a reply can reach the agent by the way in which it asked.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Delivery {
    /// Over stdio a reply has none.
    pub has_headers: bool,
    pub is_streamed: bool,
    /// Otherwise arguments that are no JSON arrive as `{}`.
    pub keeps_broken_arguments: bool,
    pub has_thinking: bool,
    pub quirks: Quirks,
}

/// What the services of a dialect are known to do.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Quirks {
    /// One chunk may carry any mix of calls, words, usage and the stop reason.
    pub mixed_chunks: bool,
    pub empty_chunks: bool,
    pub keep_alive: bool,
    /// A stream may leave out a space or a pair of braces that says nothing.
    pub terse_events: bool,
    pub calls_under_stop: bool,
    pub reused_ids: bool,
    pub no_ids: bool,
}

impl Wire {
    /// From each of these, the vendors' SDKs assemble the same reply as from a plain stream.
    pub const HARMLESS: [Self; 10] = [
        Self::Uneven,
        Self::Characters,
        Self::Escapes,
        Self::Crlf,
        Self::Interleaved,
        Self::Packed,
        Self::Joined,
        Self::EmptyChunks,
        Self::UsageChunks,
        Self::KeepAlive,
    ];
}

impl Delivery {
    pub fn has_room_for(&self, wire: Wire) -> bool {
        let Self { has_headers, is_streamed, quirks, .. } = *self;
        match wire {
            Wire::Plain | Wire::Any | Wire::Seed(_) | Wire::CutEarly | Wire::BareNames => true,
            Wire::Split
            | Wire::Bytes(_)
            | Wire::HangUp
            | Wire::Gateway
            | Wire::RetrySeconds
            | Wire::RetryDate => has_headers,
            Wire::Uneven
            | Wire::Characters
            | Wire::Chunks(_)
            | Wire::Spread(_)
            | Wire::Crlf
            | Wire::CutAfter(_) => is_streamed,
            Wire::Escapes => is_streamed && self.keeps_broken_arguments,
            Wire::Interleaved
            | Wire::Joined
            | Wire::Packed
            | Wire::UsageChunks
            | Wire::EmptyFields
            | Wire::IndexFromOne
            | Wire::SameIndex
            | Wire::NoIndex
            | Wire::RepeatedNames
            | Wire::EndsAtStop => is_streamed && quirks.mixed_chunks,
            Wire::EmptyChunks => is_streamed && quirks.empty_chunks,
            Wire::KeepAlive => is_streamed && quirks.keep_alive,
            Wire::NoSpace | Wire::NoArguments => is_streamed && quirks.terse_events,
            Wire::CallsUnderStop => quirks.calls_under_stop,
            Wire::ReusedIds => quirks.reused_ids,
            Wire::NoIds => quirks.no_ids,
        }
    }
}

impl Reply {
    pub fn has(&self, wire: Wire) -> bool {
        self.wire.contains(&wire)
    }

    /// The value of the first wire that `read` takes.
    pub fn setting<T>(&self, read: impl Fn(Wire) -> Option<T>) -> Option<T> {
        self.wire.iter().copied().find_map(read)
    }

    pub fn spread(&self) -> Option<Duration> {
        self.setting(|wire| if let Wire::Spread(spread) = wire { Some(spread.0) } else { None })
    }

    /// Numbers that follow from the seed and the step.
    pub fn sequence(&self) -> Sequence {
        Sequence(self.seed().unwrap_or_default() ^ stable_hash(self.key.as_bytes()))
    }

    /// Leaves nothing to the seed that a trace would not show.
    pub fn settle_wire(&mut self, seed: u64, delivery: &Delivery) {
        if self.seed().is_none() && (self.has(Wire::Any) || self.has(Wire::Uneven)) {
            self.wire.push(Wire::Seed(seed));
        }
        if self.has(Wire::Any) {
            let mut sequence = self.sequence();
            let picked = Wire::HARMLESS.into_iter().filter(|_| sequence.below(3) == 0);
            self.wire.retain(|wire| *wire != Wire::Any);
            self.wire.extend(picked.filter(|wire| delivery.has_room_for(*wire)));
        }
    }

    fn seed(&self) -> Option<u64> {
        self.setting(|wire| if let Wire::Seed(seed) = wire { Some(seed) } else { None })
    }
}

impl TryFrom<f64> for Spread {
    type Error = String;

    fn try_from(seconds: f64) -> Result<Self, String> {
        match Duration::try_from_secs_f64(seconds) {
            Ok(time) if seconds <= MAX_SPREAD_SECONDS => Ok(Self(time)),
            _ => Err(format!("expected seconds from 0 to {MAX_SPREAD_SECONDS}")),
        }
    }
}

impl From<Spread> for f64 {
    fn from(spread: Spread) -> f64 {
        spread.0.as_secs_f64()
    }
}
