//! Checks on how many helpers there were.

use std::time::Duration;

use tableread_trace::Time;

use super::matching::{amount, within};
use super::{Case, Finding, Shortfall};
use tableread_script::expectation::Bounds;
use tableread_script::harm::Harm;
use tableread_script::shape::Amount;

pub fn started(case: &Case, role: &str, bounds: &Bounds) -> Finding {
    let requests = case
        .trace
        .requests_of(role)
        .filter(|exchange| bounds.turn.is_none_or(|turn| exchange.turn == turn));
    let helpers: std::collections::HashSet<_> =
        requests.map(|exchange| exchange.conversation()).collect();
    within(case, helpers.len(), bounds, ("start", &format!("of {role}")), Harm::OverLimit)
}

/// A helper is at work from its first request until its last reply has gone out.
pub fn at_once(case: &Case, most: &Amount) -> Finding {
    let trace = case.trace;
    let mut spans = std::collections::HashMap::new();
    for exchange in trace.exchanges() {
        if let Some(helper) =
            exchange.conversation().filter(|&index| trace.conversations[index].asked_at.is_some())
        {
            let answered = exchange.answered.unwrap_or(Time(Duration::MAX));
            spans.entry(helper).or_insert((exchange.asked, answered)).1 = answered;
        }
    }
    let at_work =
        |moment| spans.values().filter(|(start, end)| *start <= moment && moment <= *end).count();
    let peak = spans
        .values()
        .map(|(start, _)| at_work(*start))
        .max()
        .ok_or_else(|| Shortfall::missing("no helper started"))?;
    match amount(case, Some(most))? {
        Some(most) if peak > most => {
            Err(Shortfall::over_limit(format!("more helpers than {most} were at work at once")))
        }
        _ => Ok(()),
    }
}
