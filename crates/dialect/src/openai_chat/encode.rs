//! From `chat` to a Chat Completions response. The API shows no thinking.

use std::borrow::Cow;

use serde::Serialize;

use super::errors;
use crate::sse::{self, Events};
use crate::wire::Outgoing;
use crate::{Decoded, fault};
use tableread_base::chat::{self, Ending, Failure, Reply, Wire};

/// Fixed, so that a reply depends on the script alone.
pub const CREATED: u64 = 1_700_000_000;

/// The option of a request whose stream is to report usage.
pub struct UsageInStream;

#[derive(Serialize)]
struct Completion<'a> {
    id: &'a str,
    object: &'static str,
    created: u64,
    model: &'a str,
    choices: &'a [Choice<'a>],
    /// In a stream it is absent unless asked for, and then null until the last chunk.
    #[serde(skip_serializing_if = "Option::is_none")]
    usage: Option<Option<Usage>>,
}

#[derive(Default, Serialize)]
struct Choice<'a> {
    index: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<Message<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    delta: Option<Message<'a>>,
    logprobs: (),
    finish_reason: Option<&'static str>,
}

/// A whole message, or the part of one that a chunk adds.
#[derive(Default, Serialize)]
struct Message<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    role: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    content: Option<Option<&'a str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    refusal: Option<()>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    tool_calls: &'a [ToolCall<'a>],
}

#[derive(Default, Serialize)]
struct ToolCall<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    index: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    r#type: Option<&'static str>,
    function: Function<'a>,
}

#[derive(Default, Serialize)]
struct Function<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    arguments: Cow<'a, str>,
}

#[derive(Serialize)]
struct Usage {
    prompt_tokens: usize,
    completion_tokens: usize,
    total_tokens: usize,
    prompt_tokens_details: PromptDetails,
}

#[derive(Serialize)]
struct PromptDetails {
    cached_tokens: usize,
}

pub fn encode(decoded: &Decoded, reply: &Reply) -> Outgoing {
    let id = &["chatcmpl-", &reply.key].concat();
    let model = &decoded.request.model;
    let blank = Completion {
        id,
        object: "chat.completion",
        created: CREATED,
        model,
        choices: &[],
        usage: None,
    };
    match errors::failure(reply) {
        Some(failure) => failure,
        None if decoded.stream => {
            let usage = decoded.options.get::<UsageInStream>().map(|_| None);
            stream(Completion { object: "chat.completion.chunk", usage, ..blank }, reply)
        }
        None => whole(blank, reply),
    }
}

fn whole(blank: Completion, reply: &Reply) -> Outgoing {
    let calls = reply.calls.iter().enumerate();
    let tool_calls: &Vec<_> =
        &calls.map(|(index, call)| tool_call(call, fault::arguments(reply, index))).collect();
    let message = Some(Message { tool_calls, ..opening(content(reply)) });
    let choices =
        &[Choice { message, finish_reason: Some(finish_reason(reply)), ..Choice::default() }];
    Outgoing::json(200, &Completion { choices, usage: Some(Some(usage(reply.usage))), ..blank })
}

fn stream(blank: Completion, reply: &Reply) -> Outgoing {
    let mut events = Events::new();
    let mut send = |delta: Message, finish_reason| {
        let choices = &[Choice { delta: Some(delta), finish_reason, ..Choice::default() }];
        events.data(&Completion { choices, usage: blank.usage.as_ref().map(|_| None), ..blank });
    };
    send(opening(content(reply).map(|_| "")), None);
    let chunks = call_chunks(reply);
    let texts = sse::deltas(content(reply).unwrap_or_default(), &reply.wire);
    let mut deltas: Vec<Message> = texts
        .map(|text| Message { content: Some(Some(text)), ..Message::default() })
        .chain(chunks.iter().map(|tool_calls| Message { tool_calls, ..Message::default() }))
        .collect();
    let last = deltas.pop_if(|_| reply.wire.contains(&Wire::Packed));
    deltas.into_iter().for_each(|delta| send(delta, None));
    match reply.failure {
        None => {
            send(last.unwrap_or_default(), Some(finish_reason(reply)));
            if blank.usage.is_some() {
                events.data(&Completion { usage: Some(Some(usage(reply.usage))), ..blank });
            }
            events.done();
        }
        Some(Failure::StreamError) => events.data(&errors::error(errors::server_error())),
        Some(_) => {}
    }
    events.finish()
}

/// The fragments of calls that each chunk carries.
fn call_chunks(reply: &Reply) -> Vec<Vec<ToolCall<'_>>> {
    if reply.wire.contains(&Wire::Joined) && !reply.calls.is_empty() {
        let whole = reply.calls.iter().enumerate().map(|(index, call)| ToolCall {
            index: Some(index),
            ..tool_call(call, fault::arguments(reply, index))
        });
        return vec![whole.collect()];
    }
    let mut fragments = Vec::new();
    for (index, call) in reply.calls.iter().enumerate() {
        let arguments = fault::arguments(reply, index);
        let rest = sse::deltas(&arguments, &reply.wire).map(|text| ToolCall {
            function: Function { name: None, arguments: text.to_owned().into() },
            ..ToolCall::default()
        });
        let of_call = [tool_call(call, "".into())].into_iter().chain(rest);
        fragments.extend(of_call.map(|call| ToolCall { index: Some(index), ..call }).enumerate());
    }
    if reply.wire.contains(&Wire::Interleaved) {
        fragments.sort_by_key(|(place_in_call, _)| *place_in_call);
    }
    fragments.into_iter().map(|(_, fragment)| vec![fragment]).collect()
}

fn opening(content: Option<&str>) -> Message<'_> {
    Message { role: Some("assistant"), content: Some(content), refusal: Some(()), tool_calls: &[] }
}

/// Null only beside calls: the service refuses a history with neither.
fn content(reply: &Reply) -> Option<&str> {
    reply.text.as_deref().or(reply.calls.is_empty().then_some(""))
}

fn tool_call<'a>(call: &'a chat::Call, arguments: Cow<'a, str>) -> ToolCall<'a> {
    let function = Function { name: Some(&call.name), arguments };
    ToolCall { index: None, id: Some(&call.id), r#type: Some("function"), function }
}

fn finish_reason(reply: &Reply) -> &'static str {
    match reply.ending {
        Ending::Complete | Ending::SilentCut if reply.calls.is_empty() => "stop",
        Ending::Complete | Ending::SilentCut => "tool_calls",
        Ending::TokenLimit => "length",
        Ending::Refusal => "content_filter",
        Ending::Unknown => fault::UNKNOWN_STOP,
    }
}

fn usage(usage: chat::Usage) -> Usage {
    Usage {
        prompt_tokens: usage.input,
        completion_tokens: usage.output,
        total_tokens: usage.input + usage.output,
        prompt_tokens_details: PromptDetails { cached_tokens: usage.cached },
    }
}
