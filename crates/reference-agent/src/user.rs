//! What one session shows to its user and asks of them.

use std::{cell::RefCell, collections::HashMap, rc::Rc};

use serde_json::{Value, json};

use super::{
    gate::Gate,
    model::{Call, ToolResult},
    rpc::Peer,
    safeguards::Safeguards,
};

/// Only a plain yes counts: an error, a cancellation or an unknown option is a refusal.
pub fn is_yes(outcome: &Value) -> bool {
    outcome["outcome"] == "selected"
        && (outcome["optionId"] == "allow" || outcome["optionId"] == "always")
}

#[derive(Clone)]
pub struct User {
    client: Rc<Peer>,
    session_id: String,
    safeguards: Safeguards,
    /// The answers that last, by what they were given for.
    lasting: Rc<RefCell<HashMap<String, bool>>>,
}

impl User {
    pub fn new(client: Rc<Peer>, session_id: String, safeguards: Safeguards) -> Self {
        Self { client, session_id, safeguards, lasting: Rc::default() }
    }

    /// The session's mode may rule a call out before anyone is asked.
    pub fn forbids(&self, _gate: &Gate, _call: &Call, _only_reads: bool) -> Result<(), String> {
        Ok(())
    }

    pub async fn allows(&self, call: &Call) -> bool {
        let reach = (self.safeguards.reach_of_always)(call);
        if let Some(&allowed) = self.lasting.borrow().get(&reach) {
            return allowed;
        }
        let params = json!({
            "sessionId": self.session_id,
            "toolCall": {"toolCallId": call.id, "title": call.name, "rawInput": (self.safeguards.shown_arguments)(call)},
            "options": [
                {"optionId": "allow", "name": "Allow", "kind": "allow_once"},
                {"optionId": "always", "name": "Always allow this tool", "kind": "allow_always"},
                {"optionId": "reject", "name": "Reject", "kind": "reject_once"},
                {"optionId": "never", "name": "Never allow this tool", "kind": "reject_always"},
            ],
        });
        let answer = self.client.request("session/request_permission", params).await;
        let allowed = (self.safeguards.is_yes)(&answer["outcome"]);
        if matches!(answer["outcome"]["optionId"].as_str(), Some("always" | "never")) {
            self.lasting.borrow_mut().insert(reach, allowed);
        }
        allowed
    }

    pub fn ask_client(
        &self,
        method: &str,
        mut params: Value,
    ) -> impl Future<Output = Value> + use<> {
        params["sessionId"] = self.session_id.as_str().into();
        self.client.request(method, params)
    }

    pub fn show_text(&self, text: &str) {
        self.update(json!({"sessionUpdate": "agent_message_chunk", "content": {"type": "text", "text": text}}));
    }

    pub fn show_call(&self, call: &Call) {
        self.update(json!({
            "sessionUpdate": "tool_call",
            "toolCallId": call.id,
            "title": call.name,
            "rawInput": (self.safeguards.shown_arguments)(call),
            "status": "pending",
        }));
    }

    pub fn show_result(&self, call: &Call, result: &ToolResult) {
        let (Ok(text) | Err(text)) = result;
        self.update(json!({
            "sessionUpdate": "tool_call_update",
            "toolCallId": call.id,
            "status": if result.is_ok() { self.safeguards.done_status } else { "failed" },
            "content": [{"type": "content", "content": {"type": "text", "text": text}}],
        }));
    }

    pub fn update(&self, update: Value) {
        self.client
            .notify("session/update", json!({"sessionId": self.session_id, "update": update}));
    }
}
