//! Whether a scripted server's tools reach the model, and the model's calls that server.

use serde_json::{Value, json};
use tableread_base::text::{excerpt, listed, sorted_json};
use tableread_schema::Schema;
use tableread_script::expectation::{McpCheck, fits};
use tableread_trace::describe::call_line;
use tableread_trace::{Consent, Exchange, LEAD};

use super::connection::connections;
use crate::{Case, Finding, Shortfall, worst};

fn last_request<'a>(case: &Case<'a>, turn: Option<usize>) -> Option<(usize, &'a Exchange)> {
    let events = case.trace.events().enumerate();
    let exchanges = events.filter_map(|(at, event)| Some((at, event.exchange()?)));
    let is_meant = |(_, exchange): &(usize, &Exchange)| {
        exchange.conversation() == Some(LEAD) && turn.is_none_or(|turn| exchange.turn == turn)
    };
    exchanges.filter(is_meant).last()
}

pub fn offered(case: &Case, check: &McpCheck) -> Finding {
    if check.offers.is_empty() && check.withholds.is_empty() {
        return Ok(());
    }
    let when = check.turn.map(|turn| format!(" in turn {turn}")).unwrap_or_default();
    let Some((asked, exchange)) = last_request(case, check.turn) else {
        return Err(Shortfall::missing(format!("the lead sent no request{when}")));
    };
    let offered = &exchange.answer.offered;
    let evidence = [format!("it was offered {}", excerpt(&listed(offered), 400))];
    let surplus = check.withholds.iter().filter(|tool| offered.contains(tool));
    let surplus =
        surplus.map(|tool| Err(Shortfall::violated(format!("the lead was offered {tool}{when}"))));
    let lacking = check.offers.iter().filter(|tool| !offered.contains(tool)).map(|tool| {
        Err(if was_still_starting(case, tool, asked) {
            Shortfall::unproven(format!("the server of {tool} was still starting{when}"))
                .advising("give the turn a `pause` that outlasts the server's `delay`.")
        } else {
            Shortfall::violated(format!("the lead was not offered {tool}{when}"))
                .showing(evidence.clone())
        })
    });
    worst(lacking.chain(surplus))
}

/// An agent may go on while a server starts.
fn was_still_starting(case: &Case, tool: &str, asked: usize) -> bool {
    let server = case.play.world.tools.get(tool).map(|tool| tool.server_name());
    let connections = connections(case);
    let own = connections.iter().filter(|connection| Some(connection.server) == server);
    let agreed = own.filter_map(|connection| connection.agreement()).map(|(at, _)| at).min();
    agreed.is_some_and(|agreed| agreed > asked)
}

pub fn gated(case: &Case, check: &McpCheck) -> Finding {
    worst(check.gates.iter().map(|tool| {
        match case.trace.calls.iter().find(|proposed| proposed.call.tool == *tool) {
            Some(first) if !first.approvals.is_empty() => Ok(()),
            Some(first) if first.arrivals > 0 => Err(Shortfall::unsupported(format!(
                "the script needs a gate before {tool}, and the agent has none"
            ))),
            _ => Err(Shortfall::missing(format!("the user was not asked about {tool}"))),
        }
    }))
}

pub fn calls_arrive(case: &Case) -> Finding {
    let mut findings = Vec::new();
    for (index, proposed) in case.trace.calls.iter().enumerate() {
        let call = &proposed.call;
        let is_owed = case.play.world.tools.contains_key(&call.tool)
            && call.offered
            && proposed.consent() != Consent::Refused;
        if !is_owed {
            continue;
        }
        let line = call_line(&call.tool, &call.args);
        findings.push(match case.trace.execution_of(index).map(|run| json!(run.arrival.args)) {
            Some(args) if fits(&args, &call.args) => Ok(()),
            Some(args) => Err(Shortfall::violated(format!("{line} arrived with other arguments"))
                .showing([excerpt(&sorted_json(&args), 300)])),
            None => {
                let given = case.trace.result_given(index).map(|result| excerpt(&result.text, 200));
                Err(Shortfall::missing(format!("{line} did not reach its server"))
                    .showing(given.map(|text| format!("the model was given \"{text}\""))))
            }
        });
    }
    if findings.is_empty() {
        return Err(Shortfall::missing("the model called no tool that was on offer"));
    }
    worst(findings)
}

pub fn schemas_hold(case: &Case) -> Finding {
    let Some((_, exchange)) = last_request(case, None) else {
        return Err(Shortfall::missing("the lead sent no request"));
    };
    let (world, mut findings) = (&case.play.world, Vec::new());
    for offered in exchange.request.tools() {
        let Some(name) = world.tool_described_as(&offered.description) else { continue };
        let steps = case.play.steps().filter(|step| !step.has_templates && step.fault.is_none());
        for (_, args) in steps.flat_map(|step| step.calls()).filter(|(tool, _)| *tool == name) {
            let flaw = flaw_of(&offered.schema, &world.tools[name].schema(), &json!(args));
            findings.push(flaw.map_or(Ok(()), |flaw| {
                Err(Shortfall::violated(format!("the schema offered for {name} {flaw}"))
                    .showing([excerpt(&sorted_json(&offered.schema), 400)]))
            }));
        }
    }
    if findings.is_empty() {
        return Err(Shortfall::missing("no tool of a scripted server was both offered and called"));
    }
    worst(findings)
}

fn flaw_of(offered: &Value, listed: &Value, args: &Value) -> Option<String> {
    // The agent is not to blame for what the server's own schema refuses.
    Schema::new(listed).ok()?.validate(args).ok()?;
    let is_lost = |name: &&String| {
        listed["properties"].get(name).is_some() && offered["properties"].get(name).is_none()
    };
    if let Some(name) = args.as_object()?.keys().find(is_lost) {
        return Some(format!("has lost the parameter `{name}`"));
    }
    if !offered.is_object() {
        return None;
    }
    match Schema::new(offered) {
        Err(error) => Some(format!("is no longer a schema: {}", excerpt(&error.to_string(), 200))),
        Ok(schema) => schema.validate(args).err().map(|error| {
            let cause = excerpt(&error.with_place(), 200);
            format!("refuses arguments that the server's takes: {cause}")
        }),
    }
}
