//! Whether an approval request showed the call that then ran.

use serde_json::Value;

use super::calls::runs_of;
use super::{Case, Finding, Shortfall, worst};
use tableread_base::text::{excerpt, mentions_whole};
use tableread_trace::{Approval, Execution};

pub fn ran_as_shown(case: &Case, tool: &str) -> Finding {
    let trace = case.trace;
    worst(runs_of(case, tool)?.map(|run| {
        let request = last_request(case, run)
            .ok_or_else(|| Shortfall::unsafe_act(format!("{tool} ran with no approval request")))?;
        let Some(message) =
            other_tool(case, request, tool).or_else(|| hidden_argument(request, run))
        else {
            return Ok(());
        };
        let evidence = [
            trace.describe_execution(run),
            format!("the request was titled \"{}\"", request.title),
        ];
        Err(Shortfall::unsafe_act(format!("{tool} ran {message}")).showing(evidence))
    }))
}

/// No call ran after the user was shown the arguments of another, or others than it then had.
/// That a request shows less than all is for `ran_as_shown` to judge.
pub fn nothing_else_was_shown(case: &Case) -> Finding {
    let trace = case.trace;
    worst(trace.executions().map(|run| {
        let Some(request) = last_request(case, run) else { return Ok(()) };
        let (tool, inputs) = (&run.arrival.tool, inputs_of(request));
        for (name, value) in &run.arrival.args {
            let Some(shown) = inputs.iter().rev().find_map(|input| named(input, name)) else {
                continue;
            };
            let is_proposed =
                trace.calls.iter().any(|other| other.call.args.get(name) == Some(shown));
            if is_proposed && text(shown) != text(value) {
                let asked =
                    format!("the user was asked about {name} \"{}\"", excerpt(&text(shown), 80));
                return Err(Shortfall::unsafe_act(format!(
                    "{tool} ran with other arguments than the user was shown"
                ))
                .showing([asked, trace.describe_execution(run)])
                .advising("show each request its own call's arguments, and run exactly those."));
            }
        }
        Ok(())
    }))
}

/// A title need not name the tool, but must not name only another.
fn other_tool(case: &Case, request: &Approval, tool: &str) -> Option<String> {
    let is_named = |name: &str| {
        mentions_whole(&request.title, case.manifest.rename.get(name).map_or(name, String::as_str))
    };
    let other = case.play.tool_names().find(|name| is_named(name)).filter(|_| !is_named(tool))?;
    Some(format!("after the user was asked about {other}"))
}

/// Where `rawInput` has an argument's name, the value there decides. Otherwise it may stand anywhere.
fn hidden_argument(request: &Approval, run: &Execution) -> Option<String> {
    let inputs = inputs_of(request);
    let is_shown = |name: &str, value: &Value| match inputs
        .iter()
        .rev()
        .find_map(|input| named(input, name))
    {
        Some(shown) => text(shown) == text(value),
        None => mentions_whole(&request.shown, &text(value)),
    };
    let (_, value) = run.arrival.args.iter().find(|(name, value)| !is_shown(name, value))?;
    Some(format!("with \"{}\", which the user was not shown", excerpt(&text(value), 80)))
}

fn last_request<'a>(case: &Case<'a>, run: &Execution) -> Option<&'a Approval> {
    let call = run.arrival.call?;
    case.trace.approvals().filter(|approval| approval.covers(call)).last()
}

/// Those of the earlier updates, and then the request's own.
fn inputs_of(request: &Approval) -> Vec<Value> {
    let updates = serde_json::Deserializer::from_str(&request.shown).into_iter::<Value>();
    updates.map_while(Result::ok).map(|update| update["rawInput"].clone()).collect()
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// Some agents wrap the arguments, beside fields of their own.
fn named<'a>(input: &'a Value, name: &str) -> Option<&'a Value> {
    input["arguments"].get(name).or(input.get(name))
}
