//! The OpenAI Responses API, with nothing stored at the vendor's.

use reqwest::RequestBuilder;
use serde_json::{Value, json};

use super::{
    Api, Attachment, Call, Ending, History, Model, Offer, Reply, history::Entry, list, openai_chat,
    with_attachments,
};

pub(super) const API: Api = Api {
    takes_audio: false,
    input_counts: &["/usage/input_tokens", "/response/usage/input_tokens"],
    request,
    join,
    read,
    ..openai_chat::API
};

fn request(model: &Model, system: &str, tools: &[Offer], history: &History) -> RequestBuilder {
    let mut input = Vec::new();
    for entry in &history.0 {
        match entry {
            Entry::User(said) => {
                let content = with_attachments(&said.text, "input_text", &said.attachments, part);
                input.push(json!({"role": "user", "content": content}));
            }
            Entry::Model(items) => input.extend_from_slice(items),
            Entry::Results(results) => input.extend(results.iter().map(|(call, result)| {
                let (text, attachments) = (model.marked(result), call.attachments.borrow());
                let output = with_attachments(&text, "input_text", &attachments, part);
                json!({"type": "function_call_output", "call_id": call.id, "output": output})
            })),
        }
    }
    let mut body = json!({
        "model": model.name,
        "stream": model.stream,
        "instructions": system,
        "tools": Value::from_iter(tools.iter().map(tool)),
        "input": input,
        // Reasoning that is not stored can only go back in encrypted form.
        "store": false,
        "include": ["reasoning.encrypted_content"],
    });
    if model.thinking {
        body["reasoning"] = json!({"summary": "auto"});
    }
    model.post("/responses").bearer_auth(&model.key).json(&body)
}

fn part(attachment: &Attachment) -> Value {
    let url = attachment.data_url();
    if attachment.is_image() {
        json!({"type": "input_image", "image_url": url, "detail": "auto"})
    } else if attachment.is_pdf() {
        json!({"type": "input_file", "filename": attachment.name, "file_data": url})
    } else {
        json!({"type": "input_text", "text": attachment.apology()})
    }
}

fn tool(Offer { name, description, input_schema }: &Offer) -> Value {
    json!({"type": "function", "name": name, "description": description, "parameters": input_schema, "strict": false})
}

/// The final event holds the whole response.
fn join(events: Vec<Value>) -> Option<Value> {
    let endings = ["response.completed", "response.incomplete", "response.failed"];
    let mut last =
        events.into_iter().find(|event| endings.iter().any(|ending| event["type"] == *ending))?;
    Some(last["response"].take())
}

fn read(response: &Value) -> Option<Reply> {
    let raw = response["output"].as_array()?.clone();
    let parts = || {
        raw.iter().filter(|item| item["type"] == "message").flat_map(|item| list(&item["content"]))
    };
    let call = |item: &Value| {
        Some(Call::new(item["call_id"].as_str()?, item["name"].as_str()?, &item["arguments"]))
    };
    let ending = match response["status"].as_str()? {
        "completed" if parts().any(|part| part["type"] == "refusal") => Ending::Refused,
        "completed" => Ending::Complete,
        "incomplete" if response["incomplete_details"]["reason"] == "content_filter" => {
            Ending::Refused
        }
        "incomplete" => Ending::OutOfTokens,
        _ => return None,
    };
    Some(Reply {
        text: parts().filter_map(|part| part["text"].as_str()).collect(),
        calls: raw
            .iter()
            .filter(|item| item["type"] == "function_call")
            .map(call)
            .collect::<Option<_>>()?,
        ending,
        raw,
        input_tokens: 0,
    })
}
