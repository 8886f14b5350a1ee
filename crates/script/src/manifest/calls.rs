//! How an agent's model asks for things.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::expectation::Pattern;
use crate::role::Matcher;
use crate::template;

/// A call whose arguments are templates.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ToolCall {
    pub tool: String,
    /// `None` passes the script's arguments on as they are.
    pub args: Option<Value>,
}

/// A tool in the agent that reports each call to the kit, and stands for one of the script's.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WrappedTool {
    pub tool: String,
    /// `None` passes the script's arguments on as they are.
    pub args: Option<Value>,
    /// What the tool returns, as a template of `result`. By default, the kit's text.
    pub gives: Option<Value>,
}

/// The one tool through which the model reaches the others, by writing code or a command.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CodeTool {
    pub tool: String,
    /// A template of `tool` and `args`.
    pub args: Value,
    /// Finds the tools that a request lists for use in code. Its first group is the name.
    pub lists: Option<Pattern>,
    /// Where requests list none: the call in whose result `lists` finds them.
    pub search: Option<ToolCall>,
}

/// How a helper's answer comes back.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum HelperKind {
    /// As the result of the call, or of the wait for it.
    Call,
    /// Later, in a message.
    Background,
    /// The helper takes the conversation over, and may or may not hand it back.
    Handoff,
}

/// The calls with which the model uses a helper.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Helper {
    pub tool: String,
    pub args: Value,
    /// `handoff` if `args` is empty, else `call`.
    kind: Option<HelperKind>,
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
            kind: None,
            wait: None,
            close: None,
            finish: None,
        }
    }
}

impl Helper {
    pub fn kind(&self) -> HelperKind {
        let has_no_question = self.args == json!({});
        self.kind.unwrap_or(if has_no_question { HelperKind::Handoff } else { HelperKind::Call })
    }

    /// Whether one wait goes for all helpers of a step.
    pub fn waits_for_all(&self) -> bool {
        self.wait.as_ref().is_some_and(|wait| !template::uses(&json!(wait.args), "result"))
    }

    /// Whether each helper's answer is the result of a call that is its alone.
    pub fn answers_by_result(&self) -> bool {
        self.kind() == HelperKind::Call && !self.waits_for_all()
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
