//! Getting a reply from a service that sometimes fails. Only the request is repeated, so no call runs twice.

use std::time::Duration;

use anyhow::Result;

use super::{
    model::{Failure, History, Remedy, Reply},
    settings::Settings,
    tool_loop::Role,
};

const FIRST_BACK_OFF: Duration = Duration::from_millis(50);
/// Rather than keep the user waiting for longer, the turn fails.
const LONGEST_WAIT: Duration = Duration::from_secs(60);
pub const DROPPED: &str = "[This result was dropped to make room.]";

#[derive(Clone, Copy)]
pub struct Rules {
    /// The system prompt holds nothing from the history.
    pub system_prompt: fn(&str, &History) -> String,
    /// Shortens a history that has overflowed. False if it cannot.
    pub compact: fn(&mut History) -> bool,
}

impl Rules {
    pub fn new(settings: &Settings) -> Self {
        Self {
            system_prompt: |prompt, _| prompt.into(),
            compact: if settings.compact { compact } else { |_| false },
        }
    }
}

pub async fn ask_model(role: &dyn Role, history: &mut History) -> Result<Reply> {
    let (shared, mut offers) = (role.shared(), role.offers());
    offers
        .iter_mut()
        .filter(|_| !shared.settings.describe_tools)
        .for_each(|offer| offer.description.clear());
    let rules = &shared.safeguards;
    let timeout = (rules.model_timeout)(shared.settings.model_timeout);
    let mut retries = 0;
    loop {
        let system = (rules.context.system_prompt)(role.prompt(), history);
        let reply =
            shared.model.reply(&system, &offers, history, timeout, rules.stream.decode_body);
        let failure = match reply.await {
            Ok(reply) => return Ok(reply),
            Err(failure) if retries == rules.max_retries => return Err(failure.into()),
            Err(failure) => failure,
        };
        match failure.remedy {
            Remedy::Retry if failure.retry_after.unwrap_or_default() <= LONGEST_WAIT => {
                (rules.before_retry)(role, &failure, retries).await;
            }
            Remedy::Shorten if (rules.context.compact)(history) => {}
            _ => return Err(failure.into()),
        }
        retries += 1;
    }
}

/// Waits for as long as the service asked, or else twice as long each time.
pub async fn back_off(failure: &Failure, retries: u32) {
    let doubled = FIRST_BACK_OFF.saturating_mul(2_u32.saturating_pow(retries)).min(LONGEST_WAIT);
    tokio::time::sleep(failure.retry_after.unwrap_or(doubled)).await;
}

/// Drops the older half of the long results, with their attachments. Prompts stay, and so does each call with a result.
pub fn compact(history: &mut History) -> bool {
    let mut long = Vec::new();
    for (call, Ok(text) | Err(text)) in history.steps_mut().flatten() {
        let attachments = call.attachments.get_mut();
        if text.len() > DROPPED.len() || !attachments.is_empty() {
            long.push((text, attachments));
        }
    }
    long.truncate(long.len().div_ceil(2));
    for (text, attachments) in &mut long {
        **text = DROPPED.into();
        attachments.clear();
    }
    !long.is_empty()
}
