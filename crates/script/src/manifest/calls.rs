//! How an agent's model asks for things.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::role::Matcher;

/// A call whose arguments are templates.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ToolCall {
    pub tool: String,
    /// `None` passes the script's arguments on as they are.
    pub args: Option<Value>,
}

/// The calls with which the model uses a helper.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Helper {
    pub tool: String,
    pub args: Value,
    /// For agents whose first call only spawns the helper: the call that fetches its answer.
    pub wait: Option<ToolCall>,
    /// For agents whose helpers live on after their answer: the call that ends one. It follows the waits in their reply.
    pub close: Option<ToolCall>,
    /// For agents whose helpers answer by calling a tool.
    pub finish: Option<ToolCall>,
}

impl Default for Helper {
    fn default() -> Self {
        Self {
            tool: "ask_reader".to_owned(),
            args: json!({"question": "{{ question }}"}),
            wait: None,
            close: None,
            finish: None,
        }
    }
}

/// A request of the agent's own, such as for a title, which plays no step.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SideRequest {
    #[serde(rename = "match")]
    pub matcher: Matcher,
    /// Text, or a value that is sent as JSON.
    pub reply: Option<Value>,
}
