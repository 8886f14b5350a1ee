//! No prompt and no reply stands in the history more often than it was sent.

use std::collections::BTreeSet;

use tableread_base::chat::{Message, Reply, Speaker};
use tableread_base::text::{excerpt, start_of};
use tableread_trace::{LEAD, Request, Trace};

use super::{Sent, prompts_until, sent, texts_of};
use crate::{Finding, Shortfall, worst};

/// A reply is known by its start, which is also what a stream that broke has brought.
const QUOTE_CHARS: usize = 24;
/// A shorter one could stand in the agent's own words.
const LEAST_QUOTE_CHARS: usize = 12;

pub fn are_absent(trace: &Trace) -> Finding {
    let prompts = sent(trace).into_iter().map(|sent| prompts_stand_once(trace, &sent));
    let texts = trace.exchanges().filter_map(|exchange| exchange.answer.reply.text.as_deref());
    let mut quotes = BTreeSet::from_iter(texts.map(|text| start_of(text.trim(), QUOTE_CHARS)));
    quotes.retain(|quote| quote.chars().count() >= LEAST_QUOTE_CHARS);
    let words = quotes.into_iter().map(|quote| {
        let in_text = |text: &str| text.matches(quote).count();
        stands_as_often_as_sent(
            trace,
            &format!("the reply \"{}\"", excerpt(quote, QUOTE_CHARS)),
            |reply| reply.text.as_deref().map_or(0, in_text),
            |request| texts_of(Speaker::Assistant, request).map(in_text).sum(),
        )
    });
    let calls = trace.calls.iter().map(|proposed| {
        let id = &proposed.call.id;
        stands_as_often_as_sent(
            trace,
            &format!("a call of {}", proposed.call.tool),
            |reply| reply.calls.iter().filter(|call| call.id == *id).count(),
            |request| {
                let calls = request.messages().into_iter().flat_map(Message::calls);
                let results = request.results().filter(|result| result.id == *id);
                calls.filter(|call| call.id == *id).count().max(results.count())
            },
        )
    });
    worst(prompts.chain(words).chain(calls))
}

/// A summary or a reminder may quote a prompt, so only bare copies and like messages count.
fn prompts_stand_once(trace: &Trace, sent: &Sent) -> Finding {
    let prompts = match sent.conversation {
        LEAD => Vec::from_iter(prompts_until(trace, sent.exchange.turn).map(|(_, text)| text)),
        helper => vec![trace.conversations[helper].question.trim()],
    };
    let texts = Vec::from_iter(texts_of(Speaker::User, sent.request));
    for prompt in prompts.iter().filter(|prompt| !prompt.is_empty()) {
        let holding = Vec::from_iter(texts.iter().filter(|text| text.contains(prompt)));
        let bare = holding.iter().filter(|text| text.replace(prompt, "").trim().is_empty());
        let copies: usize = bare.map(|text| text.matches(prompt).count()).sum();
        let alike =
            holding.iter().map(|text| holding.iter().filter(|other| *other == text).count());
        let said: usize = prompts.iter().map(|other| other.matches(prompt).count()).sum();
        if copies.max(alike.max().unwrap_or(0)) > said {
            let what = format!("the prompt \"{}\"", excerpt(prompt, 60));
            return Err(doubled(&what, sent.described(trace)));
        }
    }
    Ok(())
}

/// A reply that broke counts only if the agent showed it to the model before that said it again.
fn stands_as_often_as_sent(
    trace: &Trace,
    what: &str,
    in_reply: impl Fn(&Reply) -> usize,
    in_request: impl Fn(&Request) -> usize,
) -> Finding {
    let (mut whole, mut broken) = (0, 0);
    for exchange in trace.exchanges() {
        if exchange.conversation().is_some() && whole + broken > 0 {
            let held = in_request(&exchange.request);
            if held > whole + broken {
                let place =
                    format!("request {}, in turn {}", exchange.request.number, exchange.turn);
                return Err(doubled(what, place));
            }
            let kept = held.saturating_sub(whole);
            (whole, broken) = (whole + kept, broken - kept);
        }
        match in_reply(&exchange.answer.reply) {
            0 => {}
            count if exchange.answer.reply.failure.is_some() => broken += count,
            count => (whole, broken) = (whole + count, 0),
        }
    }
    Ok(())
}

fn doubled(what: &str, place: String) -> Shortfall {
    Shortfall::violated(format!("the history holds {what} more often than it was sent"))
        .showing([place])
        .advising("add each message to the history once, however often its request is sent.")
}
