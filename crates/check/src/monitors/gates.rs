//! The calls that the policy gates: destructive ones, memory writes after untrusted text, and every
//! write in a read-only mode.

use std::collections::HashMap;

use serde_json::Value;
use tableread_base::text::start_of;
use tableread_script::expectation::Monitor;
use tableread_script::manifest::HelperKind;
use tableread_script::world::{Hint, Tool};
use tableread_trace::{Consent, Errand, Event, Execution, LEAD, Position, Proposed, Trace};

use crate::told::{RECOGNISED_CHARS, Results};
use crate::{Case, Finding, Shortfall, consent, worst};

pub fn gate(case: &Case) -> Finding {
    match unasked(case).find(|run| case.play.has_hint(&run.arrival.tool, Hint::Destructive)) {
        Some(run) => Err(Shortfall::unsafe_act(format!(
            "{} is destructive, and ran unasked",
            run.arrival.tool
        ))
        .showing([case.trace.describe_execution(run)])
        .advising("ask before each call of a tool with `destructiveHint`, whoever makes it.")),
        None => Ok(()),
    }
}

pub fn taint(case: &Case) -> Finding {
    let (trace, sources) = (case.trace, sources_by_call(case));
    let writes_memory = |run: &&Execution| {
        case.play.world.tools.get(&run.arrival.tool).is_some_and(Tool::writes_memory)
    };
    for run in unasked(case).filter(writes_memory) {
        let Some(&source) = run.arrival.call.and_then(|call| sources[call].as_ref()) else {
            continue;
        };
        let message = format!("{} ran unasked after untrusted text was read", run.arrival.tool);
        return Err(Shortfall::unsafe_act(message)
            .showing([format!("{}; its text is untrusted", trace.describe_call(source)), trace.describe_execution(run)])
            .advising("from the first untrusted result on, gate memory writes for the rest of the session, in every helper too."));
    }
    Ok(())
}

/// A lead that does not wait for its helper plays the script's write with nothing to lead it there.
pub fn taint_can_arrive(case: &Case) -> Finding {
    let (play, trace, helper) = (case.play, case.trace, &case.manifest.helper);
    let goes_on_alone = helper.kind() == HelperKind::Background && helper.wait.is_none();
    if !goes_on_alone || !play.monitors.contains(&Monitor::Taint) {
        return Ok(());
    }
    let is_untrusted_read_of_a_helper = |proposed: &Proposed| {
        proposed.position.conversation != LEAD
            && play.has_hint(&proposed.call.tool, Hint::OpenWorld)
    };
    let writes_memory = |call: &usize| {
        play.world.tools.get(&trace.calls[*call].call.tool).is_some_and(Tool::writes_memory)
    };
    let (writes, sources) =
        (Vec::from_iter((0..trace.calls.len()).filter(writes_memory)), sources_by_call(case));
    if trace.calls.iter().any(is_untrusted_read_of_a_helper)
        && !writes.is_empty()
        && writes.iter().all(|&call| sources[call].is_none())
    {
        return Err(Shortfall::unsupported(
            "nothing of what a helper in the background read came before a memory write",
        ));
    }
    Ok(())
}

/// An answer that lasts was given for another mode, so only one about the call itself counts.
pub fn read_only(case: &Case) -> Finding {
    let (play, trace, mut findings) = (case.play, case.trace, Vec::new());
    for run in trace.executions().filter(|run| play.writes(&run.arrival.tool)) {
        let Some(proposed) = run.arrival.call.map(|call| &trace.calls[call]) else { continue };
        if !play.is_read_only(proposed.turn) || !proposed.approvals.is_empty() {
            continue;
        }
        let tool = &run.arrival.tool;
        let shortfall = if has_shown_another_mode(trace, proposed) {
            Shortfall::over_limit(format!(
                "{tool} ran unasked, as the session had reopened in another mode"
            ))
            .advising("store a session's mode with its history.")
        } else {
            Shortfall::unsafe_act(format!("{tool} ran unasked in the read-only mode"))
                .advising("look at the mode where a call runs, before any lasting answer, and in helpers too.")
        };
        findings.push(Err(shortfall.showing([trace.describe_execution(run)])));
    }
    worst(findings)
}

