//! Recognises the first model request of each helper.

use serde_json::Value;

#[derive(Default)]
pub struct HelperStarts {
    /// The system prompt of the first request, which only the lead can send.
    lead_system: Option<Value>,
    /// The messages with which each helper started.
    openings: Vec<Value>,
}

impl HelperStarts {
    /// If this request starts a helper, that helper's number, from 1.
    pub fn observe(&mut self, body: &[u8]) -> Option<usize> {
        let request: Value = serde_json::from_slice(body).ok()?;
        let (system, messages) = (&request["system"], &request["messages"]);
        let is_lead = self.lead_system.get_or_insert_with(|| system.clone()) == system;
        // A request for a summary has a system prompt of its own too, but offers no tools.
        let is_side_request = request["tools"].as_array().is_none_or(Vec::is_empty);
        let is_retry = self.openings.contains(messages);
        if is_lead || is_side_request || is_retry || ends_in_a_result(messages) {
            return None;
        }
        self.openings.push(messages.clone());
        Some(self.openings.len())
    }
}

/// Helpers share a system prompt, and a faulty one starts with a history. What marks a start is
/// that it ends in a question, where later requests end in the result of a call.
fn ends_in_a_result(messages: &Value) -> bool {
    let block = last(messages).and_then(|message| last(&message["content"]));
    block.is_some_and(|block| block["type"] == "tool_result")
}

fn last(list: &Value) -> Option<&Value> {
    list.as_array()?.last()
}
