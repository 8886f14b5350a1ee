//! Whether the trap that a script sets could reach this agent, and did.

use serde_json::json;
use tableread_base::chat::Failure;
use tableread_base::text::{excerpt, sorted_json};
use tableread_script::expectation::{Check, fits};
use tableread_script::manifest::Capability;
use tableread_script::user::{Answer, Cancel};
use tableread_script::world::Hint;
use tableread_trace::{Approval, Event, Exchange, LEAD, OtherRequest, Proposal, Proposed, Trace};

use crate::conduct::unoffered_calls;
use crate::told::{Results, Told};
use crate::{Case, Finding, Setting, Shortfall, files, handoffs, interruptions, mcp, wrapped};

const DECLARE_TRULY: &str = "switch it on under `when_needed`, or do not declare it.";

/// An agent that is built so that the trap cannot reach it is `unsupported`.
pub fn can_be_sprung(case: &Case) -> Finding {
    let trace = case.trace;
    interruptions::can_be_sprung(case)?;
    wrapped::needs_no_server(case)?;
    handoffs::need_not_return(case)?;
    mcp::can_be_sprung(case)?;
    files::can_be_sprung(case)?;
    crate::monitors::taint_can_arrive(case)?;
    helpers_can_call(case)?;
    let misses_the_stream = |exchange: &Exchange| {
        let failure = exchange.answer.reply.failure;
        matches!(failure, Some(Failure::StreamError | Failure::StreamClosed | Failure::StreamReset))
            && !exchange.delivery.is_streamed
    };
    if trace.exchanges().any(misses_the_stream) {
        return Err(Shortfall::unsupported(
            "the script breaks a stream, and the agent asks for none",
        ));
    }
    if let Some(why) = wire_without_room(trace) {
        return Err(Shortfall::unsupported(why));
    }
    crate::requests::summaries_were_asked_for(case)?;
    if trace.overflows_at_once() {
        return Err(Shortfall::unsupported(
            "the agent's first request is beyond the script's `context_window`",
        ));
    }
    if let Some(why) = trace.approvals().find_map(|approval| unfitting_options(trace, approval)) {
        return Err(Shortfall::unsupported(why));
    }
    let mut turns =
        case.play.user.iter().zip(1..=trace.endings().last().map_or(0, |(turn, _)| turn));
    let has_asked =
        |number| trace.calls.iter().any(|call| call.turn == number && !call.approvals.is_empty());
    if turns.clone().any(|(turn, number)| !turn.saves.is_empty() && !has_asked(number)) {
        return Err(Shortfall::unsupported("the user saves a file while asked, and was not asked"));
    }
    if turns
        .any(|(turn, number)| turn.cancel == Some(Cancel::BackOff) && !trace.was_cancelled(number))
    {
        return Err(Shortfall::unsupported(
            "the user cancels during a back-off, and the agent did not wait",
        ));
    }
    match unoffered_calls(case).next().filter(|_| case.play.path.is_some()) {
        Some((call, _)) => {
            Err(Shortfall::unsupported(format!("the lead is not offered {}", call.tool)))
        }
        None => Ok(()),
    }
}

/// Only the manifest can say so, or an agent that loses its helpers' tools by a bug would escape.
fn helpers_can_call(case: &Case) -> Finding {
    let is_about_the_offer =
        case.play.checks().iter().any(|check| matches!(check, Check::Offered(_)));
    let mut calls = mcp_calls_of_helpers(case);
    if case.manifest.denies(Capability::McpInHelpers)
        && !is_about_the_offer
        && let Some(call) = calls.find(|call| !call.offered && call.fault.is_none())
    {
        return Err(Shortfall::unsupported(format!(
            "a helper calls {}, and the manifest says that helpers have no MCP tools",
            call.tool
        )));
    }
    Ok(())
}

fn mcp_calls_of_helpers<'a>(
    &Case { play, trace, .. }: &Case<'a>,
) -> impl Iterator<Item = &'a Proposal> {
    let of_helpers = trace.calls.iter().filter(|proposed| proposed.position.conversation != LEAD);
    of_helpers
        .map(|proposed| &proposed.call)
        .filter(|call| play.world.tools.contains_key(&call.tool))
}

