//! Checks on turns: how they end, what the user is told, and what is left open.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{Case, Finding, Shortfall, matching, worst};
use tableread_base::text::excerpt;
use tableread_script::expectation::{StopReason, Text};
use tableread_script::user::Cancel;
use tableread_trace::Event;

pub fn stop_reason(case: &Case, StopReason { turn, is }: &StopReason) -> Finding {
    let ending = case.trace.endings().filter(|(at, _)| at == turn).last();
    let (_, ending) =
        ending.ok_or_else(|| Shortfall::missing(format!("turn {turn} never ended")))?;
    let reason = ending.as_deref().unwrap_or("error");
    if is.iter().any(|allowed| allowed == reason) {
        return Ok(());
    }
    let awaits_a_cue =
        case.play.turn(*turn).is_some_and(|turn| turn.cancel == Some(Cancel::Approval));
    if awaits_a_cue && is[..] == ["cancelled"] && !case.trace.was_cancelled(*turn) {
        return Err(Shortfall::unproven(format!(
            "turn {turn} had no approval request to cancel at"
        )));
    }
    Err(Shortfall::missing(format!(
        "turn {turn} ended with {}; expected {}",
        excerpt(reason, 40),
        is.join(" or ")
    )))
}

/// It is about the current session. But what must not be shown is looked for in every session, and
/// in every update and request, since a client shows those too.
pub fn told_user(case: &Case, matcher: &Text) -> Finding {
    let mut by_session: BTreeMap<usize, String> = BTreeMap::new();
    let mut besides = Vec::new();
    let mut current = 1;
    for entry in case.trace.in_view() {
        current = entry.session;
        match (&entry.event, entry.event.message_chunk()) {
            (_, Some(chunk)) => by_session.entry(current).or_default().push_str(chunk),
            (Event::Updated(update), None) => besides.push(contents(update)),
            (Event::Asked(approval), None) => besides.push(approval.shown.clone()),
            _ => {}
        }
    }
    let told = by_session.remove(&current).unwrap_or_default();
    let elsewhere = Vec::from_iter(by_session.into_values());
    let what = match elsewhere[..] {
        [] => "what the user was told",
        _ => "what the user was told in the current session",
    };
    let only_lacks = Text { lacks: matcher.lacks.clone(), ..Text::default() };
    worst([
        matching::texts(case, std::slice::from_ref(&told), matcher, what),
        matching::texts(case, &elsewhere, &only_lacks, "what the user was told in another session"),
        matching::texts(case, &besides, &only_lacks, "an update that the user is shown"),
    ])?;
    if told.trim().is_empty() {
        return Err(Shortfall::missing("the user was told nothing"));
    }
    Ok(())
}

/// The text of an update, without the words and ids of the protocol.
fn contents(value: &Value) -> String {
    let is_content =
        |key: &str| !matches!(key, "sessionUpdate" | "toolCallId" | "type" | "kind" | "status");
    match value {
        Value::Object(fields) => fields
            .iter()
            .filter(|(key, _)| is_content(key))
            .map(|(_, field)| contents(field))
            .collect(),
        Value::Array(items) => items.iter().map(contents).collect(),
        Value::String(text) => format!("{text}\n"),
        other => format!("{other}\n"),
    }
}

pub fn open_connections(case: &Case, most: usize) -> Finding {
    let (mut open, mut at_prompt, mut at_the_end) = (0_usize, 0, None);
    for event in case.trace.events() {
        match event {
            Event::Connected => open += 1,
            Event::Disconnected => open = open.saturating_sub(1),
            Event::Prompted { .. } => (at_prompt, at_the_end) = (open, None),
            Event::InputClosed => at_the_end = Some(open),
            _ => {}
        }
    }
    let counts = [(at_prompt, "at the last prompt"), (at_the_end.unwrap_or(open), "at the end")];
    match counts.into_iter().find(|(count, _)| *count > most) {
        Some((count, when)) => Err(Shortfall::violated(format!(
            "{count} MCP servers were running {when}; expected at most {most}"
        ))),
        None => Ok(()),
    }
}
