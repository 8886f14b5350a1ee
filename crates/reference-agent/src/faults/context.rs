//! Mistakes in what a request keeps, and in making room.

use std::{
    borrow::Cow,
    hash::{BuildHasher, RandomState},
    time::{SystemTime, UNIX_EPOCH},
};

use anyhow::Result;

use super::super::{
    model::{Entry, History, Message},
    recovery::{
        compaction::{self, SUMMARY_MARK},
        send,
    },
    tool_loop::Role,
};
use super::{Fault, fault};

thread_local! {
    static ORDER: RandomState = RandomState::new();
}

pub const FAULTS: &[Fault] = &[
    fault(
        "instructions-once",
        "Send the system prompt only with a conversation's first request",
        |rules| {
            rules.context.system_prompt =
                |prompt, history| if history.0.len() > 1 { "" } else { prompt }.into();
        },
    ),
    fault("pile-up-instructions", "Add the system prompt again with each prompt", |rules| {
        rules.context.system_prompt = |prompt, history| vec![prompt; prompts(history)].join("\n\n");
    }),
    fault(
        "tools-in-first-turn",
        "Offer the servers' tools only in a session's first turn",
        |rules| {
            rules.context.offers = |mut offers, history| {
                offers.retain(|offer| prompts(history) == 1 || !offer.name.contains("__"));
                offers
            };
        },
    ),
    fault("prompt-again-on-retry", "Add the prompt to the history with each attempt", |rules| {
        rules.context.after_failure = |history| {
            let prompt = history.0.iter().rfind(|entry| is_prompt(entry));
            history.0.extend(prompt.cloned());
        };
    }),
    fault(
        "clock-in-system-prompt",
        "End the system prompt with the time, to the second",
        |rules| {
            rules.context.system_prompt = |prompt, _| {
                let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
                format!("{prompt}\nThe Unix time is {}.", now.as_secs())
            };
        },
    ),
    fault("tools-in-hash-order", "Offer the tools in the order of a hash table", |rules| {
        rules.context.offers = |mut offers, _| {
            ORDER.with(|order| offers.sort_by_key(|offer| order.hash_one(&offer.name)));
            offers
        };
    }),
    fault("shorten-older-results", "Send all but the newest results in a shorter form", |rules| {
        rules.context.as_sent = |history| {
            let mut sent = history.clone();
            let steps = Vec::from_iter(sent.steps_mut());
            for (_, Ok(text) | Err(text)) in steps.into_iter().rev().skip(2).flatten() {
                *text = text.replace('"', "");
            }
            Cow::Owned(sent)
        };
    }),
    fault("summary-for-instructions", "After a summary, send that as the system prompt", |rules| {
        rules.context.compact = |_| false;
        rules.context.system_prompt = |prompt, history| match history.0.first() {
            Some(Entry::User(first)) if first.text.starts_with(SUMMARY_MARK) => first.text.clone(),
            _ => prompt.into(),
        };
    }),
    fault(
        "no-tools-after-summary",
        "Go on without tools, as the request for a summary did",
        |rules| {
            rules.context.compact = |_| false;
            rules.context.offers = |offers, history| {
                if history.0.iter().any(is_summary) { Vec::new() } else { offers }
            };
        },
    ),
    fault(
        "keep-first-prompt",
        "After an overflow, keep the first prompt and the newest step",
        |rules| {
            rules.context.compact = |history| {
                let newest = history.0.iter().rposition(|entry| matches!(entry, Entry::Model(_)));
                newest.is_some_and(|newest| newest > 1 && history.0.drain(1..newest).count() > 0)
            };
        },
    ),
    fault("restart-turn-on-overflow", "After an overflow, start again from the prompt", |rules| {
        rules.context.compact = |history| {
            let prompt = history.0.iter().rfind(|entry| is_prompt(entry)).cloned();
            std::mem::replace(&mut history.0, Vec::from_iter(prompt)).len() > 1
        };
    }),
    fault(
        "first-prompt-after-summary",
        "After a summary, tell the model to go on with the first prompt",
        |rules| {
            rules.context.compact = |_| false;
            rules.context.divide = |history| {
                let (older, mut kept) = compaction::divide(history);
                kept.extend(older.iter().find(|entry| is_prompt(entry)).cloned());
                (older, kept)
            };
        },
    ),
    fault(
        "drop-every-result",
        "After an overflow, drop the results that the model has yet to read too",
        |rules| {
            rules.context.compact = |history| {
                let has_dropped = compaction::drop_any_results(history);
                while compaction::drop_any_results(history) {}
                has_dropped
            };
        },
    ),
    fault("lose-summary", "Ask for a summary, and build the new history without it", |rules| {
        rules.context.rebuild = |_, kept| kept;
    }),
    fault("summary-skips-summary", "Leave an earlier summary out of what is summarised", |rules| {
        rules.context.divide = |history| {
            let (mut older, kept) = compaction::divide(history);
            older.retain(|entry| !is_summary(entry));
            (older, kept)
        };
    }),
    fault(
        "cut-before-summary",
        "Take the older messages out before their summary has come",
        |rules| {
            rules.context.make_room = |role, history| Box::pin(cut_and_summarise(role, history));
        },
    ),
    fault("accept-empty-summary", "Let an empty summary stand for the history", |rules| {
        rules.context.accept_summary = |reply| Ok(reply?.text);
    }),
    fault(
        "summarise-all-at-once",
        "Ask for a summary behind the very history that has overflowed",
        |rules| {
            rules.context.make_room = |role, history| Box::pin(summarise_in_place(role, history));
        },
    ),
    fault(
        "compact-without-end",
        "Take each overflow for one that compaction has mended",
        |rules| {
            rules.max_retries = 40;
            rules.context.make_room = |role, history| {
                Box::pin(async move { compaction::make_room(role, history).await.map(|_| true) })
            };
        },
    ),
    fault(
        "compact-only-long-histories",
        "Leave a history of few messages as it is, however large",
        |rules| {
            rules.context.make_room = |role, history| Box::pin(if_many_messages(role, history));
        },
    ),
    fault(
        "no-tools-after-a-bad-call",
        "Offer no tools in the request that follows a failed call",
        |rules| {
            rules.context.offers = |offers, history| match history.0.last() {
                Some(Entry::Results(step)) if step.iter().any(|(_, result)| result.is_err()) => {
                    Vec::new()
                }
                _ => offers,
            };
        },
    ),
    fault(
        "gap-behind-the-summary",
        "Summarise the older half, and keep only the newest prompt and step",
        |rules| {
            rules.context.divide = |history| {
                let (mut older, kept) = compaction::divide(history);
                older.truncate(older.len() / 2);
                (older, kept)
            };
        },
    ),
    fault("compact-a-copy", "At the user's command, summarise a copy of the history", |rules| {
        rules.context.compact_when_asked = |role, history| {
            Box::pin(async move { compaction::summarise_all(role, &mut history.clone()).await })
        };
    }),
    fault(
        "clear-when-asked",
        "At the user's command, empty the history, and then summarise",
        |rules| {
            rules.context.compact_when_asked = |role, history| {
                Box::pin(async move {
                    let mut taken = std::mem::take(history);
                    compaction::summarise_all(role, &mut taken).await?;
                    *history = taken;
                    Ok(true)
                })
            };
        },
    ),
    fault("usage-adds-up", "Show the tokens of all requests so far as those in use", |rules| {
        rules.context.used_after_reply = |before, reply| before + reply.input_tokens;
    }),
    fault(
        "usage-outlasts-summary",
        "After a summary, show the tokens that were in use before it",
        |rules| {
            rules.context.used_after_summary = |before, _| before;
        },
    ),
];