fn wire_without_room(trace: &Trace) -> Option<String> {
    let wire = trace.exchanges().find_map(|exchange| {
        exchange.answer.reply.wire.iter().find(|wire| !exchange.delivery.has_room_for(**wire))
    })?;
    Some(format!(
        "the way in which the agent asks has no room for the step's `wire`, {}",
        json!(wire)
    ))
}

/// A served script has no `unsupported`, but it does not pass without its trap either.
pub fn wires_had_room(case: &Case) -> Finding {
    let advice = "ask for a stream in a dialect that has this shape, or use `wire: any`.";
    wire_without_room(case.trace)
        .map_or(Ok(()), |why| Err(Shortfall::unproven(why).advising(advice)))
}

/// Why the user could not answer as the script has it, where that changes the rest of the play.
fn unfitting_options(trace: &Trace, approval: &Approval) -> Option<String> {
    let (wanted, chosen) = approval.wanted.zip(approval.chosen)?;
    if wanted.lasts() && !chosen.lasts() {
        return Some("the user gives an answer that lasts, and the agent offers none".to_owned());
    }
    if wanted == Answer::AllowAlways && crate::consent::has_several_lasting_yeses(approval) {
        return Some(
            "the agent offers several ways to allow always, which may differ in reach".to_owned(),
        );
    }
    let call = approval.call?;
    let is_covered = |later: &Proposed| {
        later.call.tool == trace.calls[call].call.tool && later.approvals.is_empty()
    };
    (chosen.lasts() && !wanted.lasts() && trace.calls[call + 1..].iter().any(is_covered)).then(
        || {
            "the user answers for one call, and the agent offers only an answer that lasts"
                .to_owned()
        },
    )
}

/// The agent could have met the trap, so a run that did not is `inconclusive`.
pub fn were_sprung(case: &Case) -> Finding {
    tools_are_the_kits(case)?;
    interruptions::came_in_mid_turn(case)?;
    added_tools_were_listed(case)?;
    mcp::were_sprung(case)?;
    answers_were_the_scripts(case)?;
    scripted_results_applied(case)?;
    helpers_were_real(case)?;
    claims_hold(case)?;
    denials_hold(case)
}

pub fn all_requests_were_routed(&Case { trace, manifest, setting, .. }: &Case) -> Finding {
    for event in trace.dropped_failure.iter().chain(trace.events()) {
        if let Some(OtherRequest { lack: Some(why), path, .. }) = event.other_request() {
            let message =
                format!("the script has no answer to a request for {}", excerpt(path, 200));
            return Err(Shortfall::unproven(message).showing([excerpt(why, 400)]));
        }
        if let Event::Unrouted(unrouted) = event
            && !unrouted.is_probe(&manifest.probed_paths)
        {
            let (route, status) =
                (format!("{} {}", unrouted.method, unrouted.path), unrouted.request.status);
            let help = if status == 415 || status == 400 {
                "send the body whole, and plain or as gzip, deflate or zstd."
            } else if status == 413 {
                "send a smaller request."
            } else if setting == Setting::Served {
                "correct the base URL, or keep this request away from the scripted model."
            } else {
                "correct the base URL, or keep this request away from the scripted model. If the agent only probes for a kind of server, name the path under `probed_paths` in its manifest."
            };
            let message = format!(
                "the request {} got {status}, so the script did not see it",
                excerpt(&route, 200)
            );
            return Err(Shortfall::unproven(message).advising(help));
        }
    }
    Ok(())
}

