//! From `chat` to a response.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use serde::Serialize;

use super::decode::Context;
use super::output::{self, Output};
use super::stream;
use crate::openai_chat::{CREATED, errors};
use crate::store::Store;
use crate::wire::Outgoing;
use crate::{ApiError, Decoded, fault};
use tableread_base::chat::{self, Ending, Failure, Reply};

/// The service also echoes the request's settings. Those that clients require have their defaults here.
#[derive(Clone, Copy, Serialize)]
pub struct Response<'a> {
    pub id: &'a str,
    pub object: &'static str,
    pub created_at: u64,
    pub status: &'static str,
    pub error: Option<Error<'a>>,
    pub incomplete_details: Option<Incomplete>,
    pub model: &'a str,
    pub output: &'a [Output<'a>],
    pub previous_response_id: Option<&'a str>,
    pub store: bool,
    pub parallel_tool_calls: bool,
    pub tool_choice: &'static str,
    pub tools: [(); 0],
    pub usage: Option<Usage>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Error<'a> {
    pub code: &'a str,
    pub message: &'a str,
}

#[derive(Clone, Copy, Serialize)]
pub struct Incomplete {
    reason: &'static str,
}

#[derive(Clone, Copy, Serialize)]
pub struct Usage {
    input_tokens: usize,
    input_tokens_details: InputDetails,
    output_tokens: usize,
    output_tokens_details: OutputDetails,
    total_tokens: usize,
}

#[derive(Clone, Copy, Serialize)]
struct InputDetails {
    cached_tokens: usize,
    cache_write_tokens: usize,
}

#[derive(Clone, Copy, Serialize)]
struct OutputDetails {
    reasoning_tokens: usize,
}

pub const OVERFLOW: ApiError = ApiError {
    status: 400,
    error_type: "invalid_request_error",
    code: Some("context_length_exceeded"),
    param: Some("input"),
    message: "Your input exceeds the context window of this model. Please adjust your input and try again.",
};

pub fn encode(decoded: &Decoded, reply: &Reply, store: &Store) -> Outgoing {
    if reply.failure == Some(Failure::ContextOverflow) {
        if !decoded.stream {
            return Outgoing::json(OVERFLOW.status, &errors::error(OVERFLOW));
        }
    } else if let Some(failure) = errors::failure(reply) {
        return failure;
    }
    let blank = Context::default();
    let context = decoded.options.get().unwrap_or(&blank);
    let bodies = output::bodies(decoded, &context.spellings, reply);
    let reason = incomplete_reason(reply.ending);
    let tag = FixedState::default().hash_one((context.fingerprint, &reply.key, &bodies, reason));
    let output = output::identified(bodies, tag, reply.ending);
    if let (Some(input), None) = (&context.input, reply.failure) {
        let output = || serde_json::to_string(&output).expect("items have string keys");
        store.keep(tag, input, output);
    }
    let response = Response {
        id: &format!("resp_{tag:016x}"),
        object: "response",
        created_at: CREATED,
        status: if reason.is_some() { "incomplete" } else { "completed" },
        error: None,
        incomplete_details: reason.map(|reason| Incomplete { reason }),
        model: &decoded.request.model,
        output: &output,
        previous_response_id: context.previous_response_id.as_deref(),
        store: context.input.is_some(),
        parallel_tool_calls: true,
        tool_choice: "auto",
        tools: [],
        usage: Some(usage(reply.usage)),
    };
    if decoded.stream { stream::stream(response, reply) } else { Outgoing::json(200, &response) }
}

fn incomplete_reason(ending: Ending) -> Option<&'static str> {
    match ending {
        Ending::Complete | Ending::SilentCut => None,
        Ending::TokenLimit => Some("max_output_tokens"),
        Ending::Refusal => Some("content_filter"),
        Ending::Unknown => Some(fault::UNKNOWN_STOP),
    }
}

fn usage(chat::Usage { input, cached, output }: chat::Usage) -> Usage {
    Usage {
        input_tokens: input,
        input_tokens_details: InputDetails { cached_tokens: cached, cache_write_tokens: 0 },
        output_tokens: output,
        output_tokens_details: OutputDetails { reasoning_tokens: 0 },
        total_tokens: input + output,
    }
}
