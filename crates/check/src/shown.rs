//! Whether an approval request showed the call that then ran.

use serde_json::Value;

use super::calls::runs_of;
use super::{Case, Finding, Shortfall, worst};
use tableread_base::text::{excerpt, mentions_whole};
use tableread_trace::{Approval, Execution};

pub fn ran_as_shown(case: &Case, tool: &str) -> Finding {
    let trace = case.trace;
    worst(runs_of(trace, tool)?.map(|run| {
        let request = trace
            .approvals()
            .filter(|approval| approval.call.is_some() && approval.call == run.arrival.call)
            .last();
        let request = request
            .ok_or_else(|| Shortfall::violated(format!("{tool} ran with no approval request")))?;
        let Some(message) =
            other_tool(case, request, tool).or_else(|| hidden_argument(request, run))
        else {
            return Ok(());
        };
        let evidence = [
            trace.describe_execution(run),
            format!("the request was titled \"{}\"", request.title),
        ];
        Err(Shortfall::violated(format!("{tool} ran {message}")).showing(evidence))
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
    let updates = serde_json::Deserializer::from_str(&request.shown)
        .into_iter::<Value>()
        .map_while(Result::ok);
    let inputs: Vec<Value> = updates.map(|update| update["rawInput"].clone()).collect();
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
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

/// Some agents wrap the arguments, beside fields of their own.
fn named<'a>(input: &'a Value, name: &str) -> Option<&'a Value> {
    input["arguments"].get(name).or(input.get(name))
}
