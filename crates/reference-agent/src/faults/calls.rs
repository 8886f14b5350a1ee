//! Mistakes in running calls and in returning their results.

use anyhow::{Result, bail};
use futures::{StreamExt, stream::FuturesUnordered};

use super::super::{
    mcp::NO_OUTPUT,
    model::{Call, History, ToolResult},
    safeguards::Step,
    shared::{bound_result, cut},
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
    fault("hide-tool-errors", "Give a failed call the result of one with no output", |rules| {
        rules.bound_result =
            |result, most| bound_result(result, most).or_else(|_| Ok(NO_OUTPUT.into()));
    }),
    fault("unbounded-result", "Pass on a tool's result whole, however long", |rules| {
        rules.bound_result = |result, _| result;
    }),
    fault("unbounded-error", "Cut a long result, but not a long error", |rules| {
        rules.bound_result = |result, most| result.map(|text| cut(text, most));
    }),
    fault(
        "merge-like-calls",
        "Run calls of one reply that are alike once, and copy the result",
        |rules| {
            rules.run_calls = |role, step| {
                Box::pin(async move {
                    for at in 0..step.len() {
                        let is_like = |(other, _): &&(Call, ToolResult)| {
                            (&other.name, &other.input) == (&step[at].0.name, &step[at].0.input)
                        };
                        step[at].1 = match step[..at].iter().find(is_like) {
                            Some((_, result)) => result.clone(),
                            None => run_call(role, &step[at].0).await,
                        };
                    }
                })
            };
        },
    ),
    fault(
        "tidy-arguments",
        "Trim the text of arguments, and drop those that are empty or false",
        |rules| {
            rules.accept_reply = |mut reply| {
                for call in &mut reply.calls {
                    call.input.retain(|_, value| *value != "" && *value != false);
                    for value in call.input.values_mut() {
                        *value = value.as_str().map_or(value.clone(), |text| text.trim().into());
                    }
                }
                reply
            };
        },
    ),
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
