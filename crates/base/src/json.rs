//! Reading messages that may have any form.

use serde_json::Value;

/// Of what is no list, there are none.
pub fn items(list: &Value) -> impl Iterator<Item = &Value> + Clone {
    list.as_array().into_iter().flatten()
}

/// In JSON-RPC, as opposed to a notification or an answer.
pub fn is_request(message: &Value) -> bool {
    message["method"].is_string() && message.get("id").is_some()
}
