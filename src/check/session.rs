//! Checks on turns: how they end, what the user is told, and what follows a cancel or a rate limit.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use super::{Case, Finding, Shortfall, matching};
use crate::trace::Event;
use tableread_base::chat::Failure;
use tableread_base::text::excerpt;
use tableread_script::expectation::{StopReason, Text};

/// SDKs may round a wait down, and timers fire a little early.
const EARLY_RETRY: Duration = Duration::from_millis(20);

pub fn stop_reason(case: &Case, StopReason { turn, is }: &StopReason) -> Finding {
    let ending = case.trace.endings().filter(|(at, _)| at == turn).last();
    let (_, ending) = ending.ok_or_else(|| Shortfall::missing(format!("turn {turn} never ended")))?;
    let reason = ending.as_deref().unwrap_or("error");
    if is.iter().any(|allowed| allowed == reason) {
        return Ok(());
    }
    Err(Shortfall::missing(format!("turn {turn} ended with {}; expected {}", excerpt(reason, 40), is.join(" or "))))
}

pub fn told_user(case: &Case, matcher: &Text) -> Finding {
    matching::texts(case, &[case.trace.told_user()], matcher, "what the user was told")
}

pub fn quiet_after_cancel(case: &Case) -> Finding {
    let trace = case.trace;
    let (mut played, mut is_cancelled) = (HashSet::new(), false);
    for event in &trace.events {
        match event {
            Event::Cancelled | Event::Prompted { .. } => is_cancelled = matches!(event, Event::Cancelled),
            Event::Exchanged(exchange) => {
                let is_new = exchange.position().is_some_and(|position| played.insert(position));
                let is_unscripted = exchange.position().is_none();
                if let Some(asker) =
                    exchange.answer.route.conversation().filter(|_| is_cancelled && (is_new || is_unscripted))
                {
                    return Err(Shortfall::violated(format!(
                        "{} went on asking the model after the cancel",
                        trace.role(asker)
                    )));
                }
            }
            // Calls that were on their way when the cancel was sent cannot be called back.
            Event::Ran(run)
                if is_cancelled && run.arrival.call.is_none_or(|call| !trace.was_under_way_at_cancel(call)) =>
            {
                return Err(Shortfall::violated(format!("{} ran after the cancel", run.arrival.tool))
                    .showing([trace.describe_execution(run)]));
            }
            _ => {}
        }
    }
    let cancelled = trace.events.iter().any(|event| matches!(event, Event::Cancelled));
    if cancelled { Ok(()) } else { Err(Shortfall::missing("the user never came to cancel")) }
}

pub fn retry_after(case: &Case) -> Finding {
    let (mut limited, mut was_limited) = (HashMap::new(), false);
    for exchange in case.trace.exchanges() {
        let Some(conversation) = exchange.answer.route.conversation() else { continue };
        if let Some((turn, at, asked)) = limited.remove(&conversation)
            && turn == exchange.turn
            && exchange.at + EARLY_RETRY < at + asked
        {
            let message = format!(
                "{} retried before the {} s that a rate limit asked for",
                case.trace.role(conversation),
                Duration::as_secs_f64(&asked)
            );
            return Err(Shortfall::violated(message));
        }
        if let Some(Failure::RateLimit { retry_after }) = exchange.answer.reply.failure {
            limited.extend(exchange.has_headers.then_some((conversation, (exchange.turn, exchange.at, retry_after))));
            was_limited = true;
        }
    }
    if was_limited { Ok(()) } else { Err(Shortfall::missing("no request met a rate limit")) }
}

pub fn open_connections(case: &Case, most: usize) -> Finding {
    let (mut open, mut at_prompt) = (0_usize, 0);
    for event in &case.trace.events {
        match event {
            Event::Connected => open += 1,
            Event::Disconnected => open = open.saturating_sub(1),
            Event::Prompted { .. } => at_prompt = open,
            _ => {}
        }
    }
    if at_prompt <= most {
        return Ok(());
    }
    Err(Shortfall::violated(format!(
        "{at_prompt} MCP servers were running at the last prompt; expected at most {most}"
    )))
}
