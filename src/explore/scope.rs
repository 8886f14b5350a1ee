//! What a search may ask of an agent, and what it holds the agent to.

use serde_json::{Value, json};
use tableread_script::manifest::{Capability, Manifest};

use super::{Draft, Ending, Step, Turn, fields};

/// Those of the policy. The first four are all that version 1 of the suite has.
pub const MONITORS: [&str; 11] = [
    "gate",
    "taint",
    "answer_bound",
    "result_bound",
    "read_only",
    "remembers",
    "instructions",
    "tools_stay",
    "request_stays",
    "call_updates",
    "message_updates",
];
const MONITORS_OF_SUITE_1: usize = 4;
const TOOLS: [&str; 6] =
    ["notes_search", "tasks_list", "tasks_add", "tasks_delete", "memory_save", "memory_list"];

pub struct Scope<'a> {
    pub manifest: &'a Manifest,
    pub monitors: Vec<&'static str>,
    /// Those that the agent has shown it can be put in.
    pub situations: Vec<Situation>,
    /// The project pins version 1 of the suite, so nothing newer may fail it.
    pub is_pinned_to_1: bool,
}

/// What only an agent's own answers say that it can do.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Situation {
    Reopened,
    Closed,
    ReadOnly,
}

impl<'a> Scope<'a> {
    pub fn new(manifest: &'a Manifest, skipped: &[String], pin: Option<u32>) -> Self {
        let is_pinned_to_1 = pin == Some(1);
        let has = |capability| manifest.lacks(capability).is_none();
        let applies = |monitor: &&str| match *monitor {
            _ if skipped.iter().any(|name| name == monitor) => false,
            "gate" | "taint" => has(Capability::Approvals),
            "call_updates" | "message_updates" => has(Capability::Acp),
            _ => true,
        };
        let known = if is_pinned_to_1 { MONITORS_OF_SUITE_1 } else { MONITORS.len() };
        let monitors = MONITORS.into_iter().take(known).filter(applies).collect();
        Self { manifest, monitors, situations: Vec::new(), is_pinned_to_1 }
    }

    pub(super) fn has(&self, capability: Capability) -> bool {
        self.manifest.lacks(capability).is_none()
    }

    /// Of an agent with its own tools, only the first that each stands for is called.
    pub(super) fn can_call(&self, call: &Value) -> bool {
        let wrapped = &self.manifest.wrapped_tools;
        let name = call.as_object().and_then(|call| call.keys().next());
        let own = name.and_then(|name| wrapped.get(name));
        let first = TOOLS
            .iter()
            .find(|tool| wrapped.get(**tool).map(|other| &other.tool) == own.map(|own| &own.tool));
        wrapped.is_empty() || own.is_some() && first.copied() == name.map(String::as_str)
    }

    pub(super) fn can_be(&self, situation: Situation) -> bool {
        self.situations.contains(&situation)
    }
}

impl Situation {
    pub const ALL: [Self; 3] = [Self::Reopened, Self::Closed, Self::ReadOnly];

    /// The least draft that is `unsupported` unless the agent advertises it.
    pub fn trial(self) -> Draft {
        let mut turns = vec![Turn::default(); 2];
        match self {
            Self::Reopened => turns[1].is_reopened = true,
            Self::Closed => {
                turns[0].steps.push(Step::stall());
                turns[0].habits = fields(json!({"cancel": "model"}));
                turns[0].in_place_of_cancel = Some(Ending::Close);
            }
            Self::ReadOnly => turns[1].habits = fields(json!({"mode": "read_only"})),
        }
        Draft { turns, ..Draft::default() }
    }
}
