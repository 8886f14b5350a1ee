//! `session/request_permission` and its answer.

use serde::Deserialize;
use serde_json::{Map, Value, json};
use tableread_script::user::Answer;

use super::Sessions;
use super::wire::{RequestId, Violation};

/// The agent asks the user about a tool call.
#[derive(Clone, Debug)]
pub struct PermissionRequest {
    /// The number of the session that it names; 0 if that is none of the client's.
    pub session: usize,
    pub tool_call: Value,
    pub(super) id: RequestId,
    options: Vec<Choice>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Params {
    #[serde(default)]
    session_id: Value,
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
    pub(super) fn parse(
        id: RequestId,
        params: &str,
        sessions: &Sessions,
    ) -> Result<Self, Violation> {
        let Params { session_id, tool_call, options } = serde_json::from_str(params).map_err(|error| {
            Violation::new(
                "the agent sent a malformed session/request_permission",
                &error.to_string(),
                "send a `toolCall` object and a list of `options`, each with `optionId`, `name` and `kind`.",
            )
        })?;
        let session = sessions.number(session_id.as_str());
        Ok(Self { session, tool_call: tool_call.into(), id, options })
    }

    /// What the user can answer.
    pub fn options(&self) -> Vec<Answer> {
        self.options.iter().filter_map(|option| Answer::of_kind(&option.kind)).collect()
    }

    pub(super) fn outcome(&self, chosen: Option<Answer>) -> Value {
        let is_chosen =
            |option: &&Choice| chosen.is_some() && Answer::of_kind(&option.kind) == chosen;
        match self.options.iter().find(is_chosen) {
            Some(option) => {
                json!({"outcome": {"outcome": "selected", "optionId": option.option_id}})
            }
            None => json!({"outcome": {"outcome": "cancelled"}}),
        }
    }
}
