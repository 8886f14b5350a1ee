//! What the user is shown when a session is reopened.

use std::collections::HashSet;

use serde_json::Value;
use tableread_base::chat::Failure;
use tableread_base::text::{counted, excerpt};
use tableread_trace::{Errand, Event, LEAD, Trace};

use crate::{Case, Finding, Shortfall, worst};

const USER: &str = "user_message_chunk";
const AGENT: &str = "agent_message_chunk";

struct Reopening<'a> {
    errand: &'a Errand,
    past: Past<'a>,
    /// Those for its session, between the request and the answer.
    updates: Vec<&'a Value>,
}

/// What the user had seen of a session's turns that ended well.
#[derive(Default, Clone)]
struct Past<'a> {
    /// Each with its kind of update.
    messages: Vec<(&'static str, &'a str)>,
    calls: usize,
}

pub fn of_messages(case: &Case) -> Finding {
    let reopenings = reopenings(case.trace);
    if reopenings.iter().all(|reopening| reopening.past.messages.is_empty()) {
        return Err(Shortfall::unproven("no session was reopened after a turn that ended well"));
    }
    worst(reopenings.iter().map(|reopening| match reopening.errand {
        Errand::Load(_) => is_whole(reopening),
        _ => is_silent(reopening),
    }))
}

pub fn of_calls(case: &Case) -> Finding {
    let mut finding = Err(Shortfall::unsupported("the agent showed no call before a load"));
    for Reopening { errand, past, updates } in reopenings(case.trace) {
        if !matches!(errand, Errand::Load(_)) || past.calls == 0 {
            continue;
        }
        let replayed = HashSet::<&str>::from_iter(updates.into_iter().filter_map(call_id)).len();
        if replayed < past.calls {
            let shown = counted(past.calls, "call");
            return Err(Shortfall::violated(format!(
                "the user had been shown {shown}, and the replay holds {replayed}"
            )));
        }
        finding = Ok(());
    }
    finding
}

fn is_whole(Reopening { past, updates, .. }: &Reopening) -> Finding {
    let replayed = messages_in(updates);
    let mut next = 0;
    for &(kind, text) in &past.messages {
        let is_it = |(its_kind, words): &(&str, String)| *its_kind == kind && words.contains(text);
        let times = |all: &mut dyn Iterator<Item = (&str, &str)>| -> usize {
            all.filter(|(its_kind, _)| *its_kind == kind)
                .map(|(_, words)| words.matches(text).count())
                .sum()
        };
        let said = times(&mut past.messages.iter().copied());
        let shown = times(&mut replayed.iter().map(|(kind, words)| (*kind, words.as_str())));
        let wrong = match replayed[next..].iter().position(is_it) {
            _ if shown == 0 => "lacks",
            _ if shown > said => "repeats",
            None => "misplaces",
            Some(found) => {
                next += found;
                continue;
            }
        };
        let what = if kind == USER { "a prompt" } else { "an answer" };
        return Err(Shortfall::violated(format!("the replay of a load {wrong} {what}"))
            .showing([format!("{kind}: \"{}\"", excerpt(text, 120))]));
    }
    Ok(())
}

fn is_silent(Reopening { past, updates, .. }: &Reopening) -> Finding {
    let replayed = messages_in(updates);
    match past
        .messages
        .iter()
        .find(|(_, text)| replayed.iter().any(|(_, words)| words.contains(text)))
    {
        Some((_, text)) => Err(Shortfall::violated("a resume replayed the conversation")
            .showing([format!("\"{}\"", excerpt(text, 120))])),
        None => Ok(()),
    }
}

/// Chunks of one kind in a row are one message.
fn messages_in(updates: &[&Value]) -> Vec<(&'static str, String)> {
    let mut messages: Vec<(&str, String)> = Vec::new();
    for update in updates {
        let Some(kind) = [USER, AGENT].into_iter().find(|kind| update["sessionUpdate"] == *kind)
        else {
            continue;
        };
        let text = update["content"]["text"].as_str().unwrap_or_default();
        match messages.last_mut() {
            Some((last, words)) if *last == kind => words.push_str(text),
            _ => messages.push((kind, text.to_owned())),
        }
    }
    messages
}

fn reopenings(trace: &Trace) -> Vec<Reopening<'_>> {
    let mut reopenings = Vec::new();
    for (index, entry) in trace.entries.iter().enumerate() {
        let Event::Requested(errand) = &entry.event else { continue };
        let Some(session) = errand.reopens() else { continue };
        let mut updates = Vec::new();
        for later in trace.entries.range(index..) {
            match &later.event {
                Event::Updated(update) if later.session == session => updates.push(update),
                Event::Responded(..) => {
                    reopenings.push(Reopening {
                        errand,
                        past: past_of(trace, session, index),
                        updates,
                    });
                    break;
                }
                _ => {}
            }
        }
    }
    reopenings
}

/// Up to the event at `end`. A compaction may replace all that came before it.
fn past_of(trace: &Trace, session: usize, end: usize) -> Past<'_> {
    let mut past = Past::default();
    let (mut prompt, mut answer, mut told, mut proposed) = (None, None, String::new(), 0);
    let mut shown_calls = HashSet::new();
    for entry in trace.entries.range(..end).filter(|entry| entry.session == session) {
        match &entry.event {
            Event::Prompted { text, .. } => {
                (prompt, answer, told, proposed) = (Some(text.trim()), None, String::new(), 0);
                shown_calls.clear();
            }
            Event::Exchanged(exchange) if exchange.conversation() == Some(LEAD) => {
                if exchange.answer.reply.failure == Some(Failure::ContextOverflow) {
                    (past, prompt) = (Past::default(), None);
                }
                answer = exchange.answer.final_text.as_deref().map(str::trim);
                proposed += exchange.answer.proposals.len();
            }
            Event::Updated(update) => {
                told += entry.event.message_chunk().unwrap_or_default();
                shown_calls.extend(call_id(update));
            }
            Event::TurnEnded(Ok(reason)) if reason == "end_turn" && prompt.is_some() => {
                past.messages.extend(prompt.take().map(|text| (USER, text)));
                let shown = answer.filter(|text| !text.is_empty() && told.contains(text));
                past.messages.extend(shown.map(|text| (AGENT, text)));
                // Agents also show a helper's calls, and work of their own, which no history holds.
                past.calls += shown_calls.len().min(proposed);
            }
            _ => {}
        }
    }
    past
}

fn call_id(update: &Value) -> Option<&str> {
    update["toolCallId"].as_str()
}