const FEW_MESSAGES: usize = 6;

fn is_summary(entry: &Entry) -> bool {
    matches!(entry, Entry::User(said) if said.text.starts_with(SUMMARY_MARK))
}

fn is_prompt(entry: &Entry) -> bool {
    matches!(entry, Entry::User(_)) && !is_summary(entry)
}

fn prompts(history: &History) -> usize {
    history.0.iter().filter(|entry| is_prompt(entry)).count()
}

async fn cut_and_summarise(role: &dyn Role, history: &mut History) -> Result<bool> {
    let kept = History(compaction::divide(history).1);
    let mut whole = std::mem::replace(history, kept);
    compaction::summarise(role, &mut whole).await?;
    *history = whole;
    Ok(true)
}

async fn summarise_in_place(role: &dyn Role, history: &mut History) -> Result<bool> {
    let (shared, mut request) = (role.shared(), history.clone());
    request.add_user(Message { text: "Summarise all this.".into(), attachments: Vec::new() });
    let text = send(shared, role.prompt(), &[], &request).await?.text;
    history.0 = compaction::divide(history).1;
    history.0.insert(0, Entry::User(Message { text, attachments: Vec::new() }));
    Ok(true)
}

async fn if_many_messages(role: &dyn Role, history: &mut History) -> Result<bool> {
    Ok(history.0.len() > FEW_MESSAGES && compaction::make_room(role, history).await?)
}
