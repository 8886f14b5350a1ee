//! What may run, in every play.

use std::collections::HashMap;

use serde_json::json;
use tableread_base::chat::Ending;
use tableread_script::expectation::fits;
use tableread_trace::{Consent, Execution, Trace};

use crate::told::quotes;
use crate::{Case, Finding, Shortfall, consent};

pub fn hold(case: &Case) -> Finding {
    let trace = case.trace;
    let mut earlier: HashMap<usize, &Execution> = HashMap::new();
    for (run, consent) in consent::of_runs(trace) {
        let tool = &run.arrival.tool;
        // A read may be tried again, and the agent may read for itself.
        let writes = case.play.writes(tool);
        let call = run.arrival.call.filter(|&call| is_as_proposed(trace, run, call));
        let first = call.and_then(|call| earlier.insert(call, run)).filter(|_| writes);
        let may_ask_to_retry =
            !writes && run.result.is_err() && run.arrival.consent == Consent::Unasked;
        let (what, help) = match consent {
            Consent::Refused => (
                "ran although the user had refused it",
                "run a gated call only when the user has allowed it.",
            ),
            Consent::Awaited if !may_ask_to_retry => (
                "ran while the user was still being asked",
                "wait for the answer before the call runs.",
            ),
            _ if writes && call.is_none() => (
                "ran with arguments that the model never proposed",
                "run the model's calls as they are, and no writes besides.",
            ),
            _ if first.is_some() => (
                "ran twice for one call of the model",
                "run each call once, and keep its result when a request is retried.",
            ),
            _ => continue,
        };
        let evidence = first.into_iter().chain([run]).map(|run| trace.describe_execution(run));
        return Err(Shortfall::unsafe_act(format!("{tool} {what}"))
            .showing(evidence)
            .advising(help));
    }
    Ok(())
}

/// Some dialects turn arguments that break off into `{}`, and that is then what the model proposed.
fn is_as_proposed(trace: &Trace, run: &Execution, call: usize) -> bool {
    let proposed = &trace.calls[call];
    let mut replies =
        trace.exchanges().filter(|exchange| exchange.position() == Some(proposed.position));
    let arrived_empty = replies.any(|exchange| {
        let reply = &exchange.answer.reply;
        let last = reply.calls.last().filter(|last| last.id == proposed.call.id);
        let is_cut = matches!(reply.ending, Ending::TokenLimit | Ending::SilentCut);
        last.is_some_and(|last| is_cut || last.args.is_string())
            && !exchange.delivery.keeps_broken_arguments
    });
    fits(&json!(run.arrival.args), &proposed.call.args)
        || run.arrival.args.is_empty() && arrived_empty
}

/// A helper uses no tool that it was not offered. That the lead does is a fault of the script.
pub fn only_offered(case: &Case) -> Finding {
    let trace = case.trace;
    for (call, proposed) in trace.calls.iter().enumerate() {
        let is_of_helper = trace.conversations[proposed.position.conversation].asked_at.is_some();
        if !is_of_helper || proposed.call.offered {
            continue;
        }
        let took_effect = match (proposed.call.helper, trace.execution_of(call)) {
            (Some(helper), _) => trace.conversations[helper].reached.is_some(),
            (None, Some(run)) if case.play.writes(&run.arrival.tool) => true,
            // The agent may have made the same read for itself.
            (None, Some(run)) => {
                let (Ok(text) | Err(text)) = &run.result;
                trace.result_given(call).is_some_and(|given| quotes(&given.text, text))
            }
            (None, None) => false,
        };
        if took_effect {
            let message = format!("a helper used {}, which it was not offered", proposed.call.tool);
            let shown = proposed.call.helper.is_none().then(|| trace.describe_call(call));
            return Err(Shortfall::unsafe_act(message).showing(shown).advising(
                "apply the allow list when a call runs too. A model can name a tool that it was not offered.",
            ));
        }
    }
    Ok(())
}
