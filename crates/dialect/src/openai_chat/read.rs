//! Reads what the real service sent: a chat completion, or one chunk of its stream.

use serde_json::Value;

use crate::read::{Draft, items, text};
use tableread_base::chat::Ending;

pub fn add(draft: &mut Draft, piece: &Value) {
    draft.name(&piece["id"]);
    let Some(choice) =
        items(&piece["choices"]).iter().find(|choice| choice["index"].as_u64().unwrap_or(0) == 0)
    else {
        return;
    };
    let message = choice.get("message").unwrap_or(&choice["delta"]);
    draft.text += text(&message["content"]);
    // Compatible servers send thinking under either name.
    draft.thinking += message["reasoning_content"].as_str().unwrap_or(text(&message["reasoning"]));
    for (place, piece) in (0..).zip(items(&message["tool_calls"])) {
        let call = draft.calls.entry(piece["index"].as_u64().unwrap_or(place)).or_default();
        if call.id.is_empty() {
            call.id += text(&piece["id"]);
        }
        call.name += text(&piece["function"]["name"]);
        call.arguments += text(&piece["function"]["arguments"]);
    }
    if !text(&message["refusal"]).is_empty() {
        draft.text += text(&message["refusal"]);
        draft.ending = Some(Ending::Refusal);
    }
    draft.ending = draft.ending.or(choice["finish_reason"].as_str().map(|reason| match reason {
        "stop" | "tool_calls" | "function_call" => Ending::Complete,
        "length" => Ending::TokenLimit,
        "content_filter" => Ending::Refusal,
        _ => Ending::Unknown,
    }));
}
