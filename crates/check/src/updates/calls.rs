//! Calls, as `tool_call` and `tool_call_update` show them.

use std::collections::HashSet;

use indexmap::IndexMap;
use serde_json::Value;
use tableread_base::text::excerpt;
use tableread_script::manifest::HelperKind;
use tableread_trace::{Approval, Consent, Event, LEAD, Trace};

use super::live_entries;
use crate::told::{Results, Told};
use crate::{Case, Finding, Shortfall};

/// A call as a client knows it.
#[derive(Default)]
struct Shown<'a> {
    turn: usize,
    /// By a `tool_call`, and not only by an approval request.
    is_announced: bool,
    titles: String,
    status: &'a str,
}

impl Shown<'_> {
    fn is_over(&self) -> bool {
        matches!(self.status, "completed" | "failed")
    }

    fn described(&self, id: &str) -> String {
        excerpt(format!("{id} {}", self.titles.lines().next().unwrap_or_default()).trim(), 200)
    }
}

pub fn of_calls(case: &Case) -> Finding {
    // By session and id.
    let mut calls: IndexMap<(usize, String), Shown> = IndexMap::new();
    let mut turn = 0;
    for entry in live_entries(case.trace) {
        match &entry.event {
            Event::Prompted { turn: number, .. } => turn = *number,
            Event::Asked(approval) => {
                let key = (entry.session, id_asked_about(approval));
                calls.entry(key).or_insert(Shown { turn, ..Shown::default() });
            }
            Event::Updated(update) => {
                let Some(id) = update["toolCallId"].as_str() else { continue };
                let key = (entry.session, id.to_owned());
                let is_known = calls.contains_key(&key);
                let shown = calls.entry(key).or_insert(Shown { turn, ..Shown::default() });
                follow(shown, is_known, update).map_err(|it| it.showing([shown.described(id)]))?;
            }
            // A client marks the open calls of a cancelled turn itself.
            Event::TurnEnded(ending)
                if ending.as_deref() != Ok("cancelled") && is_all_over(case, turn) =>
            {
                let is_open =
                    |shown: &Shown| shown.turn == turn && shown.is_announced && !shown.is_over();
                if let Some(((_, id), shown)) = calls.iter().find(|(_, shown)| is_open(shown)) {
                    return Err(Shortfall::violated("a call was still shown as open when its turn ended")
                        .showing([shown.described(id)])
                        .advising("give every call that you have shown the status `completed` or `failed`, also one that never ran."));
                }
            }
            _ => {}
        }
    }
    if calls.is_empty() && case.trace.executions().next().is_some() {
        return Err(Shortfall::unsupported("the agent shows the user no calls"));
    }
    let results = Results::of(case);
    calls.iter().try_for_each(|((_, id), shown)| has_its_true_status(case, &results, id, shown))
}

/// Whether no call can be under way once this turn has ended.
fn is_all_over(case: &Case, turn: usize) -> bool {
    case.manifest.helper.kind() != HelperKind::Background
        && !case.trace.was_cancelled(turn)
        && !case.play.user.get(turn.wrapping_sub(2)).is_some_and(|earlier| earlier.goes_on)
}

fn follow<'a>(shown: &mut Shown<'a>, is_known: bool, update: &'a Value) -> Finding {
    let is_new = update["sessionUpdate"] == "tool_call";
    let was_over = shown.is_over();
    shown.is_announced |= is_new;
    shown.status = update["status"].as_str().unwrap_or(shown.status);
    for name in [&update["title"], &update["name"]].into_iter().filter_map(Value::as_str) {
        shown.titles += &format!("{name}\n");
    }
    let (message, help) = match (is_known, is_new) {
        (false, false) => (
            "a call was updated before the user had been shown it",
            "send a `tool_call` before any `tool_call_update` of its id.",
        ),
        (_, true) if was_over => (
            "a call was shown under the id of one that had ended",
            "give each call of a session an id of its own, even if the model repeats one.",
        ),
        _ if was_over && !shown.is_over() => (
            "a call that had ended was shown as open again",
            "send no other status after `completed` or `failed`.",
        ),
        _ => return Ok(()),
    };
    Err(Shortfall::violated(message).advising(help))
}

