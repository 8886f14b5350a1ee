//! Reads what the real service sent: a chat completion, or one chunk of its stream.

use serde_json::Value;

use crate::read::{Draft, DraftCall, items, text};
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
        let (id, invocation) =
            (text(&piece["id"]), piece.get("custom").unwrap_or(&piece["function"]));
        let mut index = piece["index"].as_u64().unwrap_or(place);
        // Some servers give every call the same index, or none.
        let starts_a_call = !id.is_empty() && !text(&invocation["name"]).is_empty();
        let is_another = |call: &DraftCall| starts_a_call && !call.id.is_empty() && call.id != id;
        while index < u64::MAX && draft.calls.get(&index).is_some_and(is_another) {
            index += 1;
        }
        let call = draft.calls.entry(index).or_default();
        if call.id.is_empty() {
            call.id += id;
        }
        add_invocation(call, invocation);
    }
    if message["function_call"].is_object() {
        add_invocation(draft.calls.entry(0).or_default(), &message["function_call"]);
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

fn add_invocation(call: &mut DraftCall, piece: &Value) {
    // Some servers repeat the name in every fragment.
    if call.name != text(&piece["name"]) {
        call.name += text(&piece["name"]);
    }
    call.arguments += text(&piece["arguments"]);
    if let Some(input) = piece["input"].as_str() {
        call.input.get_or_insert_default().push_str(input);
    }
}
