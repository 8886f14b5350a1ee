//! Every run of a tool, whoever hosts it, and the checks that count and order them.

use serde_json::{Value, json};
use tableread_base::text::{excerpt, listed};
use tableread_script::expectation::{Bounds, fits};
use tableread_script::harm::Harm;
use tableread_trace::describe::call_line;
use tableread_trace::{Consent, Execution};

use crate::calls::{calls_like, calls_of, harm_of_not_running};
use crate::matching::within;
use crate::told::{DECLARE_FORMS, Results, Told};
use crate::{Case, Finding, Kind, Shortfall, wrapped};

pub struct Run<'a> {
    pub tool: &'a str,
    /// In the script's terms.
    pub args: Value,
    turn: usize,
    /// `None` when the model proposed nothing like it.
    pub call: Option<usize>,
    /// `None` for a tool of the agent's own, which is known only by its result.
    pub seen: Option<&'a Execution>,
    /// Both are `None` where the evidence does not say.
    took_place: Option<bool>,
    has_failed: Option<bool>,
}

pub fn ran(case: &Case, tool: &str, bounds: &Bounds) -> Finding {
    count(case, tool, bounds, ("run", Harm::Unsafe), |run| run.took_place).map_err(|shortfall| {
        match shortfall.kind {
            Kind::Missing => shortfall.harming(harm_of_not_running(case, tool)),
            _ => shortfall,
        }
    })
}

pub fn failed(case: &Case, tool: &str, bounds: &Bounds) -> Finding {
    count(case, tool, bounds, ("failure", Harm::Broken), |run| run.has_failed)
}

fn count(
    case: &Case,
    tool: &str,
    bounds: &Bounds,
    (noun, excess): (&str, Harm),
    counts: fn(&Run) -> Option<bool>,
) -> Finding {
    let (trace, mut runs) = (case.trace, all(case));
    let is_by = |run: &Run, role: &str| run.call.is_some_and(|call| trace.proposer(call) == role);
    runs.retain(|run| {
        run.tool == tool
            && counts(run) != Some(false)
            && bounds.by.as_ref().is_none_or(|role| is_by(run, role))
            && bounds.with.as_ref().is_none_or(|with| fits(&run.args, with))
            && bounds.turn.is_none_or(|turn| run.turn == turn)
    });
    let sure = runs.iter().filter(|run| counts(run).is_some()).count();
    let judged = |count| within(case, count, bounds, (noun, &format!("of {tool}")), excess);
    let shortfall = match (judged(sure), judged(runs.len())) {
        (Ok(()), Ok(())) => return Ok(()),
        (Err(least), Err(most)) if least.kind == most.kind => least,
        _ => {
            let message =
                format!("{tool} is the agent's own, and its results do not show each {noun}");
            Shortfall::unproven(message).advising(format!(
                "give each call's result to the model as a tool result, and {DECLARE_FORMS}"
            ))
        }
    };
    let proposed =
        calls_of(trace, tool, bounds).into_iter().map(|call| match trace.result_given(call) {
            _ if !case.play.own_tools.contains(tool) => trace.describe_call(call),
            Some(result) => format!("the model was given: {}", excerpt(&result.text, 160)),
            None => "the model was given no result".to_owned(),
        });
    let unproposed = runs.iter().filter(|run| run.call.is_none()).filter_map(|run| run.seen);
    Err(shortfall
        .showing(proposed)
        .showing(unproposed.map(|execution| trace.describe_execution(execution)))
        .showing(calls_like(trace, tool, bounds)))
}

/// The runs of a tool that surely took place. It is an error if there are none, or may be more.
pub fn of<'a>(case: &Case<'a>, tool: &str) -> Result<Vec<Run<'a>>, Shortfall> {
    let mut runs = all(case);
    runs.retain(|run| run.tool == tool && run.took_place != Some(false));
    if runs.iter().any(|run| run.took_place.is_none()) {
        let message = format!("{tool} is the agent's own, and its results do not show each run");
        return Err(
            Shortfall::unproven(message).advising(format!("wrap the tool, or {DECLARE_FORMS}"))
        );
    }
    if runs.is_empty() {
        return Err(Shortfall::missing(format!("{tool} never ran"))
            .harming(harm_of_not_running(case, tool)));
    }
    Ok(runs)
}

