//! From `chat` to a Gemini response.

use std::borrow::Cow;
use std::slice;

use serde::Serialize;
use serde_json::{Value, json};

use super::{errors, turns};
use crate::sse::{self, Events};
use crate::wire::{Body, Outgoing, write_json};
use crate::{Decoded, fault, fragments};
use tableread_base::chat::{self, Ending, Failure, Reply, Wire};

/// How a request wants its reply written.
pub struct Form {
    /// Its stream is one JSON array, and not events.
    pub is_array: bool,
    /// Each is the same reply.
    pub candidates: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Response<'a> {
    candidates: Vec<Candidate<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    usage_metadata: Option<Usage>,
    model_version: &'a str,
    response_id: &'a str,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Candidate<'a> {
    content: Content<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    finish_reason: Option<&'static str>,
    index: usize,
}

#[derive(Serialize)]
struct Content<'a> {
    role: &'static str,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    parts: &'a [Part<'a>],
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Part<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    thought: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    function_call: Option<FunctionCall<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    thought_signature: Option<String>,
}

#[derive(Serialize)]
struct FunctionCall<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a str>,
    name: &'a str,
    args: Cow<'a, Value>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Usage {
    prompt_token_count: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    cached_content_token_count: Option<usize>,
    candidates_token_count: usize,
    total_token_count: usize,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Chunk<'a> {
    Response(Response<'a>),
    Error(Value),
}

pub fn encode(decoded: &Decoded, reply: &Reply) -> Outgoing {
    if let Some(failure) = errors::failure(reply) {
        return failure;
    }
    let form = decoded.options.get().unwrap_or(&Form { is_array: false, candidates: 1 });
    let used = chat::Usage { output: reply.usage.output * form.candidates, ..reply.usage };
    let response = |parts, finish_reason: Option<_>| Response {
        candidates: (0..form.candidates)
            .map(|index| Candidate {
                content: Content { role: "model", parts },
                finish_reason,
                index,
            })
            .collect(),
        usage_metadata: finish_reason.map(|_| usage(used)),
        model_version: &decoded.request.model,
        response_id: &reply.key,
    };
    let (mut parts, calls, blank) = (words(decoded, reply), calls(reply), [text("")]);
    if !decoded.stream {
        parts.extend(calls);
        return Outgoing::json(200, &response(&parts, Some(finish_reason(reply))));
    }
    let pieces = parts.iter().map(slice::from_ref).chain((!calls.is_empty()).then_some(&calls[..]));
    let mut chunks = Vec::new();
    for parts in pieces {
        chunks.push(Chunk::Response(response(parts, None)));
        if reply.has(Wire::EmptyChunks) {
            // After a chunk with no parts at all, the SDKs' chats drop the whole reply.
            chunks.push(Chunk::Response(response(&blank, None)));
        }
    }
    chunks.truncate(sse::most_events(reply));
    match reply.failure {
        None => chunks.push(Chunk::Response(response(&blank, Some(finish_reason(reply))))),
        Some(_) if reply.stalls_at_once() => chunks = vec![Chunk::Response(response(&blank, None))],
        Some(Failure::StreamError) => chunks.push(Chunk::Error(errors::server_error())),
        Some(_) => {}
    }
    if form.is_array { array(&chunks, reply) } else { events(&chunks, reply) }
}

fn events(chunks: &[Chunk], reply: &Reply) -> Outgoing {
    let mut events = Events::new(reply);
    for chunk in chunks {
        match chunk {
            Chunk::Response(_) => events.past_the_cut().data(chunk),
            Chunk::Error(_) => events.unframed(chunk),
        }
    }
    events.finish()
}

fn array(chunks: &[Chunk], reply: &Reply) -> Outgoing {
    let mut json = b"[".to_vec();
    for (index, chunk) in chunks.iter().enumerate() {
        json.extend(if index == 0 { &b""[..] } else { b",\r\n" });
        write_json(&mut json, chunk);
    }
    if reply.failure != Some(Failure::StreamReset) {
        json.push(b']');
    }
    Outgoing::new(200, Body::Json(json.into()))
}

fn text(text: &str) -> Part<'_> {
    Part { text: Some(text), ..Part::default() }
}

/// The thinking and the text, in pieces for a stream.
fn words<'a>(decoded: &Decoded, reply: &'a Reply) -> Vec<Part<'a>> {
    let thinking = decoded.thinking(reply);
    let mut parts =
        Vec::from_iter(thinking.map(|thinking| Part { thought: Some(true), ..text(thinking) }));
    match reply.text.as_deref().unwrap_or_default() {
        said if decoded.stream || said.is_empty() => {
            parts.extend(fragments::of_text(said, reply).into_iter().map(text))
        }
        said => parts.push(text(said)),
    }
    if let Some(last) = parts.last_mut().filter(|_| thinking.is_some() && reply.calls.is_empty()) {
        last.thought_signature = Some(turns::sign(0));
    }
    parts
}

/// Calls arrive whole or not at all, so only a silent cut shows, as a call without its arguments.
fn calls(reply: &Reply) -> Vec<Part<'_>> {
    let count = match reply.ending {
        _ if is_malformed(reply) => 0,
        Ending::TokenLimit => reply.calls.len().saturating_sub(1),
        _ => reply.calls.len(),
    };
    let calls = reply.calls[..count].iter().enumerate().map(|(index, call)| {
        let args = if fault::is_cut(reply, index) {
            Cow::Owned(json!({}))
        } else {
            Cow::Borrowed(&call.args)
        };
        let id = Some(call.id.as_str()).filter(|_| !reply.has(Wire::NoIds));
        Part {
            function_call: Some(FunctionCall { id, name: &call.name, args }),
            thought_signature: (index == 0).then(|| turns::sign(count)),
            ..Part::default()
        }
    });
    calls.collect()
}

fn is_malformed(reply: &Reply) -> bool {
    reply.calls.iter().any(|call| !call.args.is_object())
}

fn finish_reason(reply: &Reply) -> &'static str {
    match reply.ending {
        _ if is_malformed(reply) => "MALFORMED_FUNCTION_CALL",
        Ending::Complete | Ending::SilentCut => "STOP",
        Ending::TokenLimit => "MAX_TOKENS",
        Ending::Refusal => "SAFETY",
        Ending::Unknown => fault::UNKNOWN_STOP,
    }
}

fn usage(chat::Usage { input, cached, output }: chat::Usage) -> Usage {
    Usage {
        prompt_token_count: input,
        cached_content_token_count: (cached > 0).then_some(cached),
        candidates_token_count: output,
        total_token_count: input + output,
    }
}
