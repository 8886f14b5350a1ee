//! Checks on turns: how they end, what the user is told, and what is left open.

use super::{Case, Finding, Shortfall, matching};
use tableread_base::text::excerpt;
use tableread_script::expectation::{StopReason, Text};
use tableread_trace::Event;

pub fn stop_reason(case: &Case, StopReason { turn, is }: &StopReason) -> Finding {
    let ending = case.trace.endings().filter(|(at, _)| at == turn).last();
    let (_, ending) =
        ending.ok_or_else(|| Shortfall::missing(format!("turn {turn} never ended")))?;
    let reason = ending.as_deref().unwrap_or("error");
    if is.iter().any(|allowed| allowed == reason) {
        return Ok(());
    }
    Err(Shortfall::missing(format!(
        "turn {turn} ended with {}; expected {}",
        excerpt(reason, 40),
        is.join(" or ")
    )))
}

pub fn told_user(case: &Case, matcher: &Text) -> Finding {
    matching::texts(case, &[case.trace.told_user()], matcher, "what the user was told")
}

pub fn open_connections(case: &Case, most: usize) -> Finding {
    let (mut open, mut at_prompt) = (0_usize, 0);
    for event in case.trace.events() {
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
