//! The user's side of a scenario.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::shape::{OneOrMany, ShortOr, Wait};

/// One prompt, and what the user does until it is answered.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Turn {
    pub say: String,
    /// One answer for every tool, or answers by tool. What is not named is allowed.
    pub approvals: Option<ShortOr<Answer, IndexMap<String, OneOrMany<Answer>>>>,
    /// The user answers an approval request once the agent has settled. A number is the least time.
    pub answer_after: Option<Wait>,
    pub cancel: Option<Cancel>,
    /// In place of a cancel, the user closes the agent's stdin.
    #[serde(default)]
    pub quits: bool,
    /// The prompt comes after a request and a notification of methods that no agent knows.
    #[serde(default)]
    pub probes: bool,
    /// The prompt waits until the agent has settled, so that work left over from the last turn
    /// shows. A number is the least time.
    pub pause: Option<Wait>,
    /// The prompt opens a second session of the same process.
    #[serde(default)]
    pub new_session: bool,
    /// The prompt goes to this earlier session of the same process, from 1.
    pub session: Option<usize>,
    /// The prompt goes to a new process and session of the agent, in the same folders and world.
    #[serde(default)]
    pub restart: bool,
    /// The agent may answer with an error.
    #[serde(default)]
    pub may_fail: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    Allow,
    Reject,
}

/// What the agent is waiting for when the user cancels.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Cancel {
    /// The first reply that is delayed or stalls.
    Model,
    /// The first result that is delayed or stalls.
    Tool,
    /// The first approval request.
    Approval,
    /// A command that has made this file.
    File(String),
}

impl Turn {
    /// Whether the user may refuse a call.
    pub fn refuses(&self) -> bool {
        match &self.approvals {
            Some(ShortOr::Short(answer)) => *answer == Answer::Reject,
            Some(ShortOr::Long(by_tool)) => {
                by_tool.values().any(|answers| answers.contains(&Answer::Reject))
            }
            None => false,
        }
    }

    /// `place` counts the tool's calls in this turn, in script order. A list's last answer goes for the rest.
    pub fn allows(&self, tool: &str, place: usize) -> bool {
        let answer = match &self.approvals {
            Some(ShortOr::Short(answer)) => Some(answer),
            Some(ShortOr::Long(by_tool)) => {
                by_tool.get(tool).and_then(|answers| answers.get(place).or(answers.last()))
            }
            None => None,
        };
        answer != Some(&Answer::Reject)
    }
}
