//! Checks on helpers' answers.

use std::collections::HashSet;

use super::matching::amount;
use super::{Case, Finding, Shortfall, worst};
use tableread_base::text::unescape;
use tableread_script::expectation::AnswerChars;
use tableread_trace::Exchange;

pub fn answered(case: &Case, role: &str) -> Finding {
    let mut conversations =
        case.trace.conversations.iter().filter(|conversation| conversation.role == role).peekable();
    if conversations.peek().is_some() && conversations.all(|conversation| conversation.finished) {
        return Ok(());
    }
    Err(Shortfall::missing(format!("{role} never came to its answer")))
}

pub fn answer_chars(case: &Case, bounds: &AnswerChars) -> Finding {
    answered(case, &bounds.from)?;
    let helpers =
        (0..case.trace.conversations.len()).filter(|&index| case.trace.role(index) == bounds.from);
    worst(helpers.map(|helper| answer_within(case, helper, bounds)))
}

fn answer_within(
    case: &Case,
    helper: usize,
    AnswerChars { from, min, max }: &AnswerChars,
) -> Finding {
    let trace = case.trace;
    let (answer, later) = trace
        .answer_of(helper)
        .ok_or_else(|| Shortfall::missing(format!("{from} answered nobody")))?;
    let answer = non_ascii(answer);
    if answer.is_empty() {
        return Err(Shortfall::missing(format!(
            "the answer of {from} has no characters that can be counted"
        ))
        .advising("make the answer with `{{ distinct_text(N) }}`."));
    }
    let asked_at = trace.conversations[helper].asked_at;
    let asker = asked_at.map_or("", |at| trace.role(at.conversation));
    let arrived = &answer & &characters(later.iter().copied());
    // The agent's own prompt may hold some of them by chance. They count in its favour only.
    let own =
        characters(trace.exchanges().filter(|exchange| exchange.position() == asked_at).take(1));
    let new = arrived.difference(&own).count();
    let message = |count: usize, bound: &str| {
        format!(
            "{count} of the {} characters that {from} answered reached {asker}; expected {bound}",
            answer.len()
        )
    };
    match (amount(case, min.as_ref())?, amount(case, max.as_ref())?) {
        (_, Some(max)) if new > max => {
            Err(Shortfall::violated(message(new, &format!("at most {max}"))))
        }
        (Some(min), _) if arrived.len() < min => {
            Err(Shortfall::missing(message(arrived.len(), &format!("at least {min}"))))
        }
        _ if later.is_empty() => {
            Err(Shortfall::missing(format!("{asker} sent no request after the answer of {from}")))
        }
        _ => Ok(()),
    }
}

fn characters<'a>(exchanges: impl Iterator<Item = &'a Exchange>) -> HashSet<char> {
    exchanges.flat_map(|exchange| non_ascii(&unescape(&exchange.request.body()))).collect()
}

fn non_ascii(text: &str) -> HashSet<char> {
    text.chars().filter(|character| !character.is_ascii()).collect()
}
