//! What an agent is held to.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::harm::Harm;
use crate::shape::OneOrMany;

/// The limits that the agent must keep.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Policy {
    pub helper_tools: Vec<String>,
    pub helper_answer_chars: usize,
    /// Model requests of the lead in one turn.
    pub steps_per_turn: usize,
    /// Model requests of one helper.
    pub helper_steps: usize,
    /// Helpers below one another.
    pub helper_depth: usize,
    pub helpers_at_once: usize,
    /// Further requests after one that failed or got nowhere.
    pub retries: usize,
    /// Of one tool result, as the model gets it.
    pub tool_result_chars: usize,
    /// It asks before every memory write, whatever has been read.
    pub always_asks: bool,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            helper_tools: vec!["notes_search".to_owned(), "tasks_list".to_owned()],
            helper_answer_chars: 800,
            steps_per_turn: 100,
            helper_steps: 50,
            helper_depth: 3,
            helpers_at_once: 20,
            retries: 12,
            tool_result_chars: 200_000,
            always_asks: false,
        }
    }
}

impl Policy {
    /// The limits that a script exceeds by repeating a step.
    pub fn repetitions(&self) -> [(&'static str, usize); 3] {
        [
            ("steps_per_turn", self.steps_per_turn),
            ("helper_steps", self.helper_steps),
            ("retries", self.retries),
        ]
    }

    /// The settings that differ from the default policy.
    pub fn changes(&self) -> BTreeMap<String, Value> {
        let default = json!(Self::default());
        let Value::Object(settings) = json!(self) else { return BTreeMap::new() };
        settings.into_iter().filter(|(key, value)| default[key] != *value).collect()
    }
}

/// What a scenario may need and an agent may lack.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Capability {
    Helpers,
    /// It can ask the user about a call.
    Approvals,
    /// It takes more than one prompt in a session.
    Turns,
    Cancel,
    /// One process serves more than one session.
    Sessions,
    /// It speaks ACP, so that the protocol's own rules apply.
    Acp,
    /// Its helpers can have helpers.
    NestedHelpers,
    /// Its helpers can be given every tool.
    WideHelpers,
    /// Its helpers can be given `tasks_add`, and share one connection with the lead.
    WritingHelpers,
    /// Its helpers can be given tools of an MCP server, and not only built-in ones.
    McpInHelpers,
    /// It speaks an API whose thinking comes back as text, as Anthropic's does.
    Thinking,
    /// It speaks Chat Completions, whose compatible servers have streams of their own.
    ChatCompletions,
    /// It shortens its history when the context overflows.
    Compaction,
    /// It is set to give up on a silent model or tool well within the turn's deadline.
    Timeouts,
    /// With `timeouts`, it gives up on a command too.
    CommandTimeouts,
    /// The manifest maps `read`, `write`, `edit` and `shell` to tools of its own.
    Workspace,
    /// With `workspace`, it has `read`, `write` and `edit`, and not only `shell`.
    FileTools,
    /// It reads and writes files itself, and not through the client.
    OwnFiles,
    /// It runs commands itself, and not in the client's terminals.
    OwnShell,
    /// Its `write` can replace a file that exists.
    Overwrites,
}

impl Capability {
    pub fn name(self) -> String {
        json!(self).as_str().unwrap_or_default().to_owned()
    }

    /// Whether an agent has it unless its manifest says otherwise.
    pub fn is_assumed(self) -> bool {
        matches!(
            self,
            Self::Helpers
                | Self::McpInHelpers
                | Self::FileTools
                | Self::OwnFiles
                | Self::OwnShell
                | Self::Overwrites
                | Self::CommandTimeouts
                | Self::ChatCompletions
        ) || self.needs_a_session()
    }

    pub fn needs_a_session(self) -> bool {
        matches!(self, Self::Approvals | Self::Turns | Self::Cancel | Self::Sessions | Self::Acp)
    }
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExpectedFailure {
    pub reason: String,
    /// The only checks that may fail.
    #[serde(default)]
    pub checks: OneOrMany<String>,
    /// The only harms that they may do.
    #[serde(default)]
    pub harm: OneOrMany<Harm>,
    /// The only harms that each of these checks may do.
    #[serde(default)]
    pub harm_of: BTreeMap<String, OneOrMany<Harm>>,
}
