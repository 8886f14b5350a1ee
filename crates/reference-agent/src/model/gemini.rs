//! The Gemini API.

use reqwest::RequestBuilder;
use serde_json::{Value, json};

use super::{
    Api, Attachment, Call, Ending, History, Model, Offer, Reply, ToolResult, history::Entry, list,
};

pub(super) const API: Api = Api {
    key_variable: "GEMINI_API_KEY",
    url_variable: "GOOGLE_GEMINI_BASE_URL",
    default_url: "https://generativelanguage.googleapis.com",
    default_model: "gemini-3-flash-preview",
    overflow_mark: "exceeds the maximum number of tokens",
    takes_audio: true,
    input_counts: &["/usageMetadata/promptTokenCount"],
    request,
    join,
    read,
};

fn request(model: &Model, system: &str, tools: &[Offer], history: &History) -> RequestBuilder {
    let mut body = json!({
        "systemInstruction": {"parts": [{"text": system}]},
        "contents": Value::from_iter(history.0.iter().map(content)),
    });
    if !tools.is_empty() {
        body["tools"] =
            json!([{"functionDeclarations": Value::from_iter(tools.iter().map(declaration))}]);
    }
    if model.thinking {
        body["generationConfig"] = json!({"thinkingConfig": {"includeThoughts": true}});
    }
    let method = if model.stream { "streamGenerateContent?alt=sse" } else { "generateContent" };
    model
        .post(&format!("/v1beta/models/{}:{method}", model.name))
        .header("x-goog-api-key", &model.key)
        .json(&body)
}

fn declaration(tool: &Offer) -> Value {
    // The older field, `parameters`, rejects much of JSON Schema.
    json!({"name": tool.name, "description": tool.description, "parametersJsonSchema": tool.input_schema})
}

fn content(entry: &Entry) -> Value {
    let result = |(call, result): &(Call, ToolResult)| {
        let response = match result {
            Ok(text) => json!({"output": text}),
            Err(text) => json!({"error": text}),
        };
        json!({"functionResponse": {"id": call.id, "name": call.name, "response": response}})
    };
    match entry {
        Entry::User(said) => {
            let mut parts = vec![json!({"text": said.text})];
            parts.extend(said.attachments.iter().map(part));
            json!({"role": "user", "parts": parts})
        }
        Entry::Model(parts) => json!({"role": "model", "parts": parts}),
        Entry::Results(results) => {
            let mut parts = Vec::from_iter(results.iter().map(result));
            // Only the newest models take them inside a response, and no audio there.
            for (call, _) in results {
                parts.extend(call.attachments.borrow().iter().map(part));
            }
            json!({"role": "user", "parts": parts})
        }
    }
}

fn part(attachment: &Attachment) -> Value {
    json!({"inlineData": {"mimeType": attachment.mime, "data": attachment.base64}})
}

fn join(chunks: Vec<Value>) -> Option<Value> {
    let candidates = || chunks.iter().map(|chunk| &chunk["candidates"][0]);
    let finish_reason = candidates().find_map(|candidate| candidate["finishReason"].as_str())?;
    let parts = candidates().flat_map(|candidate| list(&candidate["content"]["parts"]));
    let parts: Vec<_> = parts.filter(|part| **part != json!({"text": ""})).collect();
    Some(json!({"candidates": [{"content": {"parts": parts}, "finishReason": finish_reason}]}))
}

fn read(response: &Value) -> Option<Reply> {
    let candidate = &response["candidates"][0];
    let raw: Vec<Value> = list(&candidate["content"]["parts"]).cloned().collect();
    // Older models give a call no id, and one without arguments has no `args`.
    let call = |call: &Value| {
        let id = call["id"].as_str().unwrap_or_default();
        Some(Call::new(id, call["name"].as_str()?, call.get("args").unwrap_or(&json!({}))))
    };
    let ending = match candidate["finishReason"].as_str()? {
        // Also when the reply holds calls.
        "STOP" => Ending::Complete,
        "MAX_TOKENS" => Ending::OutOfTokens,
        "SAFETY" | "RECITATION" | "BLOCKLIST" | "PROHIBITED_CONTENT" | "SPII" => Ending::Refused,
        _ => Ending::Unknown,
    };
    Some(Reply {
        text: raw
            .iter()
            .filter(|part| part["thought"] != true)
            .filter_map(|part| part["text"].as_str())
            .collect(),
        calls: raw
            .iter()
            .filter_map(|part| part.get("functionCall"))
            .map(call)
            .collect::<Option<_>>()?,
        ending,
        raw,
        input_tokens: 0,
    })
}
