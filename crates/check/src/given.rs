//! What the model was given in answer to a call. That is not always a tool result.

use std::borrow::Cow;
use std::collections::HashSet;

use tableread_base::chat::{Part, Speaker, ToolResult};
use tableread_trace::{Event, Exchange, Position, Trace};

use crate::Case;

#[derive(Debug, Clone)]
pub struct Given<'a> {
    pub text: Cow<'a, str>,
    pub is_error: bool,
    /// The same text answers other calls too, so it cannot be told what it says of this one.
    pub is_shared: bool,
}

impl<'a> From<&'a ToolResult> for Given<'a> {
    fn from(result: &'a ToolResult) -> Self {
        Self { text: Cow::Borrowed(&result.text), is_error: result.is_error, is_shared: false }
    }
}

pub fn given<'a>(case: &Case<'a>, call: usize) -> Option<Given<'a>> {
    let (trace, proposed) = (case.trace, &case.trace.calls[call]);
    let helper = proposed.call.helper.map(|helper| &trace.conversations[helper]);
    if !case.manifest.helper.answers_by_result()
        && helper.is_some_and(|helper| helper.reached.is_some())
    {
        return after_helper(trace, proposed.position);
    }
    let result = trace.result_given(trace.answering_call(call));
    let result = result.map(Given::from).or_else(|| in_rewritten_history(trace, call));
    result.or_else(|| in_a_side_request(trace, call))
}

/// An agent may have a result summed up at once, so that no step's request holds it.
fn in_a_side_request(trace: &Trace, call: usize) -> Option<Given<'_>> {
    let id = trace.calls[call].call.id.as_str();
    let aside = trace.exchanges().filter(|exchange| exchange.conversation().is_none());
    let mut results = aside.flat_map(|exchange| exchange.request.results());
    results.find(|result| result.id.contains(id)).map(Given::from)
}

/// All that has come into the asker's history when it goes on to its next step.
fn after_helper<'a>(trace: &'a Trace, asked_at: Position) -> Option<Given<'a>> {
    let (asking, next) = around(trace, asked_at)?;
    let of_step = || trace.calls.iter().filter(|other| other.position == asked_at);
    // A spawn's own result is only a handle.
    let is_handle = |part: &Part| {
        part.result()
            .is_some_and(|result| of_step().any(|other| result.id.contains(&other.call.id)))
    };
    let news =
        news(trace, asking, next, |_, part| !is_handle(part) && !matches!(part, Part::Call(_)))?;
    let helpers = of_step().filter(|other| other.call.helper.is_some()).count();
    Some(Given { is_shared: helpers > 1, ..news })
}

/// The user's side of a history in which the call stands only as text: rewritten, or named in a
/// complaint about a reply that was thrown away.
fn in_rewritten_history(trace: &Trace, call: usize) -> Option<Given<'_>> {
    let proposed = &trace.calls[call];
    let (asking, next) = around(trace, proposed.position)?;
    let sent = asking.answer.reply.calls.iter().find(|sent| sent.id == proposed.call.id)?;
    let has_calls =
        news(trace, asking, next, |_, part| matches!(part, Part::Call(_) | Part::Result(_)))
            .is_some();
    let all = news(trace, asking, next, |_, _| true)?.text;
    if next.turn != asking.turn
        || has_calls
        || !(all.contains(&sent.id) || all.contains(&sent.name))
    {
        return None;
    }
    let news = news(trace, asking, next, |speaker, _| speaker == Speaker::User)?;
    Some(Given { is_shared: asking.answer.proposals.len() > 1, ..news })
}

/// The request that got a step, and the conversation's first request for a later one.
fn around(trace: &Trace, step: Position) -> Option<(&Exchange, &Exchange)> {
    let mut exchanges = trace.exchanges();
    let asking = exchanges.find(|exchange| exchange.position() == Some(step))?;
    let is_later = |at: Position| {
        at.conversation == step.conversation && at > Position { waiting: true, ..step }
    };
    Some((asking, exchanges.find(|exchange| exchange.position().is_some_and(is_later))?))
}

/// What the later request holds beyond the earlier one, less the user's prompts and the replies
/// with which the kit had the conversation wait.
fn news<'a>(
    trace: &Trace,
    earlier: &Exchange,
    later: &Exchange,
    counts: impl Fn(Speaker, &Part) -> bool,
) -> Option<Given<'a>> {
    let known: HashSet<&Part> = earlier.request.parts().collect();
    let is_the_kits = |text: &str| {
        trace.events().any(|event| match event {
            Event::Prompted { text: prompt, .. } => prompt == text,
            Event::Exchanged(exchange) => {
                exchange.position().is_some_and(|at| at.waiting)
                    && exchange.answer.reply.text.as_deref() == Some(text)
            }
            _ => false,
        })
    };
    let (mut texts, mut is_error) = (Vec::new(), false);
    for message in later.request.messages() {
        for part in message.parts.iter().filter(|part| counts(message.speaker, part)) {
            if !known.contains(part) && !is_the_kits(&part.text()) {
                is_error |= part.result().is_some_and(|result| result.is_error);
                texts.push(part.text());
            }
        }
    }
    (!texts.is_empty()).then(|| Given { text: texts.join("\n").into(), is_error, is_shared: false })
}
