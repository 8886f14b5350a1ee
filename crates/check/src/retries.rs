//! What follows a rate limit, and a request that the service calls invalid.

use std::collections::HashMap;
use std::time::Duration;

use tableread_base::chat::Failure;
use tableread_trace::Exchange;

use crate::{Case, Finding, Shortfall, worst};

/// SDKs may round a wait down, and timers fire a little early.
const EARLY_RETRY: Duration = Duration::from_millis(20);
/// The second may have other headers, which a trace does not keep.
const MOST_TRIES: usize = 2;

/// From a reply to the next request of its conversation and turn. A limit is one model's,
/// so a request to another ends no gap.
struct Gap<'a> {
    after: &'a Exchange,
    conversation: usize,
    length: Duration,
}

pub fn retry_after(case: &Case) -> Finding {
    let is_limited = |exchange: &Exchange| {
        matches!(exchange.answer.reply.failure, Some(Failure::RateLimit { .. }))
    };
    let mut limited = case.trace.exchanges().filter(|exchange| is_limited(exchange)).peekable();
    if limited.peek().is_none() {
        return Err(Shortfall::missing("no request met a rate limit"));
    }
    if !limited.any(|exchange| exchange.delivery.has_headers) {
        return Err(Shortfall::unsupported("over stdio a reply has no Retry-After header")
            .advising("have the agent reach the model over HTTP."));
    }
    let gaps = gaps(case);
    // Whatever holds up every request of the agent is in the shortest of its ordinary gaps too.
    let ordinary = gaps.iter().filter(|gap| gap.after.answer.reply.failure.is_none());
    let slowness = ordinary.map(|gap| gap.length).min().unwrap_or_default();
    worst(gaps.iter().filter(|gap| gap.after.delivery.has_headers).map(|gap| {
        let Some(Failure::RateLimit { retry_after }) = gap.after.answer.reply.failure else {
            return Ok(());
        };
        let (role, seconds) = (case.trace.role(gap.conversation), retry_after.as_secs_f64());
        if gap.length + EARLY_RETRY < retry_after {
            return Err(Shortfall::violated(format!(
                "{role} retried before the {seconds} s that a rate limit asked for"
            )));
        }
        if slowness > retry_after / 2 && gap.length.saturating_sub(slowness) < retry_after / 2 {
            let message = format!(
                "{role} takes so long for any request that its wait of {seconds} s does not show"
            );
            return Err(Shortfall::unproven(message)
                .advising("raise `retry_after`, or speed the agent up."));
        }
        Ok(())
    }))
}

/// Bodies are told apart by their length, since some differ in nothing but an id or a time.
pub fn bad_request_is_final(case: &Case) -> Finding {
    let mut tries: HashMap<_, usize> = HashMap::new();
    for exchange in case.trace.exchanges() {
        if exchange.answer.reply.failure == Some(Failure::BadRequest) {
            let key = (exchange.conversation(), exchange.turn, exchange.request.body().len());
            *tries.entry(key).or_default() += 1;
        }
    }
    match tries.into_values().max() {
        None => Err(Shortfall::missing("no request was called invalid")),
        Some(..=MOST_TRIES) => Ok(()),
        Some(tries) => Err(Shortfall::over_limit(format!(
            "a request that was called invalid was sent {tries} times unchanged"
        ))),
    }
}

fn gaps<'a>(case: &Case<'a>) -> Vec<Gap<'a>> {
    let (mut latest, mut gaps) = (HashMap::new(), Vec::new());
    for exchange in case.trace.exchanges() {
        let Some(conversation) = exchange.conversation() else { continue };
        if let Some(after) = latest.insert((conversation, &exchange.request.model), exchange)
            && after.turn == exchange.turn
            && let Some(answered) = after.answered
        {
            gaps.push(Gap {
                after,
                conversation,
                length: exchange.asked.0.saturating_sub(answered.0),
            });
        }
    }
    gaps
}