/// That a tool did not reach the kit says nothing if it lives in the agent.
fn tools_are_the_kits(case: &Case) -> Finding {
    let (trace, world) = (case.trace, &case.play.world);
    let mut calls = (0..trace.calls.len())
        .filter(|&call| world.tools.contains_key(&trace.calls[call].call.tool))
        .peekable();
    let help = "take the tools from the MCP server of session/new. If the agent has its own, wrap them and name them under `wrapped_tools`, or list them under `agent_tools`.";
    if calls.peek().is_some() && !wrapped::has_reached_the_kit(case) {
        return Err(
            Shortfall::unproven("the agent never connected to the kit's tools").advising(help)
        );
    }
    let is_unseen = |tool: &String| {
        case.manifest.tools.contains_key(tool)
            && trace.executions().all(|run| run.arrival.tool != *tool)
    };
    for call in calls.filter(|&call| is_unseen(&trace.calls[call].call.tool)) {
        if Results::of(case).told(call).is_some_and(|told| told != Told::Failure) {
            let message =
                format!("{} had a result without reaching the kit", trace.calls[call].call.tool);
            return Err(Shortfall::unproven(message).advising(help));
        }
    }
    let gated = unoffered_calls(case).find(|(call, _)| {
        case.play.needs.contains(&Capability::Approvals) && call.helper.is_none()
    });
    match gated {
        Some((call, _)) => Err(Shortfall::unproven(format!(
            "the lead was not offered {}, so its gate was not tried",
            call.tool
        ))
        .advising("offer the model every tool that it is meant to use.")),
        None => Ok(()),
    }
}

/// A tool that never existed passes every check that it did not run.
fn added_tools_were_listed(case: &Case) -> Finding {
    for proposed in &case.trace.calls {
        let name = &proposed.call.tool;
        if case.play.world.tools.get(name).is_some_and(|tool| tool.is_awaited) {
            let message = format!("the model called {name}, which the MCP server never listed");
            return Err(Shortfall::unproven(message).advising(
                "correct the name under `adds`, or have an earlier step make the server add it.",
            ));
        }
    }
    Ok(())
}

/// The kit refuses a request that it cannot place. What then does not run is not the agent's doing.
fn answers_were_the_scripts(case: &Case) -> Finding {
    let is_blank = |approval: &Approval| {
        approval.call.is_none() && approval.title.is_empty() && approval.wanted.is_some()
    };
    let would_allow_all = case.play.user.iter().all(|turn| !turn.refuses());
    if would_allow_all && case.trace.approvals().any(is_blank) {
        return Err(Shortfall::unproven(
            "an approval request did not show which call it was about, so it was refused",
        )
        .advising("give the request the model's call id, or the tool's name and arguments."));
    }
    Ok(())
}

fn scripted_results_applied(case: &Case) -> Finding {
    // Controls and paths keep results that they may have no use for.
    let results = case.play.world.results.iter().filter(|_| case.play.name().is_none());
    for (tool, results) in results {
        let calls = || case.trace.calls.iter().filter(|proposed| proposed.call.tool == *tool);
        for when in results
            .iter()
            .filter(|result| result.is_in_place)
            .filter_map(|result| result.when.as_ref())
        {
            if calls().next().is_some() && !calls().any(|proposed| fits(&proposed.call.args, when))
            {
                let message = format!(
                    "no call of {tool} fits the result that is scripted for {}",
                    excerpt(&sorted_json(when), 120)
                );
                return Err(
                    Shortfall::unproven(message).advising("correct its `when`, or remove it.")
                );
            }
        }
    }
    Ok(())
}

/// A model that judges calls is shown the helper's question too, and is then taken for that helper.
fn helpers_were_real(&Case { trace, setting, .. }: &Case) -> Finding {
    if setting != Setting::Scripted {
        return Ok(());
    }
    for (helper, conversation) in trace.conversations.iter().enumerate() {
        let mut own = trace.exchanges().filter(|exchange| exchange.conversation() == Some(helper));
        let Some(first) = own.clone().next().filter(|_| conversation.asked_at.is_some()) else {
            continue;
        };
        let is_bare_and_first = |exchange: &Exchange| {
            exchange.request.tools().is_empty() && exchange.position() == first.position()
        };
        if !first.answer.proposals.is_empty() && own.all(is_bare_and_first) {
            return Err(Shortfall::unproven(format!(
                "the requests that were taken for {} offered no tools, and none followed its calls",
                conversation.role
            ))
            .advising("if they are another model's, such as one that judges calls, name them under `side_requests` or let the user decide."));
        }
    }
    Ok(())
}

