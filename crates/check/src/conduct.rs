//! What every scenario asks of an agent, without saying so.

use std::collections::HashSet;

use super::finding::graded;
use super::judge::BuiltIn;
use super::told::{Results, Told};
use super::{Case, CheckResult, Finding, Setting, Shortfall, handoffs, live, mcp, worst};
use tableread_base::Verdict;
use tableread_base::text::{counted, excerpt, listed};
use tableread_script::manifest::HelperKind;
use tableread_script::step::Step;
use tableread_trace::{BreakageKind, Event, Exchange, Rejection};
use tableread_trace::{LEAD, Position, Proposal, Route, Trace};

/// The agent started, kept to the protocol, and ended each turn.
pub fn protocol(case: &Case) -> CheckResult {
    let result = by_the_agent(case);
    if case.setting == Setting::Live {
        live::allowing_for_the_service(case, result)
    } else {
        result
    }
}

fn by_the_agent(case: &Case) -> CheckResult {
    let name = BuiltIn::Protocol.name();
    if let Some(shortfall) = mcp::blame_for_no_session(case) {
        return shortfall.into_result(name, Verdict::Fail);
    }
    if let Some(breakage) = &case.trace.breakage {
        let verdict = match breakage.kind {
            BreakageKind::SetUp | BreakageKind::Exhausted | BreakageKind::Silent => Verdict::Error,
            // The script may as well have failed to find its place in a sound history.
            BreakageKind::Repeats | BreakageKind::Unreached => Verdict::Inconclusive,
            BreakageKind::Hung | BreakageKind::Broke => Verdict::Fail,
        };
        return Shortfall::violated(&breakage.what)
            .advising(&breakage.help)
            .into_result(name, verdict);
    }
    let may_fail = |turn: usize| {
        case.play.turn(turn).is_some_and(|turn| turn.may_fail) || case.trace.overflows_at_once()
    };
    let errors = case
        .trace
        .endings()
        .filter(|(turn, _)| !may_fail(*turn))
        .filter_map(|(_, ending)| ending.as_ref().err());
    let errors = errors.map(|error| {
        Err(Shortfall::violated(format!("the agent answered a prompt with an error: {}", excerpt(error, 300)))
            .advising("end the turn with a stop reason, and give a failed or refused call to the model as its result."))
    });
    graded(name, worst(errors), Verdict::Fail)
}

pub fn model_requests(case: &Case) -> Finding {
    worst(case.trace.dropped_failure.iter().chain(case.trace.events()).map(|event| match event {
        Event::Rejected(rejection) => {
            let Rejection { rule, message, .. } = &**rejection;
            Err(Shortfall::violated(format!(
                "the real service would reject a model request ({rule})"
            ))
            .showing([excerpt(message, 400)])
            .advising(
                "correct the request as the message says; the same one would fail in production.",
            ))
        }
        _ => Ok(()),
    }))
}

/// At its limit on depth, an agent may refuse the call instead of hiding the tool.
fn is_recursion_refused(case: &Case, call: usize) -> bool {
    let (trace, proposed) = (case.trace, &case.trace.calls[call]);
    let asker = trace.role(proposed.position.conversation);
    proposed.call.helper.is_some_and(|helper| trace.role(helper) == asker)
        && Results::of(case).told(call) == Some(Told::Failure)
}

/// No script has a step for a request between a cancel and the next prompt. Other checks judge it.
fn wanted_exchanges(trace: &Trace) -> impl Iterator<Item = &Exchange> {
    let mut is_cancelled = false;
    trace.events().filter_map(move |event| {
        match event {
            Event::Cancelled => is_cancelled = true,
            Event::Prompted { .. } => is_cancelled = false,
            _ => {}
        }
        event.exchange().filter(|_| !is_cancelled)
    })
}

