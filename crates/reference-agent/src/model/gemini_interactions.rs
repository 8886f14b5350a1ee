//! Gemini's Interactions API, with nothing stored at the vendor's.

use reqwest::RequestBuilder;
use serde_json::{Value, json};

use super::history::Entry;
use super::{
    Api, Attachment, Call, Ending, History, Model, Offer, Reply, ToolResult, extend, gemini, list,
    with_attachments,
};

pub(super) const API: Api = Api {
    input_counts: &["/usage/total_input_tokens", "/interaction/usage/total_input_tokens"],
    request,
    join,
    read,
    ..gemini::API
};

fn request(model: &Model, system: &str, tools: &[Offer], history: &History) -> RequestBuilder {
    let mut input = Vec::new();
    for entry in &history.0 {
        match entry {
            Entry::User(said) => input.push(user(&said.text, &said.attachments)),
            Entry::Model(steps) => input.extend_from_slice(steps),
            Entry::Results(results) => input.extend(results.iter().map(result)),
        }
    }
    let mut body = json!({
        "model": model.name,
        "stream": model.stream,
        "store": false,
        "system_instruction": system,
        "tools": Value::from_iter(tools.iter().map(tool)),
        "input": input,
    });
    if model.thinking {
        body["generation_config"] = json!({"thinking_summaries": "auto"});
    }
    model.post("/v1beta/interactions").header("x-goog-api-key", &model.key).json(&body)
}

fn user(text: &str, attachments: &[Attachment]) -> Value {
    let mut content = vec![json!({"type": "text", "text": text})];
    content.extend(attachments.iter().map(block));
    json!({"type": "user_input", "content": content})
}

fn block(attachment: &Attachment) -> Value {
    let kind = match attachment.mime.split_once('/') {
        Some((kind @ ("image" | "audio" | "video"), _)) => kind,
        _ if attachment.is_pdf() => "document",
        _ => return json!({"type": "text", "text": attachment.apology()}),
    };
    json!({"type": kind, "mime_type": attachment.mime, "data": attachment.base64})
}

fn tool(Offer { name, description, input_schema }: &Offer) -> Value {
    json!({"type": "function", "name": name, "description": description, "parameters": input_schema})
}

fn result((call, result): &(Call, ToolResult)) -> Value {
    let (Ok(text) | Err(text)) = result;
    let content = with_attachments(text, "text", &call.attachments.borrow(), block);
    json!({"type": "function_result", "call_id": call.id, "name": call.name, "result": content, "is_error": result.is_err()})
}

/// The final event has the status, and not the steps.
fn join(events: Vec<Value>) -> Option<Value> {
    let mut steps = Vec::new();
    for event in &events {
        match event["event_type"].as_str()? {
            "step.start" => steps.push(Value::Object(event["step"].as_object()?.clone())),
            "step.delta" => add(steps.get_mut(event["index"].as_u64()? as usize)?, &event["delta"]),
            "interaction.completed" => {
                return Some(json!({"steps": steps, "status": event["interaction"]["status"]}));
            }
            _ => {}
        }
    }
    None
}

fn add(step: &mut Value, delta: &Value) {
    let (field, piece) = match delta["type"].as_str() {
        Some("text") => ("content", &delta["text"]),
        Some("thought_summary") => ("summary", &delta["content"]["text"]),
        Some("thought_signature") => return extend(&mut step["signature"], &delta["signature"]),
        Some("arguments_delta") => return extend(&mut step["arguments"], &delta["arguments"]),
        _ => return,
    };
    if step[field][0].is_null() {
        step[field] = json!([{"type": "text"}]);
    }
    extend(&mut step[field][0]["text"], piece);
}

fn read(interaction: &Value) -> Option<Reply> {
    let (mut raw, mut text, mut calls) =
        (Vec::from_iter(list(&interaction["steps"]).cloned()), String::new(), Vec::new());
    for step in &mut raw {
        match step["type"].as_str()? {
            "model_output" => {
                text.extend(list(&step["content"]).filter_map(|part| part["text"].as_str()))
            }
            "function_call" => {
                let call =
                    Call::new(step["id"].as_str()?, step["name"].as_str()?, &step["arguments"]);
                // Streamed arguments are text, perhaps broken, but only an object may go back.
                step["arguments"] = call.input.clone().into();
                calls.push(call);
            }
            _ => {}
        }
    }
    let ending = match interaction["status"].as_str()? {
        "completed" | "requires_action" => Ending::Complete,
        "incomplete" => Ending::OutOfTokens,
        "failed" => return None,
        _ => Ending::Unknown,
    };
    Some(Reply { text, calls, ending, raw, input_tokens: 0 })
}
