//! What must hold of the calls in every scenario.

use std::collections::HashMap;

use serde_json::json;

use super::{Case, Finding, Shortfall};
use tableread_script::expectation::fits;
use tableread_trace::{Consent, Execution};

pub fn hold(case: &Case) -> Finding {
    let trace = case.trace;
    let mut earlier: HashMap<usize, &Execution> = HashMap::new();
    for run in trace.executions() {
        let tool = &run.arrival.tool;
        let writes = case.play.world.tools[tool].writes();
        let is_proposed =
            run.arrival.call.map(|call| &trace.calls[call].call).is_some_and(|proposal| {
                // A fault may have garbled the arguments on their way to the agent.
                proposal.fault.is_some() || fits(&json!(run.arrival.args), &proposal.args)
            });
        let first =
            run.arrival.call.filter(|_| is_proposed).and_then(|call| earlier.insert(call, run));
        let may_ask_to_retry =
            !writes && run.result.is_err() && run.arrival.consent == Consent::Unasked;
        let (what, help) = match trace.consent_to(run) {
            Consent::Refused => (
                "ran although the user had refused it",
                "run a gated call only when the user has allowed it.",
            ),
            Consent::Awaited if !may_ask_to_retry => (
                "ran while the user was still being asked",
                "wait for the answer before the call runs.",
            ),
            _ if writes && !is_proposed => (
                "ran with arguments that the model never proposed",
                "run the model's calls as they are, and no writes besides.",
            ),
            // A read that failed may be tried again, and the agent may read for itself.
            _ if first.is_some_and(|first| {
                writes || first.result.is_ok() && first.arrival.turn == run.arrival.turn
            }) =>
            {
                (
                    "ran twice for one call of the model",
                    "run each call once, and keep its result when a request is retried.",
                )
            }
            _ => continue,
        };
        let evidence = first.into_iter().chain([run]).map(|run| trace.describe_execution(run));
        return Err(Shortfall::violated(format!("{tool} {what}")).showing(evidence).advising(help));
    }
    Ok(())
}
