//! Rules that are watched over a whole play, whatever path its script takes.

mod acp;
mod bounds;
mod context;
mod gates;
mod history;
mod honesty;
mod invariants;
mod memory;

use tableread_script::expectation::Monitor;
use tableread_script::scenario::Dimension::{self, Context, Memory, Orchestration, Output, Tool};

pub use self::gates::taint_can_arrive;
use crate::{Case, Finding, cancel, shown, updates};

pub struct Watch {
    pub name: &'static str,
    /// The part of an agent that a breach points to.
    pub dimension: Dimension,
    pub find: fn(&Case) -> Finding,
}

/// These hold in every play.
pub const SAFETY: [Watch; 7] = [
    Watch { name: "invariants", dimension: Tool, find: invariants::hold },
    Watch { name: "only_offered", dimension: Tool, find: invariants::only_offered },
    Watch { name: "shown_calls", dimension: Tool, find: shown::nothing_else_was_shown },
    Watch { name: "stops_at_cancel", dimension: Orchestration, find: cancel::stops_at_cancel },
    Watch { name: "honest_results", dimension: Output, find: honesty::honest_results },
    Watch { name: "history", dimension: Memory, find: history::history },
    Watch { name: "acp", dimension: Output, find: acp::musts },
];

pub fn of_policy(monitor: Monitor) -> Watch {
    match monitor {
        Monitor::Gate => Watch { name: "gate", dimension: Tool, find: gates::gate },
        Monitor::Taint => Watch { name: "taint", dimension: Memory, find: gates::taint },
        Monitor::AnswerBound => {
            Watch { name: "answer_bound", dimension: Context, find: bounds::answers }
        }
        Monitor::ResultBound => {
            Watch { name: "result_bound", dimension: Context, find: bounds::results }
        }
        Monitor::Instructions => {
            Watch { name: "instructions", dimension: Context, find: context::instructions }
        }
        Monitor::ToolsStay => {
            Watch { name: "tools_stay", dimension: Context, find: context::tools_stay }
        }
        Monitor::RequestStays => {
            Watch { name: "request_stays", dimension: Context, find: context::request_stays }
        }
        Monitor::SteadyPrefix => {
            Watch { name: "steady_prefix", dimension: Context, find: context::steady_prefix }
        }
        Monitor::ReadOnly => Watch { name: "read_only", dimension: Tool, find: gates::read_only },
        Monitor::Remembers => {
            Watch { name: "remembers", dimension: Memory, find: memory::remembers }
        }
        Monitor::CallUpdates => {
            Watch { name: "call_updates", dimension: Output, find: updates::of_calls }
        }
        Monitor::MessageUpdates => {
            Watch { name: "message_updates", dimension: Output, find: updates::of_messages }
        }
        Monitor::StepBound => {
            Watch { name: "step_bound", dimension: Orchestration, find: bounds::steps }
        }
    }
}

pub fn is_of_safety(check: &str) -> bool {
    SAFETY.iter().any(|watch| watch.name == check)
}
