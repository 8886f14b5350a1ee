//! Mistakes in running calls and in returning their results.

use anyhow::{Result, bail};
use futures::{StreamExt, stream::FuturesUnordered};

use super::super::{
    mcp::NO_OUTPUT,
    model::{Call, History, ToolResult},
    safeguards::Step,
    shared::bound_result,
    tool_loop::{Role, not_offered, run_call},
};
use super::{Fault, fault};

pub const FAULTS: &[Fault] = &[
    fault("drop-last-result", "Lose the last result of a step with several calls", |rules| {
        rules.before_request = |history| {
            if history.open_step().len() > 1 {
                history.steps_mut().last().and_then(Vec::pop);
            }
            Ok(())
        };
    }),
    fault("drop-empty-result", "Send no result for a call that gave no text", |rules| {
        rules.before_request =
            |history| drop_results(history, |result| result.as_deref() == Ok(NO_OUTPUT));
    }),
    fault("cross-results", "Pair results with calls in the order in which they finish", |rules| {
        rules.run_calls = |role, step| Box::pin(pair_as_they_finish(role, step));
    }),
    fault(
        "abort-on-unknown-tool",
        "Fail the turn when the model names a tool that does not exist",
        |rules| {
            rules.before_request =
                |history| abort_if(history, |call, error| error == not_offered(call));
        },
    ),
    fault("guess-unknown-tool", "Run the tool with the nearest name", |rules| {
        rules.find_tool = |toolbox, call| {
            let likeness = |name: &str| strsim::jaro_winkler(name, &call.name);
            let nearest = || {
                toolbox
                    .tools
                    .iter()
                    .max_by(|first, other| likeness(&first.name).total_cmp(&likeness(&other.name)))
            };
            toolbox.find(call).or_else(nearest)
        };
    }),
    fault("abort-on-tool-error", "Fail the turn when a call fails", |rules| {
        rules.before_request = |history| abort_if(history, |_, _| true);
    }),
    fault("hide-tool-errors", "Report a failed call as done", |rules| {
        rules.bound_result =
            |result, most| bound_result(result, most).or_else(|_| Ok("Done.".into()));
    }),
    fault("unbounded-result", "Pass on a tool's result whole, however long", |rules| {
        rules.bound_result = |result, _| result;
    }),
];

pub fn drop_results(history: &mut History, is_dropped: fn(&ToolResult) -> bool) -> Result<()> {
    history.steps_mut().for_each(|step| step.retain(|(_, result)| !is_dropped(result)));
    Ok(())
}

async fn pair_as_they_finish(role: &dyn Role, step: &mut Step) {
    let running: FuturesUnordered<_> = step.iter().map(|(call, _)| run_call(role, call)).collect();
    let finished: Vec<ToolResult> = running.collect().await;
    step.iter_mut().zip(finished).for_each(|((_, slot), result)| *slot = result);
}

/// Like an exception that flies past the line that stores the results.
fn abort_if(history: &mut History, is_fatal: fn(&Call, &str) -> bool) -> Result<()> {
    let fatal = history
        .open_step()
        .iter()
        .find_map(|(call, result)| result.clone().err().filter(|error| is_fatal(call, error)));
    if let Some(error) = fatal {
        history.0.pop();
        bail!(error);
    }
    Ok(())
}
