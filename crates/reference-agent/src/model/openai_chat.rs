//! The OpenAI Chat Completions API.

use reqwest::RequestBuilder;
use serde_json::{Value, json};

use super::{
    Api, Attachment, Call, Ending, History, Model, Offer, Reply, extend, history::Entry, list,
    with_attachments,
};

pub(super) const API: Api = Api {
    key_variable: "OPENAI_API_KEY",
    url_variable: "OPENAI_BASE_URL",
    default_url: "https://api.openai.com/v1",
    default_model: "gpt-5",
    overflow_mark: "context_length_exceeded",
    takes_audio: true,
    input_counts: &["/usage/prompt_tokens"],
    request,
    join,
    read,
};

fn request(model: &Model, system: &str, tools: &[Offer], history: &History) -> RequestBuilder {
    let mut messages = vec![json!({"role": "system", "content": system})];
    for entry in &history.0 {
        match entry {
            Entry::User(said) => messages.push(user(&said.text, &said.attachments)),
            Entry::Model(message) => messages.extend_from_slice(message),
            Entry::Results(results) => {
                for (call, result) in results {
                    let content = model.marked(result);
                    messages
                        .push(json!({"role": "tool", "tool_call_id": call.id, "content": content}));
                }
                // A tool message holds only text, and no other message may come between two of them.
                for (call, _) in results {
                    let attachments = call.attachments.borrow();
                    if !attachments.is_empty() {
                        messages
                            .push(user(&format!("This came from {}:", call.name), &attachments));
                    }
                }
            }
        }
    }
    let mut body = json!({"model": model.name, "stream": model.stream, "messages": messages});
    if model.stream {
        body["stream_options"] = json!({"include_usage": true});
    }
    if !tools.is_empty() {
        body["tools"] = tools.iter().map(tool).collect();
    }
    model.post("/chat/completions").bearer_auth(&model.key).json(&body)
}

fn user(text: &str, attachments: &[Attachment]) -> Value {
    json!({"role": "user", "content": with_attachments(text, "text", attachments, part)})
}

fn part(attachment: &Attachment) -> Value {
    let audio = |format: &str| json!({"type": "input_audio", "input_audio": {"data": attachment.base64, "format": format}});
    let url = attachment.data_url();
    match attachment.mime.as_str() {
        "audio/wav" => audio("wav"),
        "audio/mpeg" | "audio/mp3" => audio("mp3"),
        _ if attachment.is_image() => json!({"type": "image_url", "image_url": {"url": url}}),
        _ if attachment.is_pdf() => {
            json!({"type": "file", "file": {"filename": attachment.name, "file_data": url}})
        }
        _ => json!({"type": "text", "text": attachment.apology()}),
    }
}

fn tool(tool: &Offer) -> Value {
    let function = json!({"name": tool.name, "description": tool.description, "parameters": tool.input_schema});
    json!({"type": "function", "function": function})
}

fn join(chunks: Vec<Value>) -> Option<Value> {
    let (mut message, mut calls) = (json!({"role": "assistant", "content": null}), Vec::new());
    for choice in chunks.iter().map(|chunk| &chunk["choices"][0]) {
        let delta = &choice["delta"];
        extend(&mut message["content"], &delta["content"]);
        extend(&mut message["refusal"], &delta["refusal"]);
        list(&delta["tool_calls"]).for_each(|fragment| add_fragment(&mut calls, fragment));
        if let Some(finish_reason) = choice["finish_reason"].as_str() {
            if !calls.is_empty() {
                message["tool_calls"] = calls.iter().map(whole_call).collect();
            }
            return Some(
                json!({"choices": [{"message": message, "finish_reason": finish_reason}]}),
            );
        }
    }
    None
}

/// An index only labels a call. Some servers give all calls the same one, or none, so a new id starts a call too.
fn add_fragment(calls: &mut Vec<Value>, fragment: &Value) {
    let id = fragment["id"].as_str().unwrap_or_default();
    let is_its = |call: &&mut Value| {
        call["index"] == fragment["index"] && (id.is_empty() || call["id"] == id)
    };
    match calls.iter_mut().rfind(is_its) {
        Some(call) => {
            extend(&mut call["function"]["arguments"], &fragment["function"]["arguments"])
        }
        None => calls.push(fragment.clone()),
    }
}

fn whole_call(call: &Value) -> Value {
    let arguments = call["function"]["arguments"].as_str().filter(|text| !text.is_empty());
    let function =
        json!({"name": call["function"]["name"], "arguments": arguments.unwrap_or("{}")});
    json!({"id": call["id"], "type": "function", "function": function})
}

fn read(completion: &Value) -> Option<Reply> {
    let choice = &completion["choices"][0];
    let message = choice.get("message")?;
    let call = |call: &Value| {
        Some(Call::new(
            call["id"].as_str()?,
            call["function"]["name"].as_str()?,
            &call["function"]["arguments"],
        ))
    };
    let ending = match choice["finish_reason"].as_str() {
        Some("length") => Ending::OutOfTokens,
        Some("content_filter") => Ending::Refused,
        _ if message["refusal"].as_str().is_some_and(|refusal| !refusal.is_empty()) => {
            Ending::Refused
        }
        Some("stop" | "tool_calls") => Ending::Complete,
        _ => Ending::Unknown,
    };
    Some(Reply {
        text: message["content"].as_str().unwrap_or_default().into(),
        calls: list(&message["tool_calls"]).map(call).collect::<Option<_>>()?,
        ending,
        raw: vec![message.clone()],
        input_tokens: 0,
    })
}
