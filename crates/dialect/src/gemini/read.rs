//! Reads what the real service sent: generated content, whole or one chunk of it.

use serde_json::Value;

use crate::read::{Draft, items, text};
use tableread_base::chat::Ending;

pub fn add(draft: &mut Draft, piece: &Value) {
    draft.name(&piece["responseId"]);
    let candidate = &piece["candidates"][0];
    for part in items(&candidate["content"]["parts"]) {
        if let Some(call) = part.get("functionCall") {
            draft.push_call(
                &call["id"],
                &call["name"],
                call.get("args").map(Value::to_string).unwrap_or_default(),
            );
        } else if part["thought"] == true {
            draft.thinking += text(&part["text"]);
        } else {
            draft.text += text(&part["text"]);
        }
    }
    draft.ending = match text(&candidate["finishReason"]) {
        "" if piece["promptFeedback"]["blockReason"].is_string() => Some(Ending::Refusal),
        "" => draft.ending,
        "STOP" => Some(Ending::Complete),
        "MAX_TOKENS" => Some(Ending::TokenLimit),
        "SAFETY" | "RECITATION" | "BLOCKLIST" | "PROHIBITED_CONTENT" | "SPII" => {
            Some(Ending::Refusal)
        }
        _ => Some(Ending::Unknown),
    };
}
