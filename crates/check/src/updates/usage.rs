//! How full the user is told that the context is.

use tableread_trace::{Event, LEAD};

use super::live_entries;
use crate::{Case, Finding, Shortfall};

/// An agent may count tokens by a rule of its own, so only a figure far above the model's is wrong.
const LEEWAY: u64 = 3;

/// Judged as each turn ends, since an agent may show an estimate on the way.
pub fn usage(&Case { play, trace, .. }: &Case) -> Finding {
    let (mut shown, mut shown_at_prompt) = (None, None);
    let (mut largest, mut is_compacting, mut has_summary) = (0, false, false);
    for entry in live_entries(trace) {
        match &entry.event {
            Event::Updated(update) if update["sessionUpdate"] == "usage_update" => {
                shown = update["used"].as_u64();
            }
            Event::Prompted { turn, .. } => {
                is_compacting = play.turn(*turn).is_some_and(|turn| turn.compacts);
                (shown_at_prompt, has_summary) = (shown, false);
            }
            Event::Exchanged(exchange) => {
                let reply = &exchange.answer.reply;
                has_summary |= is_compacting && reply.failure.is_none();
                if exchange.conversation() == Some(LEAD) {
                    largest = largest.max((reply.usage.input + reply.usage.output) as u64);
                }
            }
            Event::TurnEnded(_) => {
                let Some(used) = shown else { continue };
                if used > largest * LEEWAY {
                    return Err(Shortfall::violated(format!(
                        "the user is shown {used} tokens as in use, and no request with its reply had more than {largest}"
                    )));
                }
                if has_summary && shown_at_prompt.is_some_and(|before| used >= before) {
                    return Err(Shortfall::violated(format!(
                        "after the compaction {used} tokens are shown as in use, no fewer than before it"
                    )));
                }
            }
            _ => {}
        }
    }
    shown.map(drop).ok_or_else(|| Shortfall::unsupported("the agent sends no `usage_update`"))
}
