//! Threads: conversations that the service holds, so that a request sends only its new messages.

#[cfg(test)]
mod tests;

use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::parse::parse;
use super::request::{Request, Thread};
use super::rules::{MALFORMED_BODY, THREAD_FIELDS, THREAD_NOT_FOUND};
use crate::store::{Store, Stored};
use crate::{Refusal, Switches, json};

/// The whole history of a request that has a `thread`, as JSON.
pub struct Transcript(String);

/// What a thread holds. It is a request itself, so that `parse` reads it.
#[derive(Deserialize, Serialize)]
struct History<'a> {
    #[serde(borrow)]
    model: &'a RawValue,
    #[serde(borrow)]
    system: Option<&'a RawValue>,
    #[serde(borrow)]
    tools: Option<&'a RawValue>,
    /// Last, so that the store can share what comes before the new ones.
    #[serde(borrow)]
    messages: Vec<&'a RawValue>,
}

/// Adds to `sent` what its thread holds. Gives the whole history, for `keep`, unless there is no thread.
pub fn resume(
    sent: &mut Request,
    body: &[u8],
    switches: &Switches,
    store: &Store,
) -> Result<Option<Transcript>, Refusal> {
    let Some(thread) = &sent.thread else { return Ok(None) };
    let malformed = |cause: String| MALFORMED_BODY.refusal(cause);
    let new: History = json::body(body).map_err(malformed)?;
    let Thread::Continue { previous_message_id } = thread else {
        return Ok(Some(Transcript(new.to_json())));
    };

    let previous =
        store.find(previous_message_id).filter(|_| previous_message_id.starts_with("msg_"));
    let previous = previous.ok_or_else(|| {
        THREAD_NOT_FOUND
            .refusal("No thread state was found for the requested `previous_message_id`.")
    })?;
    for (field, _) in
        [("system", new.system), ("tools", new.tools)].iter().filter(|(_, value)| value.is_some())
    {
        switches.enforce(
            THREAD_FIELDS
                .refusal(format!("{field}: only the request that creates a thread may set it")),
        )?;
    }

    let mut history = History::after(&previous);
    let held = history.messages.len();
    history.messages.extend(new.messages);
    let history = history.to_json();
    let whole = parse(history.as_bytes()).map_err(malformed)?;
    // The limit on cache marks is for one request, so the count stays.
    (sent.system, sent.tools, sent.messages, sent.held) =
        (whole.system, whole.tools, whole.messages, held);
    Ok(Some(Transcript(history)))
}

/// Holds `content` as the reply to `history`, and gives the id by which a request continues from it.
pub fn keep(
    Transcript(history): &Transcript,
    key: &str,
    content: &impl Serialize,
    store: &Store,
) -> String {
    let output = serde_json::json!({"role": "assistant", "content": content}).to_string();
    // The history tells apart conversations that are at the same step.
    let tag = FixedState::default().hash_one((history, key, &output));
    store.keep(tag, history, || output);
    format!("msg_{tag:016x}")
}

impl<'a> History<'a> {
    fn after(previous: &'a Stored) -> Self {
        let mut history: Self = serde_json::from_str(&previous.input).expect("`to_json` wrote it");
        history.messages.push(serde_json::from_str(&previous.output).expect("`keep` wrote it"));
        history
    }

    fn to_json(&self) -> String {
        serde_json::to_string(self).expect("raw values are JSON")
    }
}
