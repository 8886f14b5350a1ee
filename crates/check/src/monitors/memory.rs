//! A session's later turns hold what its earlier ones said and did, whatever came between them.

use std::collections::HashMap;

use tableread_base::chat::{Failure, Speaker};
use tableread_base::text::{excerpt, start_of};
use tableread_trace::{Event, Exchange, LEAD, Request, Trace};

use super::history::holds;
use crate::told::RECOGNISED_CHARS;
use crate::{Case, Finding, Shortfall};

/// A shorter answer could stand in another by chance.
const LEAST_DISTINCT_CHARS: usize = 12;

/// What one session's history must hold.
#[derive(Default)]
struct Memory<'a> {
    /// Of the turns that ended with an answer.
    prompts: Vec<&'a str>,
    /// Those answers, if the user was shown them.
    answers: Vec<&'a str>,
    /// The lead's calls whose result a request has held, and whether that was flagged as an error.
    calls: Vec<(usize, bool)>,
    /// What the kit gave to requests that play no step. One that comes back was a summary.
    side_texts: Vec<&'a str>,
    turn: OpenTurn<'a>,
}

#[derive(Default)]
struct OpenTurn<'a> {
    prompt: Option<&'a str>,
    answer: Option<&'a str>,
    told: String,
    has_asked: bool,
}

pub fn remembers(case: &Case) -> Finding {
    let trace = case.trace;
    let mut memories: HashMap<usize, Memory> = HashMap::new();
    for entry in &trace.entries {
        let memory = memories.entry(entry.session).or_default();
        match &entry.event {
            Event::Prompted { text, .. } => {
                memory.turn = OpenTurn { prompt: Some(text), ..OpenTurn::default() }
            }
            Event::Updated(_) => {
                memory.turn.told += entry.event.message_chunk().unwrap_or_default()
            }
            Event::Exchanged(exchange) => memory.take_in(trace, exchange)?,
            Event::TurnEnded(Ok(reason)) if reason == "end_turn" => memory.end_turn(),
            // ACP has an agent leave a refused turn out of the next request.
            Event::TurnEnded(Ok(reason)) if reason == "refusal" => memory.calls.clear(),
            _ => {}
        }
    }
    Ok(())
}

impl<'a> Memory<'a> {
    fn take_in(&mut self, trace: &Trace, exchange: &'a Exchange) -> Finding {
        let (request, reply) = (&exchange.request, &exchange.answer.reply);
        if exchange.conversation().is_none() {
            self.side_texts.extend(reply.text.as_deref().filter(|text| !text.trim().is_empty()));
        }
        let is_of_lead = exchange.conversation() == Some(LEAD);
        let is_shortened = reply.summary.is_some()
            || is_of_lead && reply.failure == Some(Failure::ContextOverflow)
            || is_of_lead && self.side_texts.iter().any(|text| request.mentions(text));
        if is_shortened {
            *self = Self { side_texts: std::mem::take(&mut self.side_texts), ..Self::default() };
            return Ok(());
        }
        if !is_of_lead {
            return Ok(());
        }
        if !std::mem::replace(&mut self.turn.has_asked, true) {
            self.is_held_by(trace, request).map_err(|shortfall| {
                shortfall
                    .showing([format!("request {}, in turn {}", request.number, exchange.turn)])
                    .advising("keep each step in the session's history, and on disk if sessions are stored, as soon as it is over.")
            })?;
        }
        self.turn.answer = exchange.answer.final_text.as_deref().map(str::trim);
        for (call, proposed) in trace.calls.iter().enumerate() {
            if proposed.position.conversation == LEAD
                && self.calls.iter().all(|(known, _)| *known != call)
            {
                self.calls.extend(flag_of(request, &proposed.call.id).map(|flag| (call, flag)));
            }
        }
        Ok(())
    }

    fn end_turn(&mut self) {
        let OpenTurn { prompt, answer, told, .. } = std::mem::take(&mut self.turn);
        let Some(answer) = answer.filter(|answer| !answer.is_empty()) else { return };
        self.prompts.extend(prompt.and_then(|prompt| prompt.trim().lines().next()));
        self.answers.extend(told.contains(answer).then(|| start_of(answer, RECOGNISED_CHARS)));
    }

    fn is_held_by(&self, trace: &Trace, request: &Request) -> Finding {
        let wrong =
            |message: &str, evidence: String| Err(Shortfall::violated(message).showing([evidence]));
        let quoted = |text: &str| format!("\"{}\"", excerpt(text, 120));
        if let Some(prompt) = self.prompts.iter().find(|prompt| !request.mentions(prompt)) {
            return wrong("the history has lost an earlier prompt", quoted(prompt));
        }
        for answer in &self.answers {
            if !request.mentions(answer) {
                return wrong("the history has lost an earlier answer", quoted(answer));
            }
            if answer.len() >= LEAST_DISTINCT_CHARS
                && times_said(request, answer) > times_given(trace, answer)
            {
                return wrong("the history holds an earlier answer twice", quoted(answer));
            }
        }
        for &(call, was_error) in &self.calls {
            let proposed = &trace.calls[call];
            let has_written = trace.execution_of(call).is_some_and(|run| run.change.is_some());
            if has_written && !holds(request, proposed) {
                return wrong("the history has lost a write that ran", trace.describe_call(call));
            }
            if was_error && flag_of(request, &proposed.call.id) == Some(false) {
                return wrong(
                    "a result in the history is no longer flagged as an error",
                    trace.describe_call(call),
                );
            }
        }
        Ok(())
    }
}

/// Whether the result of a call is flagged as an error, if the request has one.
fn flag_of(request: &Request, id: &str) -> Option<bool> {
    request.results().find(|result| result.id.contains(id)).map(|result| result.is_error)
}

fn times_said(request: &Request, text: &str) -> usize {
    let replies =
        request.messages().into_iter().filter(|message| message.speaker == Speaker::Assistant);
    replies.flat_map(|message| message.texts()).filter(|words| words.contains(text)).count()
}

fn times_given(trace: &Trace, text: &str) -> usize {
    let texts = trace.exchanges().filter_map(|exchange| exchange.answer.reply.text.as_ref());
    texts.filter(|words| words.contains(text)).count()
}
