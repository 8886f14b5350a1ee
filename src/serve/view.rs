//! The JSON of the control routes. It is spelled out here, so that no change to an inner type alters it.

use serde_json::{Value, json};

use super::Loaded;
use crate::Outcome;
use tableread_base::chat::cost::Cost;
use tableread_base::chat::{Call, Media, Message, Part, Reply, Speaker};
use tableread_script::shape::FormatVersion;
use tableread_trace::{Conversation, Event, Exchange, Request, Route};

pub fn verdict(outcome: &Outcome) -> Value {
    json!({
        "version": FormatVersion,
        "verdict": outcome.verdict(),
        "report": outcome.to_string(),
        "result": outcome.result,
        "transcript": (outcome.verdict() == crate::Verdict::Pass).then_some(&outcome.transcript),
    })
}

pub fn environment(url: &str) -> Value {
    let variables = tableread_model::model_variables(url).into_iter();
    let variables: Value = variables.map(|variable| (variable.name, variable.value)).collect();
    json!({"version": FormatVersion, "variables": variables})
}

pub fn trace(loaded: &Loaded) -> Value {
    let trace = loaded.play.trace_so_far();
    let (mut requests, mut others, mut unrouted) = (Vec::new(), Vec::new(), Vec::new());
    for event in trace.events() {
        match event {
            Event::Exchanged(played) => {
                requests.push(with_sent(exchange(played, &trace.conversations), &played.request))
            }
            Event::Answered(other) => {
                let view = json!({
                    "operation": other.operation,
                    "method": other.method,
                    "path": other.path,
                    "inputs": other.inputs,
                });
                others.push(with_sent(view, &other.request));
            }
            Event::Rejected(refused) => {
                let view =
                    json!({"outcome": "refused", "rule": refused.rule, "message": refused.message});
                requests.push(with_sent(view, &refused.request));
            }
            Event::Unrouted(lost) => {
                let request = &lost.request;
                unrouted.push(
                    json!({"method": lost.method, "path": lost.path, "status": request.status, "body": body(request)}),
                );
            }
            _ => {}
        }
    }
    let (script, dropped) = (&loaded.script.name, trace.dropped);
    json!({"version": FormatVersion, "script": script, "dropped": dropped, "requests": requests, "others": others, "unrouted": unrouted})
}

fn with_sent(mut view: Value, request: &Request) -> Value {
    view["dialect"] = json!(request.dialect);
    view["status"] = json!(request.status);
    view["body"] = body(request);
    view
}

fn body(request: &Request) -> Value {
    let body = request.body();
    serde_json::from_str(&body).unwrap_or_else(|_| json!(body))
}

fn exchange(exchange: &Exchange, conversations: &[Conversation]) -> Value {
    let answer = &exchange.answer;
    let mut view = match &answer.route {
        Route::Step(at) => {
            json!({"outcome": "played", "step": at.step + 1, "reply": reply(&answer.reply)})
        }
        Route::Overflowed { .. } => json!({"outcome": "overflowed"}),
        Route::Side { .. } if answer.reply.context_window.is_some() => {
            json!({"outcome": "overflowed"})
        }
        Route::Side { .. } => json!({"outcome": "side", "reply": reply(&answer.reply)}),
        Route::Unmatched { why, help, .. } => {
            json!({"outcome": "unmatched", "message": why, "help": help})
        }
    };
    let Cost { system, tools, history, cached } = answer.cost;
    view["role"] = json!(answer.route.conversation().map(|at| &conversations[at].role));
    view["request"] = request(&exchange.request);
    view["cost"] = json!({"system": system, "tools": tools, "history": history, "cached": cached});
    view
}

fn request(request: &Request) -> Value {
    let tools: Vec<&str> = request.tools().into_iter().map(|tool| tool.name.as_str()).collect();
    let messages: Vec<Value> = request.messages().into_iter().map(message).collect();
    json!({"model": request.model, "system": request.system(), "tools": tools, "messages": messages})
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
        Part::Call(made) => call(made),
        Part::Media(sent) => media(sent),
        Part::Result(result) => {
            let mut view = json!({"type": "result", "id": result.id, "text": result.text, "is_error": result.is_error});
            if !result.media.is_empty() {
                view["media"] = result.media.iter().map(media).collect();
            }
            view
        }
    }
}

fn media(media: &Media) -> Value {
    json!({"type": media.kind.name(), "mime": media.mime, "name": media.name, "bytes": media.bytes})
}

fn call(call: &Call) -> Value {
    json!({"type": "call", "id": call.id, "name": call.name, "args": call.args})
}

fn reply(reply: &Reply) -> Value {
    let calls: Vec<Value> = reply.calls.iter().map(call).collect();
    json!({"thinking": reply.thinking, "text": reply.text, "calls": calls})
}