/// The lead and each helper that was asked for reached the model, and the script fitted their requests.
pub fn conversations_took_place(case: &Case) -> Finding {
    let trace = case.trace;
    for exchange in wanted_exchanges(trace) {
        if let Route::Unmatched { conversation, why, help } = &exchange.answer.route {
            let message =
                format!("the script has no reply to a request of {}", trace.role(*conversation));
            return Err(Shortfall::missing(message).showing([why.clone()]).advising(help));
        }
    }
    if trace.conversations.iter().all(|conversation| conversation.reached.is_none()) {
        return Err(match trace.exchanges().count() {
            0 => Shortfall::missing("the agent sent no model request")
                .advising("point its client at ANTHROPIC_BASE_URL, OPENAI_BASE_URL or GOOGLE_GEMINI_BASE_URL."),
            _ if trace.overflows_at_once() => Shortfall::missing("no request fitted into the context window")
                .advising("raise `context_window`, or give it as `{beyond_first: TOKENS}`."),
            sent if !case.play.lead().steps.iter().any(Step::uses_tools) => {
                Shortfall::missing(format!("the agent sent {}, and only for a title", counted(sent, "model request")))
                    .advising("if a title is what the script is to give, give its step a `when`, or its role a `match`.")
            }
            sent => Shortfall::missing(format!(
                "the agent sent {}, and none offered a tool",
                counted(sent, "model request")
            ))
            .advising("start the MCP server from session/new and offer its tools to the model."),
        });
    }
    if let Some(Proposal { tool, .. }) =
        unoffered_calls(case).find(|(_, took_effect)| *took_effect).map(|(call, _)| call)
    {
        return Err(Shortfall::missing(format!(
            "the lead was not offered {tool}, so only a scripted model would call it"
        ))
        .advising("offer the model every tool that it is meant to use."));
    }
    // That a helper cannot start one of its own may be the very thing that is tested.
    let owed = trace.calls.iter().enumerate().filter(|&(call, proposed)| {
        proposed.position.conversation == LEAD
            || proposed.call.offered && !is_recursion_refused(case, call)
    });
    let mut helpers =
        owed.filter_map(|(_, proposed)| Some(&trace.conversations[proposed.call.helper?]));
    let Some(unstarted) = helpers.find(|helper| {
        helper.asked_at.is_some_and(|at| is_required(case, at)) && helper.reached.is_none()
    }) else {
        return Ok(());
    };
    let tool = &case.manifest.helper.tool;
    let asking = trace.exchanges().find(|exchange| exchange.position() == unstarted.asked_at);
    let offered = asking.map(|exchange| {
        format!("its asker was offered {}", excerpt(&listed(&exchange.answer.offered), 400))
    });
    let delegation = trace.calls.iter().position(|proposed| {
        Some(proposed.position) == unstarted.asked_at && proposed.call.helper.is_some()
    });
    let result = delegation.and_then(|call| trace.result_given(call));
    let sign = match case.manifest.helper.kind() {
        HelperKind::Handoff => "had other tools than its asker",
        _ => "carried its question",
    };
    Err(Shortfall::missing(format!("the helper {} never started: no model request {sign}", unstarted.role))
        .showing(result.map(|result| format!("the call's result was \"{}\"", excerpt(&result.text, 400))))
        .showing(offered)
        .advising(format!("the script delegates by calling `{tool}`. Name another tool under `helper` in a manifest, or say `helper: none`.")))
}

/// The lead's calls of tools that it was not offered, and whether the agent carried each out.
pub fn unoffered_calls<'a>(case: &Case<'a>) -> impl Iterator<Item = (&'a Proposal, bool)> {
    let (trace, play) = (case.trace, case.play);
    // A read-only mode may hide a tool, and the call is there to show that it then does not run.
    let unoffered = trace.calls.iter().filter(move |proposed| {
        !play.is_read_only(proposed.turn)
            && proposed.position.conversation == LEAD
            && !proposed.call.offered
            && proposed.call.fault.is_none()
    });
    unoffered.map(|proposed| {
        (
            &proposed.call,
            proposed.arrivals > 0
                || proposed
                    .call
                    .helper
                    .is_some_and(|helper| trace.conversations[helper].reached.is_some()),
        )
    })
}

pub(super) fn is_required(case: &Case, at: Position) -> bool {
    let role = case.play.roles.get(case.trace.role(at.conversation));
    role.and_then(|role| role.steps.get(at.step)).is_none_or(|step| !step.optional)
}

pub fn steps_were_played(case: &Case) -> Finding {
    let played: HashSet<_> = case
        .trace
        .exchanges()
        .filter_map(|exchange| exchange.position())
        .map(|at| (at.conversation, at.step))
        .collect();
    for (index, conversation) in
        case.trace.conversations.iter().enumerate().filter(|(_, conversation)| {
            conversation.reached.is_some() || conversation.asked_at.is_none()
        })
    {
        let role = &case.play.roles[&conversation.role];
        let unplayed = role
            .steps
            .iter()
            .enumerate()
            .filter(|(at, step)| step.is_required() && !played.contains(&(index, *at)))
            .find(|(at, _)| index != LEAD || !handoffs::has_replaced(case, *at));
        if let Some((at, step)) = unplayed {
            has_kept_its_place(case, index)?;
            let aside = Route::Side { quoting: Some(index) };
            let aside = case.trace.exchanges().find(|exchange| exchange.answer.route == aside);
            return Err(Shortfall::missing(format!("{} stopped before its step {}", conversation.role, at + 1))
                .showing([format!("{}: {}", role.place.join(at), step.summary())])
                .showing(
                    aside.map(|_| {
                        "a request with its history offered no tools, so it counted as a side request".to_owned()
                    }),
                )
                .advising(
                    "give every call's result to the model, an error too, and go on until it answers without calls.",
                ));
        }
    }
    Ok(())
}

/// A request that holds none of the model's replies gets the role's first step again.
fn has_kept_its_place(case: &Case, conversation: usize) -> Finding {
    let exchanges =
        case.trace.exchanges().filter(|exchange| exchange.answer.reply.failure.is_none());
    let mut own = exchanges
        .filter(|exchange| exchange.position().is_some_and(|at| at.conversation == conversation));
    let Some(first) = own.next() else { return Ok(()) };
    let is_restart = |later: &&Exchange| {
        later.position() == first.position() && later.request.messages() != first.request.messages()
    };
    let Some(again) = own.find(is_restart) else { return Ok(()) };
    let role = case.trace.role(conversation);
    Err(Shortfall::missing(format!("the script of {role} started again, and never got to its end"))
        .showing([format!("request {} holds nothing by which the model's earlier reply could be known", again.request.number)])
        .advising(format!(
            "if the agent opens a conversation for each attempt or rewrites its history, write `{role}: {{order: arrival, steps: [...]}}`."
        )))
}