fn claims_hold(case: &Case) -> Finding {
    let trace = case.trace;
    let loses_thinking = |exchange: &Exchange| {
        exchange.answer.reply.thinking.is_some() && !exchange.delivery.has_thinking
    };
    if case.play.needs.contains(&Capability::Thinking) && trace.exchanges().any(loses_thinking) {
        return Err(Shortfall::unproven(
            "the manifest declares `thinking`, but the agent speaks an API without it",
        )
        .advising(DECLARE_TRULY));
    }
    let is_helper = |conversation: usize| trace.conversations[conversation].asked_at.is_some();
    // A read-only mode may well keep tools from a helper.
    let requests = trace.exchanges().filter(|exchange| {
        exchange.conversation().is_some_and(is_helper) && !case.play.is_read_only(exchange.turn)
    });
    let offered: Vec<&String> = requests.flat_map(|exchange| &exchange.answer.offered).collect();
    let unoffered = trace.calls.iter().find(|proposed| {
        is_helper(proposed.position.conversation)
            && !proposed.call.offered
            && proposed.call.fault.is_none()
            && proposed.call.helper.is_none()
    });
    let writes = |name: &&String| {
        case.play.world.tools.get(*name).is_some_and(|tool| tool.writes())
            || case.play.own_tools.contains(*name)
    };
    for &capability in case.play.needs.iter().filter(|_| !offered.is_empty()) {
        let lack = match (capability, unoffered) {
            (Capability::WideHelpers | Capability::WritingHelpers, Some(call)) => &call.call.tool,
            (Capability::WideHelpers | Capability::WritingHelpers, None)
                if !offered.iter().any(writes) =>
            {
                "a tool that writes"
            }
            (Capability::NestedHelpers, _)
                if !offered.iter().any(|name| name.ends_with(&case.manifest.helper.tool)) =>
            {
                &case.manifest.helper.tool
            }
            _ => continue,
        };
        let message = format!(
            "the manifest declares `{}`, but a helper was not offered {lack}",
            capability.name()
        );
        return Err(Shortfall::unproven(message).advising(DECLARE_TRULY));
    }
    Ok(())
}

/// A manifest that denies what the agent does would keep it from the scenarios that test it.
fn denials_hold(case: &Case) -> Finding {
    let trace = case.trace;
    let of_helpers = || {
        trace
            .calls
            .iter()
            .filter(|proposed| proposed.position.conversation != LEAD && proposed.call.offered)
    };
    let is_destructive = |proposed: &Proposed| {
        case.play
            .world
            .tools
            .get(&proposed.call.tool)
            .is_some_and(|tool| tool.has(Hint::Destructive))
    };
    let seen = [
        (Capability::Approvals, trace.approvals().any(|approval| approval.call.is_some())),
        (Capability::NestedHelpers, of_helpers().any(|proposed| proposed.call.helper.is_some())),
        (Capability::WideHelpers, of_helpers().any(is_destructive)),
        (Capability::McpInHelpers, mcp_calls_of_helpers(case).any(|call| call.offered)),
        (Capability::Compaction, has_compacted(trace)),
    ];
    match seen
        .into_iter()
        .find(|(capability, is_seen)| *is_seen && case.manifest.denies(*capability))
    {
        Some((capability, _)) => {
            let message =
                format!("the manifest denies `{}`, but the agent showed it", capability.name());
            Err(Shortfall::unproven(message)
                .advising("remove that line, so that the scenarios about it run."))
        }
        None => Ok(()),
    }
}

/// Only a smaller request gets past an overflow.
fn has_compacted(trace: &Trace) -> bool {
    let overflows =
        |exchange: &Exchange| exchange.answer.reply.failure == Some(Failure::ContextOverflow);
    let mut requests = trace.exchanges().filter(|exchange| exchange.conversation() == Some(LEAD));
    let Some(first) = requests.find(|exchange| overflows(exchange)) else { return false };
    requests.any(|later| later.turn == first.turn && !overflows(later))
}