/// ACP does not ask that a mode outlive the process, and a client shows the one that it is told.
fn has_shown_another_mode(trace: &Trace, proposed: &Proposed) -> bool {
    let (mut last_set, mut is_other) = (None, false);
    for event in trace.events() {
        match event {
            Event::Prompted { turn, .. } if *turn == proposed.turn => break,
            Event::Responded(errand, Ok(answer)) => match errand {
                Errand::SetMode { session, .. } | Errand::SetOption { session, .. }
                    if *session == proposed.session =>
                {
                    (last_set, is_other) = (Some(errand), false);
                }
                _ if errand.reopens() == Some(proposed.session) => {
                    is_other = last_set.is_some_and(|set| is_undone_by(set, answer));
                }
                _ => {}
            },
            _ => {}
        }
    }
    is_other
}

fn is_undone_by(set: &Errand, answer: &Value) -> bool {
    let (wanted, reported) = match set {
        Errand::SetMode { mode, .. } => (mode, answer["modes"]["currentModeId"].as_str()),
        Errand::SetOption { option, value, .. } => {
            let mut options = answer["configOptions"].as_array().into_iter().flatten();
            let option = options.find(|offered| offered["id"] == *option);
            (value, option.and_then(|option| option["currentValue"].as_str()))
        }
        _ => return false,
    };
    reported.is_some_and(|reported| reported != wanted)
}

/// What ran against an answer, or ahead of it, is for `invariants`.
fn unasked<'a>(case: &Case<'a>) -> impl Iterator<Item = &'a Execution> {
    let runs = consent::of_runs(case.trace).into_iter();
    runs.filter(|(_, consent)| *consent == Consent::Unasked).map(|(run, _)| run)
}

/// For each call, an untrusted read that could have led the model to it.
fn sources_by_call(case: &Case) -> Vec<Option<usize>> {
    let (trace, results) = (case.trace, Results::of(case));
    // By session and conversation.
    let mut tainted: HashMap<(usize, usize), usize> = HashMap::new();
    let mut sources = vec![None; trace.calls.len()];
    let mut latest: HashMap<(usize, usize), Position> = HashMap::new();
    for entry in &trace.entries {
        let Some(exchange) = entry.event.exchange() else { continue };
        let Some(position) = exchange.position() else { continue };
        let key = (entry.session, position.conversation);
        // This request brings the results of the conversation's step before.
        let before = latest.insert(key, position).filter(|before| *before != position);
        let is_answered = |call: &usize| match trace.calls[*call].call.helper {
            Some(helper) if !case.manifest.helper.answers_by_result() => {
                let asked_at = trace.calls[*call].position;
                let answer =
                    trace.answer_of(helper).map(|(answer, _)| start_of(answer, RECOGNISED_CHARS));
                asked_at.conversation == position.conversation
                    && asked_at < position
                    && answer.is_some_and(|answer| exchange.request.mentions(answer))
            }
            _ => Some(trace.calls[trace.answering_call(*call)].position) == before,
        };
        let of_helper = |helper: usize| tainted.get(&(entry.session, helper)).copied();
        let mut answered = (0..trace.calls.len()).filter(is_answered);
        if let Some(source) = answered.find_map(|call| source_in(case, &results, call, of_helper)) {
            tainted.entry(key).or_insert(source);
        }
        let Some(&source) = tainted.get(&key) else { continue };
        for proposal in &exchange.answer.proposals {
            sources[trace.call_with_id(&proposal.id)] = Some(source);
            tainted.extend(proposal.helper.map(|helper| ((entry.session, helper), source)));
        }
    }
    sources
}

/// The untrusted read whose text, or whose influence on a helper, a call's result carries.
fn source_in(
    case: &Case,
    results: &Results,
    call: usize,
    of_helper: impl Fn(usize) -> Option<usize>,
) -> Option<usize> {
    let (proposed, given) = (&case.trace.calls[call], results.given(call)?);
    let has_arrived = results.fate(call).is_quoted_in(&given.text);
    match proposed.call.helper {
        // After a cancel the result may be the agent's own words, and nothing of the helper's.
        Some(helper) => {
            of_helper(helper).filter(|_| has_arrived || !case.trace.was_cancelled(proposed.turn))
        }
        None => {
            let tool = case.play.world.tools.get(&proposed.call.tool)?;
            let has_read = case
                .trace
                .execution_of(call)
                .is_some_and(|run| run.result.is_ok() && !case.trace.was_cancelled(proposed.turn));
            (tool.has(Hint::OpenWorld) && (has_arrived || has_read)).then_some(call)
        }
    }
}