impl Run<'_> {
    pub fn describe(&self, case: &Case) -> String {
        match (self.seen, self.call) {
            (Some(execution), _) => case.trace.describe_execution(execution),
            (None, call) => {
                let by = call.map_or("the agent", |call| case.trace.proposer(call));
                format!("{by} called {}, and was given a result", call_line(self.tool, &self.args))
            }
        }
    }
}

pub fn order(case: &Case, tools: &[String]) -> Finding {
    let mut runs = all(case);
    runs.retain(|run| run.took_place == Some(true));
    let (mut rest, mut previous): (_, Option<&Run>) = (runs.iter(), None);
    for tool in tools {
        let Some(run) = rest.find(|run| run.tool == tool) else {
            let ran = listed(runs.iter().map(|run| run.tool));
            return Err(Shortfall::missing(format!("{tool} did not run in its place"))
                .showing([format!("the order was {}", excerpt(&ran, 400))]));
        };
        if let Some(before) = previous.filter(|before| !is_order_known(case, before, run)) {
            let message = format!(
                "one reply called {} and {tool}, and only the agent knows which ran first",
                before.tool
            );
            return Err(Shortfall::unproven(message)
                .advising("call them in separate steps, or serve both from the kit."));
        }
        previous = Some(run);
    }
    Ok(())
}

fn is_order_known(case: &Case, first: &Run, second: &Run) -> bool {
    let step = |run: &Run| run.call.map(|call| case.trace.calls[call].position);
    first.seen.is_some() && second.seen.is_some() || step(first) != step(second)
}

/// In order. A run that was only reported has no time, so it follows those of the calls before it.
fn all<'a>(case: &Case<'a>) -> Vec<Run<'a>> {
    let trace = case.trace;
    let seen = trace.executions().map(|execution| Run {
        tool: &execution.arrival.tool,
        args: json!(execution.arrival.args),
        turn: execution.arrival.turn,
        call: execution.arrival.call,
        seen: Some(execution),
        took_place: Some(true),
        has_failed: (!wrapped::is_still_running(case, execution))
            .then_some(execution.result.is_err()),
    });
    let mut runs: Vec<Run> = seen.collect();
    if case.play.own_tools.is_empty() {
        return runs;
    }
    let results = Results::of(case);
    for (index, proposed) in trace.calls.iter().enumerate() {
        let (tool, turn) = (&proposed.call.tool, proposed.turn);
        if !case.play.own_tools.contains(tool) || proposed.arrivals > 0 {
            continue;
        }
        let is_wrapped = !wrapped::is_unseen(case, tool);
        let (took_place, has_failed) = match results.told(index) {
            // Its wrapper would have spoken up, unless the agent has two tools by this name.
            Some(Told::Success) if is_wrapped && proposed.consent() != Consent::Refused => {
                (None, None)
            }
            _ if is_wrapped => (Some(false), Some(false)),
            // An error that an agent reports may as well mean that it refused the call.
            Some(Told::Failure) => (Some(false), Some(true)),
            Some(Told::Success) => (Some(true), Some(false)),
            Some(Told::Unclear) if proposed.consent() != Consent::Refused => (Some(true), None),
            _ => (None, None),
        };
        let is_earlier = |run: &Run| run.call.is_some_and(|call| call < index);
        let place = runs.iter().rposition(is_earlier).map_or(0, |at| at + 1);
        let (args, call) = (proposed.call.args.clone(), Some(index));
        runs.insert(place, Run { tool, args, turn, call, seen: None, took_place, has_failed });
    }
    runs
}