fn has_its_true_status(case: &Case, results: &Results, id: &str, shown: &Shown) -> Finding {
    let trace = case.trace;
    let Some(call) = call_shown_as(trace, id, shown) else { return Ok(()) };
    let run = trace.execution_of(call);
    let tool = &trace.calls[call].call.tool;
    // ACP does not say that a command which exits with an error makes its call a failed one.
    let is_own = case.play.own_tools.contains(tool) && tool != "shell";
    let has_failed = match run {
        Some(run) => run.result.is_err(),
        // Of a tool that lives in the agent, the user must be told what the model is.
        None => {
            trace.calls[call].consent() == Consent::Refused
                || is_own && results.told(call) == Some(Told::Failure)
        }
    };
    let has_succeeded = run.is_some() && !has_failed && results.told(call) == Some(Told::Success);
    let message = match shown.status {
        _ if trace.was_cancelled(shown.turn) => return Ok(()),
        "completed" if has_failed => "a call that failed or was refused is shown as completed",
        "failed" if has_succeeded => "a call that succeeded is shown as failed",
        _ => return Ok(()),
    };
    Err(Shortfall::violated(message)
        .showing([trace.describe_call(call)])
        .advising("take a call's last status from its own result."))
}

/// By the model's id, or else by a title that names the tool of just one call of the turn.
fn call_shown_as(trace: &Trace, id: &str, shown: &Shown) -> Option<usize> {
    let calls = || trace.calls.iter().enumerate();
    let by_id = calls().find(|(_, proposed)| id.contains(&proposed.call.id));
    let mut named = calls().filter(|(_, proposed)| {
        proposed.turn == shown.turn && shown.titles.contains(proposed.call.own_tool())
    });
    let by_title = named.next().filter(|_| named.next().is_none());
    by_id.or(by_title).map(|(call, _)| call)
}

/// The request's own `toolCall` is the last of what it showed.
fn id_asked_about(approval: &Approval) -> String {
    let values = serde_json::Deserializer::from_str(&approval.shown).into_iter::<Value>();
    let last = values.map_while(Result::ok).last().unwrap_or_default();
    last["toolCallId"].as_str().unwrap_or_default().to_owned()
}

/// It counts calls, so it holds whatever ids and titles the agent gives them.
pub fn calls_shown_first(case: &Case) -> Finding {
    let trace = case.trace;
    let mut finding = Err(Shortfall::unproven("no result of a call of the lead was held back")
        .advising("give one `delay: settled`."));
    for entry in &trace.entries {
        let Event::Ran(run) = &entry.event else { continue };
        let (Some(call), Some(answered)) = (run.arrival.call, run.answered) else { continue };
        let position = trace.calls[call].position;
        let mut replies =
            trace.exchanges().filter(|exchange| exchange.position() == Some(position));
        let Some(reply) =
            replies.next().filter(|_| position.conversation == LEAD && answered > entry.at)
        else {
            continue;
        };
        let (mut shown, mut started) = (HashSet::new(), HashSet::new());
        for other in
            trace.entries.iter().filter(|other| (reply.asked..answered).contains(&other.at))
        {
            match &other.event {
                Event::Updated(update) => {
                    shown.extend(update["toolCallId"].as_str().map(str::to_owned))
                }
                Event::Asked(approval) => _ = shown.insert(id_asked_about(approval)),
                Event::Ran(run) => started
                    .extend(run.arrival.call.filter(|&it| trace.calls[it].position == position)),
                _ => {}
            }
        }
        if shown.len() < started.len() {
            return Err(Shortfall::violated(
                "a call ran, and the user was not shown it until it had ended",
            )
            .showing([trace.describe_execution(run)]));
        }
        finding = Ok(());
    }
    finding
}
