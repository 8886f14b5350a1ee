//! The OpenAI Chat Completions API.

mod completion;
mod decode;
mod embeddings;
mod encode;
pub(super) mod errors;
pub(super) mod media;
pub(super) mod models;
mod moderations;
mod read;
mod request;
pub(super) mod rules;
#[cfg(test)]
mod tests;
#[cfg(test)]
pub(super) mod twins;

pub use encode::CREATED;
use http::request::{Builder, Parts};
use http::{Method, Request};
use serde_json::{Value, json};

use crate::api::Api;
use crate::read::Draft;
use crate::store::Store;
use crate::wire::{Incoming, Operation, Outgoing};
use crate::{Answer, ApiError, Decoded, Refusal, Rule, Service, Switches};
use tableread_base::chat::{Quirks, Reply};

const AZURE_KEY_HEADER: &str = "api-key";

pub struct ChatCompletions;

pub(super) fn has_key(incoming: &Incoming) -> bool {
    incoming.has_bearer_token() || incoming.header(AZURE_KEY_HEADER).is_some()
}

impl Api for ChatCompletions {
    fn route(&self, method: &Method, path: &str) -> Option<Operation> {
        match (method, path) {
            (&Method::POST, "/chat/completions") => Some(Operation::Chat),
            (&Method::POST, "/embeddings") => Some(Operation::Embeddings),
            (&Method::POST, "/moderations") => Some(Operation::Moderations),
            _ => None,
        }
    }

    fn answer(&self, incoming: &Incoming, service: &Service) -> Result<Answer, Refusal> {
        match incoming.operation {
            Operation::Embeddings => embeddings::answer(incoming, service),
            _ => moderations::answer(incoming, service),
        }
    }

    fn rules(&self) -> &'static [&'static Rule] {
        rules::RULES
    }

    fn check_headers(&self, incoming: &Incoming, switches: &Switches) -> Result<(), Refusal> {
        rules::check_headers(incoming, switches)
    }

    fn decode(
        &self,
        incoming: &Incoming,
        switches: &Switches,
        _: &Store,
    ) -> Result<Decoded, Refusal> {
        decode::decode(incoming, switches)
    }

    fn encode(&self, decoded: &Decoded, reply: &Reply, _: &Store) -> Outgoing {
        encode::encode(decoded, reply)
    }

    fn delivers_thinking(&self) -> bool {
        false
    }

    fn quirks(&self) -> Quirks {
        Quirks {
            mixed_chunks: true,
            empty_chunks: true,
            keep_alive: true,
            terse_events: true,
            calls_under_stop: true,
            reused_ids: true,
            no_ids: true,
        }
    }

    fn error(&self, error: ApiError) -> Value {
        errors::error(error)
    }

    fn token_count(&self, tokens: usize) -> Value {
        json!({"input_tokens": tokens})
    }

    fn model(&self, name: &str, _: usize) -> Value {
        models::model(name)
    }

    fn model_list(&self, model: Value) -> Value {
        models::model_list(model)
    }

    fn chat_request(&self, _: &str) -> Builder {
        Request::post("/v1/chat/completions")
    }

    fn key_headers(&self) -> &'static [&'static str] {
        &[AZURE_KEY_HEADER]
    }

    fn key_header(&self, head: &Parts) -> Option<&'static str> {
        head.headers.contains_key(AZURE_KEY_HEADER).then_some(AZURE_KEY_HEADER)
    }

    fn read(&self, draft: &mut Draft, piece: &Value) {
        read::add(draft, piece);
    }

    fn overflow_phrases(&self) -> &'static [&'static str] {
        // The last is llama.cpp's.
        &["context_length_exceeded", "maximum context length", "exceed_context_size"]
    }
}
