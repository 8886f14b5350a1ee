//! The Anthropic Messages API.

use reqwest::RequestBuilder;
use serde_json::{Value, json};

use super::{
    Api, Attachment, Call, Ending, History, Model, Offer, Reply, ToolResult, extend,
    history::Entry, with_attachments,
};

pub(super) const API: Api = Api {
    key_variable: "ANTHROPIC_API_KEY",
    url_variable: "ANTHROPIC_BASE_URL",
    default_url: "https://api.anthropic.com",
    default_model: "claude-sonnet-4-5",
    overflow_mark: "prompt is too long",
    takes_audio: false,
    input_counts: &[
        "/usage/input_tokens",
        "/usage/cache_read_input_tokens",
        "/usage/cache_creation_input_tokens",
    ],
    request,
    join,
    read,
};
const MAX_TOKENS: u32 = 8192;
const THINKING_TOKENS: u32 = 2048;

fn request(model: &Model, system: &str, tools: &[Offer], history: &History) -> RequestBuilder {
    let tool = |tool: &Offer| json!({"name": tool.name, "description": tool.description, "input_schema": tool.input_schema});
    let mut body = json!({
        "model": model.name,
        "max_tokens": MAX_TOKENS,
        "stream": model.stream,
        "system": system,
        "tools": Value::from_iter(tools.iter().map(tool)),
        "messages": Value::from_iter(history.0.iter().map(message)),
    });
    if model.thinking {
        body["thinking"] = json!({"type": "enabled", "budget_tokens": THINKING_TOKENS});
    }
    model
        .post("/v1/messages")
        .header("x-api-key", &model.key)
        .header("anthropic-version", "2023-06-01")
        .json(&body)
}

fn message(entry: &Entry) -> Value {
    let result = |(call, result): &(Call, ToolResult)| {
        let (Ok(text) | Err(text)) = result;
        let content = with_attachments(text, "text", &call.attachments.borrow(), block);
        json!({"type": "tool_result", "tool_use_id": call.id, "content": content, "is_error": result.is_err()})
    };
    match entry {
        Entry::User(said) => {
            let content = with_attachments(&said.text, "text", &said.attachments, block);
            json!({"role": "user", "content": content})
        }
        Entry::Model(blocks) => json!({"role": "assistant", "content": blocks}),
        Entry::Results(results) => {
            json!({"role": "user", "content": Value::from_iter(results.iter().map(result))})
        }
    }
}

fn block(attachment: &Attachment) -> Value {
    let source =
        json!({"type": "base64", "media_type": attachment.mime, "data": attachment.base64});
    if attachment.is_image() {
        json!({"type": "image", "source": source})
    } else if attachment.is_pdf() {
        json!({"type": "document", "source": source, "title": attachment.name})
    } else {
        json!({"type": "text", "text": attachment.apology()})
    }
}

fn join(events: Vec<Value>) -> Option<Value> {
    let (mut blocks, mut stop_reason) = (Vec::new(), &Value::Null);
    for event in &events {
        let delta = &event["delta"];
        match event["type"].as_str()? {
            "content_block_start" => blocks.push(event["content_block"].as_object()?.clone()),
            "content_block_delta" => {
                let (field, piece) = match delta["type"].as_str()? {
                    "text_delta" => ("text", &delta["text"]),
                    "thinking_delta" => ("thinking", &delta["thinking"]),
                    "signature_delta" => ("signature", &delta["signature"]),
                    // A call without arguments keeps the `{}` that it started with.
                    "input_json_delta" if delta["partial_json"] != "" => {
                        ("input", &delta["partial_json"])
                    }
                    _ => continue,
                };
                extend(
                    blocks
                        .get_mut(event["index"].as_u64()? as usize)?
                        .entry(field)
                        .or_insert(Value::Null),
                    piece,
                );
            }
            "message_delta" => stop_reason = &delta["stop_reason"],
            "message_stop" => return Some(json!({"content": blocks, "stop_reason": stop_reason})),
            _ => {}
        }
    }
    None
}

fn read(message: &Value) -> Option<Reply> {
    let (mut raw, mut text, mut calls) =
        (message["content"].as_array()?.clone(), String::new(), Vec::new());
    for block in &mut raw {
        match block["type"].as_str()? {
            "text" => text += block["text"].as_str()?,
            "tool_use" => {
                let call =
                    Call::new(block["id"].as_str()?, block["name"].as_str()?, &block["input"]);
                // Streamed arguments are text, perhaps broken, but only an object may go back.
                block["input"] = call.input.clone().into();
                calls.push(call);
            }
            _ => {}
        }
    }
    let ending = match message["stop_reason"].as_str() {
        Some("max_tokens" | "model_context_window_exceeded") => Ending::OutOfTokens,
        Some("refusal") => Ending::Refused,
        Some("end_turn" | "tool_use" | "stop_sequence") => Ending::Complete,
        _ => Ending::Unknown,
    };
    Some(Reply { text, calls, ending, raw, input_tokens: 0 })
}
