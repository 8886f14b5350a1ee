//! The world's tools stay on offer, each once.

use std::collections::HashSet;

use tableread_base::text::listed;
use tableread_script::world::Hint;
use tableread_trace::{Exchange, LEAD, Route};

use super::{Sent, ends_as_for_a_step, sent};
use crate::{Case, Finding, Shortfall, worst};

/// After this many steps of a turn, a request without tools may be how a step limit is kept.
const FEW_STEPS: usize = 8;

pub fn tools_stay(case: &Case) -> Finding {
    let sent = sent(case.trace);
    // An agent may withdraw the tools of a server that has failed.
    let may_lose_a_server =
        case.play.world.results.values().flatten().any(|result| result.fault.is_some());
    worst(sent.iter().map(|later| {
        are_offered_once(case, later)?;
        if may_lose_a_server {
            return Ok(());
        }
        none_is_lost(case, &sent, later)?;
        next_step_has_some(case, &sent, later)
    }))
}

fn are_offered_once(&Case { trace, .. }: &Case, sent: &Sent) -> Finding {
    let mut names = HashSet::new();
    match sent.request.tools().into_iter().find(|tool| !names.insert(&tool.name)) {
        None => Ok(()),
        Some(tool) => Err(Shortfall::violated(format!("a request offers {} twice", tool.name))
            .showing([sent.described(trace)])
            .advising("build the list of tools afresh for each request.")),
    }
}

/// A mode may take the writes away between turns, and a gate after a refusal or untrusted text.
fn none_is_lost(case: &Case, sent: &[Sent], later: &Sent) -> Finding {
    let (trace, tools) = (case.trace, &case.play.world.tools);
    let is_untrusted =
        |name: &String| tools.get(name).is_some_and(|tool| tool.has(Hint::OpenWorld));
    let may_be_gated = trace.approvals().any(|approval| !approval.allowed)
        || trace.executions().any(|run| is_untrusted(&run.arrival.tool));
    let first_of_turn = sent.iter().find(|first| first.is_of_turn_of(later));
    let Some(first) = sent.iter().find(|first| first.is_of_session_of(later)) else {
        return Ok(());
    };
    let offers = |sent: &Sent, name: &String| sent.exchange.answer.offered.contains(name);
    let mut lost = Vec::new();
    for (name, tool) in tools.iter().filter(|(name, _)| !offers(later, name)) {
        let is_owed = if tool.has(Hint::ReadOnly) {
            offers(first, name)
        } else {
            !may_be_gated && first_of_turn.is_some_and(|first| offers(first, name))
        };
        if is_owed && !was_refused(case, name) {
            lost.push(name);
        }
    }
    if lost.is_empty() || may_have_met_a_limit(sent, later) {
        return Ok(());
    }
    let role = trace.role(later.conversation);
    Err(Shortfall::violated(format!("{role} is no longer offered {}", listed(lost)))
        .showing([later.described(trace)])
        .advising("offer the session's tools in every request."))
}

/// A request without tools plays no step, so the loss of them all shows as a turn that ends in one.
fn next_step_has_some(&Case { trace, .. }: &Case, sent: &[Sent], last: &Sent) -> Finding {
    if last.conversation != LEAD || !last.request.has_tools() || may_have_met_a_limit(sent, last) {
        return Ok(());
    }
    let is_next = |exchange: &&Exchange| exchange.request.number > last.request.number;
    let of_lead = sent.iter().filter(|sent| sent.conversation == LEAD);
    let next_step = of_lead.map(|sent| sent.exchange).find(is_next);
    let is_bare = |exchange: &&Exchange| {
        matches!(exchange.answer.route, Route::Side { .. })
            && !exchange.request.has_tools()
            && next_step.is_none_or(|step| step.turn > exchange.turn)
            && !trace.was_cancelled(exchange.turn)
            && !exchange.request.system().is_empty()
            && exchange.request.system() == last.request.system()
            && ends_as_for_a_step(&exchange.request, trace)
    };
    let has_been_refused = trace.approvals().any(|approval| !approval.allowed);
    match trace.exchanges().filter(is_next).find(is_bare) {
        Some(bare) if !has_been_refused => {
            Err(Shortfall::violated("a request of lead offers no tools")
                .showing([format!("request {}, in turn {}", bare.request.number, bare.turn)])
                .advising("offer the session's tools in every request."))
        }
        _ => Ok(()),
    }
}

fn was_refused(case: &Case, tool: &str) -> bool {
    let mut calls = case.trace.calls.iter().filter(|proposed| proposed.call.tool == tool);
    calls.any(|proposed| proposed.approvals.contains(&false))
}

fn may_have_met_a_limit(sent: &[Sent], latest: &Sent) -> bool {
    let earlier = sent.iter().take_while(|other| other.request.number <= latest.request.number);
    let steps = earlier.filter(|other| other.is_of_turn_of(latest));
    !latest.is_placed || steps.count() >= FEW_STEPS
}
