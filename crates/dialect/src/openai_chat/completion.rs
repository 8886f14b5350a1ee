//! A chat completion, or one chunk of its stream.

use std::borrow::Cow;

use serde::Serialize;
use tableread_base::chat;

#[derive(Clone, Copy, Serialize)]
pub struct Completion<'a> {
    pub id: &'a str,
    pub object: &'static str,
    pub created: u64,
    pub model: &'a str,
    pub choices: &'a [Choice<'a>],
    /// In a stream it is absent unless asked for, and then null until the last chunk.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub usage: Option<Option<Usage>>,
}

#[derive(Default, Serialize)]
pub struct Choice<'a> {
    pub index: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<Message<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delta: Option<Message<'a>>,
    pub logprobs: (),
    pub finish_reason: Option<&'static str>,
}

/// A whole message, or the part of one that a chunk adds.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Message<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub content: Option<Option<&'a str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refusal: Option<()>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool_calls: Option<Option<&'a [ToolCall<'a>]>>,
    /// The deprecated form of `tool_calls`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub function_call: Option<&'a Invocation<'a>>,
}

#[derive(Default, Serialize)]
pub struct ToolCall<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub index: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub r#type: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub function: Option<Invocation<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub custom: Option<Invocation<'a>>,
}

/// A function's has `arguments`, and a custom tool's `input`.
#[derive(Default, Serialize)]
pub struct Invocation<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arguments: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<Cow<'a, str>>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Usage {
    prompt_tokens: usize,
    completion_tokens: usize,
    total_tokens: usize,
    prompt_tokens_details: PromptDetails,
}

#[derive(Clone, Copy, Serialize)]
struct PromptDetails {
    cached_tokens: usize,
}

impl Usage {
    pub fn new(chat::Usage { input, cached, output }: chat::Usage, choices: usize) -> Self {
        Self {
            prompt_tokens: input,
            completion_tokens: output * choices,
            total_tokens: input + output * choices,
            prompt_tokens_details: PromptDetails { cached_tokens: cached },
        }
    }
}
