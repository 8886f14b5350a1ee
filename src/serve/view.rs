//! The JSON of the control routes. It is spelled out here, so that no change to an inner type alters it.

use serde_json::{Value, json};

use super::entry::Entry;
use super::reading::Reading;
use crate::Outcome;
use crate::model::player::{Conversation, Route};
use crate::trace::{Event, Exchange};
use tableread_base::chat::cost::Cost;
use tableread_base::chat::{Call, Message, Part, Reply, Request, Speaker};
use tableread_dialect::Service;
use tableread_script::shape::FormatVersion;

pub fn verdict(outcome: &Outcome) -> Value {
    json!({
        "version": FormatVersion,
        "verdict": outcome.verdict(),
        "report": outcome.to_string(),
        "result": outcome.result,
        "transcript": (outcome.verdict() == crate::Verdict::Pass).then_some(&outcome.transcript),
    })
}

pub fn trace(reading: &Reading) -> Value {
    let (journal, conversations) = reading.so_far();
    let requests: Vec<Value> = journal.entries.iter().map(|one| entry(one, &reading.service, &conversations)).collect();
    json!({"version": FormatVersion, "script": reading.script.name, "dropped": journal.dropped, "requests": requests})
}

fn entry(entry: &Entry, service: &Service, conversations: &[Conversation]) -> Value {
    let mut view = match &entry.event(service) {
        Event::Exchanged(one) => exchange(one, conversations),
        Event::Rejected { rule, message } => json!({"outcome": "refused", "rule": rule, "message": message}),
        _ => unreachable!("only model requests are journalled"),
    };
    view["dialect"] = json!(entry.incoming.dialect);
    view["status"] = json!(entry.status);
    view["body"] = serde_json::from_slice(&entry.incoming.body)
        .unwrap_or_else(|_| json!(String::from_utf8_lossy(&entry.incoming.body)));
    view
}

fn exchange(exchange: &Exchange, conversations: &[Conversation]) -> Value {
    let answer = &exchange.answer;
    let mut view = match &answer.route {
        Route::Step(at) => json!({"outcome": "played", "step": at.step + 1, "reply": reply(&answer.reply)}),
        Route::Side { .. } => json!({"outcome": "side", "reply": reply(&answer.reply)}),
        Route::Unmatched { why, help, .. } => json!({"outcome": "unmatched", "message": why, "help": help}),
    };
    let Cost { system, tools, history, cached } = answer.cost;
    view["role"] = json!(answer.route.conversation().map(|at| &conversations[at].role));
    view["request"] = request(&exchange.request);
    view["cost"] = json!({"system": system, "tools": tools, "history": history, "cached": cached});
    view
}

fn request(request: &Request) -> Value {
    let tools: Vec<&str> = request.tools.iter().map(|tool| tool.name.as_str()).collect();
    let messages: Vec<Value> = request.messages.iter().map(message).collect();
    json!({"model": request.model, "system": request.system, "tools": tools, "messages": messages})
}

fn message(message: &Message) -> Value {
    let role = match message.speaker {
        Speaker::User => "user",
        Speaker::Assistant => "assistant",
    };
    json!({"role": role, "parts": message.parts.iter().map(part).collect::<Vec<_>>()})
}

fn part(part: &Part) -> Value {
    match part {
        Part::Text(text) => json!({"type": "text", "text": text}),
        Part::Thinking(text) => json!({"type": "thinking", "text": text}),
        Part::Call(one) => call(one),
        Part::Result(result) => {
            json!({"type": "result", "id": result.id, "text": result.text, "is_error": result.is_error})
        }
    }
}

fn call(call: &Call) -> Value {
    json!({"type": "call", "id": call.id, "name": call.name, "args": call.args})
}

fn reply(reply: &Reply) -> Value {
    let calls: Vec<Value> = reply.calls.iter().map(call).collect();
    json!({"thinking": reply.thinking, "text": reply.text, "calls": calls})
}
