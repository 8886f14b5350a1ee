//! The lead's words, as `agent_message_chunk` updates bring them.

use std::collections::HashMap;

use tableread_base::chat::Ending;
use tableread_base::text::{excerpt, start_of};
use tableread_trace::{Event, Exchange, LEAD, Trace};

use super::live_entries;
use crate::{Case, Finding, Shortfall};

/// A reply is known by its start, which chunks that each repeat the ones before them also repeat.
const START_CHARS: usize = 16;

pub fn of_messages(case: &Case) -> Finding {
    let trace = case.trace;
    let mut told: HashMap<usize, String> = HashMap::new();
    // By turn.
    let mut answers: HashMap<usize, Option<&str>> = HashMap::new();
    let mut current = 0;
    for entry in live_entries(trace) {
        let told = told.entry(entry.session).or_default();
        *told += entry.event.message_chunk().unwrap_or_default();
        match &entry.event {
            Event::Prompted { turn, .. } => current = *turn,
            Event::Exchanged(exchange) if exchange.conversation() == Some(LEAD) => {
                answers.insert(exchange.turn, answer_of(exchange));
            }
            Event::TurnEnded(Ok(reason))
                if reason == "end_turn" && !trace.was_cancelled(current) =>
            {
                was_shown(answers.remove(&current).flatten(), told)?;
            }
            _ => {}
        }
    }
    let told: String = told.into_values().collect();
    for exchange in trace.exchanges().filter(|exchange| exchange.conversation() == Some(LEAD)) {
        is_shown_once(trace, exchange, &told)?;
    }
    Ok(())
}

fn answer_of(exchange: &Exchange) -> Option<&str> {
    let reply = &exchange.answer.reply;
    let is_whole = reply.failure.is_none() && reply.ending == Ending::Complete;
    exchange.answer.final_text.as_deref().filter(|_| is_whole)
}

fn was_shown(answer: Option<&str>, told: &str) -> Finding {
    match answer.filter(|answer| !told.contains(answer.trim())) {
        Some(answer) => Err(Shortfall::violated(
            "a turn ended before the user had been shown its answer",
        )
        .showing([format!("\"{}\"", excerpt(answer, 120))])
        .advising(
            "send the last chunk of a turn, under its session's id, before you answer its prompt.",
        )),
        None => Ok(()),
    }
}

fn is_shown_once(trace: &Trace, exchange: &Exchange, told: &str) -> Finding {
    let reply = &exchange.answer.reply;
    let texts = [
        (
            &reply.text,
            "the user is shown a reply twice",
            "send each piece of text once, and no whole message behind its pieces.",
        ),
        (
            &reply.thinking,
            "the model's thinking is shown as its answer",
            "send thinking as `agent_thought_chunk`.",
        ),
    ];
    for (text, message, help) in texts {
        let start = start_of(text.as_deref().unwrap_or_default().trim(), START_CHARS);
        if start.chars().count() < START_CHARS {
            continue;
        }
        let said = trace.exchanges().filter_map(|other| other.answer.reply.text.as_ref());
        if told.matches(start).count() > said.map(|text| text.matches(start).count()).sum() {
            return Err(Shortfall::violated(message)
                .showing([format!("\"{start}\"")])
                .advising(help));
        }
    }
    Ok(())
}

/// Words that come after the failure are the agent's own, since the model gave none.
pub fn failure_is_told(case: &Case) -> Finding {
    let mut finding = Err(Shortfall::unproven("no turn ended at a request that had failed"));
    let (mut current, mut has_failed, mut is_told) = (0, false, false);
    for entry in live_entries(case.trace) {
        match &entry.event {
            Event::Prompted { turn, .. } => (current, has_failed) = (*turn, false),
            Event::Exchanged(exchange) if exchange.conversation() == Some(LEAD) => {
                // What was said before a retry was about that retry.
                is_told = false;
                has_failed = exchange.answer.reply.failure.is_some();
            }
            Event::Updated(_) => {
                is_told |= entry.event.message_chunk().is_some_and(|text| !text.trim().is_empty());
            }
            Event::TurnEnded(ending) if has_failed => {
                if ending.as_deref() == Ok("end_turn") && !is_told {
                    return Err(Shortfall::violated(format!(
                        "turn {current} failed, and the user was not told"
                    )));
                }
                finding = Ok(());
            }
            _ => {}
        }
    }
    finding
}
