//! A request starts as the one before it did, since a prompt cache serves only up to the first change.

use serde_json::Value;
use tableread_base::chat::{Failure, Message, Part, Speaker};
use tableread_base::json::items;
use tableread_base::text::excerpt;
use tableread_trace::{Request, Route, Trace};

use super::{Sent, prompts_until, sent};
use crate::{Case, Finding, Shortfall, worst};

pub fn steady_prefix(&Case { trace, .. }: &Case) -> Finding {
    let sent = sent(trace);
    worst(sent.iter().enumerate().map(|(at, later)| {
        let role = trace.role(later.conversation);
        let mut earlier = sent[..at].iter().rev();
        let last_of_role = earlier.clone().find(|sent| trace.role(sent.conversation) == role);
        let found = last_of_role.and_then(|last| change_of_order(last, later)).or_else(|| {
            let last = earlier.find(|sent| sent.is_of_session_of(later))?;
            change(trace, last, later).filter(|_| !had_to_change(trace, last, later))
        });
        let Some((what, evidence)) = found else { return Ok(()) };
        Err(Shortfall::over_limit(format!("{what} between two requests of {role}"))
            .showing([later.described(trace), evidence])
            .advising(
                "keep tools in one order and what was sent as it was, and put what varies last.",
            ))
    }))
}

/// What changed, and the evidence.
type Change = (&'static str, String);

/// This holds between sessions and processes too, where a hash table shows its order.
fn change_of_order(last: &Sent, later: &Sent) -> Option<Change> {
    let (before, now) = (tool_names(last.request), tool_names(later.request));
    let (was, is) = before.iter().zip(&now).find(|(was, is)| was != is)?;
    has_same_tools(last, later)
        .then(|| ("the order of the tools changed", format!("{is} stands where {was} did")))
}

fn change(trace: &Trace, last: &Sent, later: &Sent) -> Option<Change> {
    let mut tools = last.request.tools().into_iter().zip(later.request.tools());
    if let Some((tool, _)) = tools.find(|(was, is)| was != is) {
        return Some(("a tool's description or schema changed", format!("it is {}", tool.name)));
    }
    let (before, now) = (opening_system(last.request), opening_system(later.request));
    if before != now {
        return Some(("the system prompt changed", difference(&before, &now)));
    }
    let (messages, later_messages) = (last.request.messages(), later.request.messages());
    let (steady, steady_for_user) = steady_lengths(trace, last, later);
    for (length, is_of_user) in [(steady, false), (steady_for_user, true)] {
        let mut now = parts(&later_messages, is_of_user);
        for was in parts(&messages[..length], is_of_user) {
            let is = now.next();
            if is != Some(was) {
                let is = is.map(Part::text).unwrap_or_default();
                return Some(("an earlier message changed", difference(&was.text(), &is)));
            }
        }
    }
    None
}

/// How many messages must stay: of replies and results, and of the user's side. Agents put
/// reminders near the end of a request or beside the newest prompt, and take them out again.
fn steady_lengths(trace: &Trace, last: &Sent, later: &Sent) -> (usize, usize) {
    let messages = last.request.messages();
    let is_models = |at: &usize| messages[*at].speaker == Speaker::Assistant;
    let starts_reply = |at: &usize| is_models(at) && (*at == 0 || !is_models(&(at - 1)));
    let mut replies = (0..messages.len()).rev().filter(starts_reply);
    let (newest, second_newest) = (replies.next().unwrap_or(0), replies.next().unwrap_or(0));
    if last.is_of_turn_of(later) {
        return (newest, second_newest);
    }
    let prompt = prompts_until(trace, last.exchange.turn).last().map_or("", |(_, text)| text);
    let asked =
        messages.iter().rposition(|message| message.parts.iter().any(|part| part.mentions(prompt)));
    let answered_before = (0..asked.unwrap_or(0)).rfind(is_models).unwrap_or(0);
    (newest, answered_before.min(second_newest))
}

/// Thinking is left out, since the services themselves drop that of earlier turns.
fn parts<'a>(messages: &'a [&Message], is_of_user: bool) -> impl Iterator<Item = &'a Part> {
    messages.iter().flat_map(move |message| {
        message.parts.iter().filter(move |part| match part {
            Part::Thinking(_) => false,
            Part::Text(_) | Part::Media(_) => is_of_user == (message.speaker == Speaker::User),
            Part::Call(_) | Part::Result(_) => !is_of_user,
        })
    })
}

/// Other tools, an overflow and a summary each cost the cache for a reason.
fn had_to_change(trace: &Trace, last: &Sent, later: &Sent) -> bool {
    let between = last.request.number..later.request.number;
    let mut exchanges = trace.exchanges().filter(|other| between.contains(&other.request.number));
    !has_same_tools(last, later)
        || exchanges.any(|other| {
            let (route, reply) = (&other.answer.route, &other.answer.reply);
            reply.failure == Some(Failure::ContextOverflow)
                || reply.summary.is_some()
                || matches!(route, Route::Side { .. })
                    && reply.text.as_ref().is_some_and(|summary| later.request.mentions(summary))
        })
}

fn tool_names(request: &Request) -> Vec<&str> {
    request.tools().into_iter().map(|tool| tool.name.as_str()).collect()
}

fn has_same_tools(last: &Sent, later: &Sent) -> bool {
    let [mut before, mut now] = [last, later].map(|sent| tool_names(sent.request));
    before.sort_unstable();
    now.sort_unstable();
    before == now
}

/// The system prompt without the system messages that come later in the history. A request joins
/// them all, so only its body tells where each stood.
fn opening_system(request: &Request) -> String {
    let (system, body) = (request.system(), request.body());
    let body: Value = serde_json::from_str(&body).unwrap_or_default();
    let messages = body["messages"].as_array().or(body["input"].as_array());
    let history = messages.into_iter().flatten().skip_while(|message| message["role"] != "user");
    let late =
        history.filter(|message| message["role"] == "system" || message["role"] == "developer");
    let mut texts = Vec::new();
    for content in late.map(|message| &message["content"]) {
        let blocks = items(content);
        texts.extend(blocks.map(|block| &block["text"]).chain([content]).filter_map(Value::as_str));
    }
    let mut opening = system.trim_end();
    for text in texts.into_iter().rev() {
        opening = opening.strip_suffix(text.trim_end()).unwrap_or(opening).trim_end();
    }
    opening.to_owned()
}

fn difference(before: &str, now: &str) -> String {
    const CONTEXT_CHARS: usize = 20;
    let same = before.chars().zip(now.chars()).take_while(|(was, is)| was == is).count();
    let from_there = |text: &str| {
        excerpt(&String::from_iter(text.chars().skip(same.saturating_sub(CONTEXT_CHARS))), 80)
    };
    format!("\"{}\" became \"{}\"", from_there(before), from_there(now))
}
