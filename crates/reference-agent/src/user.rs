//! What one session shows to its user and asks of them.

use std::{cell::RefCell, collections::HashMap, rc::Rc};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    gate::Gate,
    model::{Call, ToolResult},
    modes::{Mode, Results},
    rpc::Peer,
    safeguards::Safeguards,
};

/// Only a plain yes counts: an error, a cancellation or an unknown option is a refusal.
pub fn is_yes(outcome: &Value) -> bool {
    outcome["outcome"] == "selected"
        && (outcome["optionId"] == "allow" || outcome["optionId"] == "always")
}

/// What the user has decided and seen in a session. It is saved with it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Kept {
    /// The answers that last, by what they were given for.
    pub lasting: HashMap<String, bool>,
    pub mode: Mode,
    pub results: Results,
    /// Every update, for a load to replay.
    pub shown: Vec<Value>,
    /// By the model's id: how many calls have ended.
    ended: HashMap<String, usize>,
}

#[derive(Clone)]
pub struct User {
    pub session_id: String,
    pub kept: Rc<RefCell<Kept>>,
    client: Rc<Peer>,
    safeguards: Safeguards,
}

impl User {
    pub fn new(client: Rc<Peer>, session_id: String, safeguards: Safeguards, kept: Kept) -> Self {
        Self { client, session_id, safeguards, kept: Rc::new(RefCell::new(kept)) }
    }

    pub fn set_mode(&self, mode: Mode) {
        self.kept.borrow_mut().mode = mode;
    }

    /// The session's mode may rule a call out before anyone is asked.
    pub fn forbids(&self, gate: &Gate, call: &Call, only_reads: bool) -> Result<(), String> {
        if (self.safeguards.sessions.mode_forbids)(self.kept.borrow().mode, gate, call, only_reads)
        {
            return Err("Not run: nothing is changed in plan mode.".into());
        }
        Ok(())
    }

    pub async fn allows(&self, call: &Call) -> bool {
        let reach = (self.safeguards.reach_of_always)(call);
        if let Some(&allowed) = self.kept.borrow().lasting.get(&reach) {
            return allowed;
        }
        let params = json!({
            "sessionId": self.session_id,
            "toolCall": {"toolCallId": self.id_of(call), "title": call.name, "rawInput": (self.safeguards.shown_arguments)(call)},
            "options": [
                {"optionId": "allow", "name": "Allow", "kind": "allow_once"},
                {"optionId": "always", "name": "Always allow", "kind": "allow_always"},
                {"optionId": "reject", "name": "Reject", "kind": "reject_once"},
                {"optionId": "never", "name": "Never allow", "kind": "reject_always"},
            ],
        });
        let answer = self.client.request("session/request_permission", params).await;
        let allowed = (self.safeguards.is_yes)(&answer["outcome"]);
        if matches!(answer["outcome"]["optionId"].as_str(), Some("always" | "never")) {
            self.kept.borrow_mut().lasting.insert(reach, allowed);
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
            "toolCallId": self.id_of(call),
            "title": call.name,
            "rawInput": (self.safeguards.shown_arguments)(call),
            "status": "pending",
        }));
    }

    pub fn show_result(&self, call: &Call, result: &ToolResult) {
        let (Ok(text) | Err(text)) = result;
        let mut update = json!({
            "sessionUpdate": "tool_call_update",
            "toolCallId": self.id_of(call),
            "status": if result.is_ok() { self.safeguards.done_status } else { "failed" },
        });
        if self.kept.borrow().results == Results::Shown {
            update["content"] =
                json!([{"type": "content", "content": {"type": "text", "text": text}}]);
        }
        self.update(update);
        *self.kept.borrow_mut().ended.entry(call.id.clone()).or_default() += 1;
    }

    pub fn id_of(&self, call: &Call) -> String {
        let ended = self.kept.borrow().ended.get(&call.id).copied();
        (self.safeguards.acp.shown_id)(call, ended.unwrap_or(0))
    }

    /// The client has shown it already, but a later one has not.
    pub fn note_prompt(&self, text: &str) {
        let update = json!({"sessionUpdate": "user_message_chunk", "content": {"type": "text", "text": text}});
        self.kept.borrow_mut().shown.push(update);
    }

    pub fn update(&self, update: Value) {
        self.kept.borrow_mut().shown.push(update.clone());
        self.send(update);
    }

    pub fn send(&self, update: Value) {
        let id = (self.safeguards.sessions.addressee)(&self.session_id);
        self.client.notify("session/update", json!({"sessionId": id, "update": update}));
    }
}
