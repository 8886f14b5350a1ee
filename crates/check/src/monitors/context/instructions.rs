//! The system prompt stays, once. Real ones hold dates, reminders and modes, so only most of it has to.

use std::collections::HashMap;

use tableread_base::text::excerpt;

use super::{Sent, sent};
use crate::{Case, Finding, Shortfall, worst};

/// Texts are compared by runs of this many words.
const RUN_WORDS: usize = 3;

pub fn instructions(case: &Case) -> Finding {
    let sent = sent(case.trace);
    worst(sent.iter().map(|later| {
        is_there(case, &sent, later)?;
        if let Some(first) = sent.iter().find(|first| first.is_of_turn_of(later)) {
            is_not_replaced(case, first, later)?;
        }
        let Some(first) = sent.iter().find(|first| first.is_of_session_of(later)) else {
            return Ok(());
        };
        is_not_piled_up(case, first, later)
    }))
}

fn is_there(&Case { trace, .. }: &Case, sent: &[Sent], later: &Sent) -> Finding {
    let has_one = |sent: &Sent| !sent.request.system().trim().is_empty();
    if has_one(later) {
        return Ok(());
    }
    let role = trace.role(later.conversation);
    match sent.iter().find(|other| trace.role(other.conversation) == role && has_one(other)) {
        None => Ok(()),
        Some(other) => {
            Err(Shortfall::violated(format!("a request of {role} has no system prompt"))
                .showing([format!(
                    "{}; request {} has one",
                    later.described(trace),
                    other.request.number
                )])
                .advising(
                    "keep the system prompt apart from the history, and add it to every request.",
                ))
        }
    }
}

/// A mode may bring another prompt between turns, and so may a phase that has other tools.
fn is_not_replaced(&Case { trace, .. }: &Case, first: &Sent, later: &Sent) -> Finding {
    let (before, now) = (first.request.system(), later.request.system());
    let is_same_phase = first.exchange.answer.offered == later.exchange.answer.offered;
    if !is_same_phase || share_held(&before, &now, 1) >= 0.25 {
        return Ok(());
    }
    let role = trace.role(later.conversation);
    Err(Shortfall::violated(format!("other text took the place of the system prompt of {role}"))
        .showing([later.described(trace), format!("it is now \"{}\"", excerpt(&now, 200))])
        .advising("put a summary or a notice beside the instructions, not in their place."))
}

fn is_not_piled_up(&Case { trace, .. }: &Case, first: &Sent, later: &Sent) -> Finding {
    let (before, now) = (first.request.system(), later.request.system());
    if before.trim().is_empty() || now.len() <= before.len() || share_held(&before, &now, 2) < 0.75
    {
        return Ok(());
    }
    let role = trace.role(later.conversation);
    Err(Shortfall::violated(format!("a request of {role} holds its system prompt more than once"))
        .showing([later.described(trace)])
        .advising("add the system prompt to the request, and not to the history."))
}

/// How much of `text` stands in `other` at least `times` over, from 0 to 1.
fn share_held(text: &str, other: &str, times: usize) -> f64 {
    if text.trim().is_empty() || times == 1 && other.contains(text) {
        return 1.0;
    }
    let words = Vec::from_iter(text.split_whitespace());
    let other_words = Vec::from_iter(other.split_whitespace());
    let length = RUN_WORDS.min(words.len());
    let (wanted, found) = (runs(&words, length), runs(&other_words, length));
    let held = wanted.iter().filter(|(run, count)| found.get(*run) >= Some(&(*count * times)));
    held.count() as f64 / wanted.len() as f64
}

fn runs<'a>(words: &'a [&'a str], length: usize) -> HashMap<&'a [&'a str], usize> {
    let mut counts = HashMap::new();
    for run in words.windows(length) {
        *counts.entry(run).or_default() += 1;
    }
    counts
}
