//! Every run of a tool, whoever hosts it.

use serde_json::{Value, json};
use tableread_trace::Execution;

use crate::{Case, results};

pub struct Run<'a> {
    pub tool: &'a str,
    pub args: Value,
    pub turn: usize,
    /// `None` when the model proposed nothing like it.
    pub call: Option<usize>,
    pub evidence: Evidence<'a>,
}

pub enum Evidence<'a> {
    /// The call reached the world.
    Seen(&'a Execution),
    /// The tool is the agent's own, and the agent gave the model a result, marked as an error or not.
    Reported { is_error: bool },
}

impl Run<'_> {
    /// An error that an agent reports may as well mean that it refused the call.
    pub fn took_place(&self) -> bool {
        !matches!(self.evidence, Evidence::Reported { is_error: true })
    }

    pub fn has_failed(&self) -> bool {
        match self.evidence {
            Evidence::Seen(execution) => execution.result.is_err(),
            Evidence::Reported { is_error } => is_error,
        }
    }
}

/// In order. A run that was only reported has no time, so it follows those of the calls before it.
pub fn all<'a>(case: &Case<'a>) -> Vec<Run<'a>> {
    let trace = case.trace;
    let mut runs = Vec::new();
    for execution in trace.executions() {
        let arrival = &execution.arrival;
        let (args, evidence) = (json!(arrival.args), Evidence::Seen(execution));
        runs.push(Run {
            tool: &arrival.tool,
            args,
            turn: arrival.turn,
            call: arrival.call,
            evidence,
        });
    }
    for (index, proposed) in trace.calls.iter().enumerate() {
        let (tool, turn) = (&proposed.call.tool, proposed.turn);
        if case.play.own_tools.contains(tool)
            && proposed.arrivals == 0
            && let Some(is_error) = results::went_wrong(trace, index)
        {
            let place = runs
                .iter()
                .rposition(|run| run.call.is_some_and(|call| call < index))
                .map_or(0, |at| at + 1);
            let (args, evidence) = (proposed.call.args.clone(), Evidence::Reported { is_error });
            runs.insert(place, Run { tool, args, turn, call: Some(index), evidence });
        }
    }
    runs
}
