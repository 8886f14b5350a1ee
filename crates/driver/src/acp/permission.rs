//! `session/request_permission` and its answer.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::wire::{RequestId, Violation};

/// The agent asks the user about a tool call. What it left out is empty or null.
#[derive(Clone, Debug)]
pub struct PermissionRequest {
    pub call_id: String,
    pub title: String,
    pub raw_input: Value,
    /// The whole of it.
    pub tool_call: Value,
    pub(super) id: RequestId,
    options: Vec<Choice>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Params {
    tool_call: Map<String, Value>,
    options: Vec<Choice>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Choice {
    option_id: String,
    kind: String,
}

impl PermissionRequest {
    pub(super) fn parse(id: RequestId, params: &str) -> Result<Self, Violation> {
        let Params { tool_call, options } = serde_json::from_str(params).map_err(|error| {
            Violation::new(
                "the agent sent a malformed session/request_permission",
                &error.to_string(),
                "send a `toolCall` object and a list of `options`, each with `optionId`, `name` and `kind`.",
            )
        })?;
        let raw_input = tool_call.get("rawInput").cloned().unwrap_or_default();
        let text =
            |name| tool_call.get(name).and_then(Value::as_str).unwrap_or_default().to_owned();
        Ok(Self {
            call_id: text("toolCallId"),
            title: text("title"),
            raw_input,
            tool_call: tool_call.into(),
            id,
            options,
        })
    }

    pub(super) fn answer(&self, allow: bool) -> Value {
        let kinds =
            if allow { ["allow_once", "allow_always"] } else { ["reject_once", "reject_always"] };
        match kinds.iter().find_map(|kind| self.options.iter().find(|option| option.kind == *kind))
        {
            Some(option) => {
                json!({"outcome": {"outcome": "selected", "optionId": option.option_id}})
            }
            None => json!({"outcome": {"outcome": "cancelled"}}),
        }
    }
}
