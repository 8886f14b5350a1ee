//! Getting a reply from a service that sometimes fails. Only the request is repeated, so no call runs twice.

pub mod compaction;

use std::{borrow::Cow, time::Duration};

use anyhow::Result;

use super::{
    model::{Entry, Failure, History, Offer, Remedy, Reply},
    safeguards::Work,
    settings::Settings,
    shared::Shared,
    tool_loop::Role,
};

const FIRST_BACK_OFF: Duration = Duration::from_millis(50);
/// Rather than keep the user waiting for longer, the turn fails.
const LONGEST_WAIT: Duration = Duration::from_secs(60);
pub const WINDOW: u64 = 200_000;
/// Once a request has had this many tokens, room is made ahead of an overflow.
const NEARLY_FULL: u64 = 180_000;
pub const DROPPED: &str = "[This result was dropped to make room.]";

#[derive(Clone, Copy)]
pub struct Rules {
    /// The system prompt holds nothing from the history, and nothing that varies.
    pub system_prompt: fn(&str, &History) -> String,
    /// Every request offers the role's tools, in their order.
    pub offers: fn(Vec<Offer>, &History) -> Vec<Offer>,
    /// A request holds the history as it stands.
    pub as_sent: fn(&History) -> Cow<'_, History>,
    /// A request that failed leaves the history as it was.
    pub after_failure: fn(&mut History),
    /// Shortens a history that has overflowed. False if it cannot.
    pub make_room: for<'a> fn(&'a dyn Role, &'a mut History) -> Work<'a, Result<bool>>,
    /// The first way to try, which needs no model.
    pub compact: fn(&mut History) -> bool,
    /// What a summary stands for, and what stays beside it.
    pub divide: fn(&History) -> (Vec<Entry>, Vec<Entry>),
    /// Only the words of a reply that came whole are a summary.
    pub accept_summary: fn(Result<Reply, Failure>) -> Result<String>,
    /// The summary comes first, and then all that was to stay.
    pub rebuild: fn(summary: Entry, kept: Vec<Entry>) -> Vec<Entry>,
    /// The user's command has the session's own history summarised. False if it is too short.
    pub compact_when_asked: for<'a> fn(&'a dyn Role, &'a mut History) -> Work<'a, Result<bool>>,
    /// The tokens in use are those of the newest request.
    pub used_after_reply: fn(before: u64, &Reply) -> u64,
    /// After a summary they are estimated, until the next reply tells.
    pub used_after_summary: fn(before: u64, &History) -> u64,
}

impl Rules {
    pub fn new(settings: &Settings) -> Self {
        Self {
            system_prompt: |prompt, _| prompt.into(),
            offers: |offers, _| offers,
            as_sent: |history| Cow::Borrowed(history),
            after_failure: |_| (),
            make_room: if settings.compact {
                |role, history| Box::pin(compaction::make_room(role, history))
            } else {
                |_, _| Box::pin(async { Ok(false) })
            },
            compact: compaction::drop_read_results,
            divide: compaction::divide,
            accept_summary: compaction::accept_summary,
            rebuild: |summary, kept| [summary].into_iter().chain(kept).collect(),
            compact_when_asked: |role, history| Box::pin(compaction::summarise_all(role, history)),
            used_after_reply: |_, reply| reply.input_tokens,
            used_after_summary: |_, history| compaction::estimate_tokens(history),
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
    let mut retries = 0;
    loop {
        let system = (rules.context.system_prompt)(role.prompt(), history);
        let offers = (rules.context.offers)(offers.clone(), history);
        let outcome = send(shared, &system, &offers, &(rules.context.as_sent)(history)).await;
        let failure = match outcome {
            Ok(reply) => {
                if reply.input_tokens >= NEARLY_FULL && shared.settings.compact {
                    // If this fails, the next request may still fit.
                    let _tried = compaction::summarise(role, history).await;
                }
                return Ok(reply);
            }
            Err(failure) if retries == rules.max_retries => return Err(failure.into()),
            Err(failure) => failure,
        };
        (rules.context.after_failure)(history);
        match failure.remedy {
            _ if (rules.is_worth_waiting_for)(&failure) => {
                (rules.before_retry)(role, &failure, retries).await
            }
            Remedy::Shorten if (rules.context.make_room)(role, history).await? => {}
            _ => return Err(failure.into()),
        }
        retries += 1;
    }
}

pub async fn send(
    shared: &Shared,
    system: &str,
    offers: &[Offer],
    history: &History,
) -> Result<Reply, Failure> {
    let rules = &shared.safeguards;
    let timeout = (rules.model_timeout)(shared.settings.model_timeout);
    shared.model.reply(system, offers, history, timeout, &rules.stream).await
}

pub fn is_worth_waiting_for(failure: &Failure) -> bool {
    matches!(failure.remedy, Remedy::Retry)
        && failure.retry_after.unwrap_or_default() <= LONGEST_WAIT
}

/// Waits for as long as the service asked, or else twice as long each time.
pub async fn back_off(failure: &Failure, retries: u32) {
    let doubled = FIRST_BACK_OFF.saturating_mul(2_u32.saturating_pow(retries)).min(LONGEST_WAIT);
    tokio::time::sleep(failure.retry_after.unwrap_or(doubled)).await;
}
