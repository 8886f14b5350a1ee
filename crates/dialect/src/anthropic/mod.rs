//! The Anthropic Messages API.

mod decode;
mod encode;
mod errors;
mod media;
mod models;
mod parse;
mod read;
mod request;
mod rules;
#[cfg(test)]
mod tests;
mod thread;
mod tool_changes;
#[cfg(test)]
pub(super) mod twins;

use http::request::{Builder, Parts};
use http::{Method, Request};
use serde_json::{Value, json};

use crate::api::Api;
use crate::read::Draft;
use crate::store::Store;
use crate::wire::{Incoming, Operation, Outgoing};
use crate::{ApiError, Decoded, Refusal, Rule, Switches};
use tableread_base::chat::{Quirks, Reply};

const KEY_HEADER: &str = "x-api-key";
const VERSION_HEADER: &str = "anthropic-version";

pub struct Messages;

impl Api for Messages {
    fn route(&self, method: &Method, path: &str) -> Option<Operation> {
        match (method, path) {
            (&Method::POST, "/messages") => Some(Operation::Chat),
            (&Method::POST, "/messages/count_tokens") => Some(Operation::CountTokens),
            _ => None,
        }
    }

    fn recognises(&self, head: &Parts) -> bool {
        head.headers.contains_key(VERSION_HEADER) || head.headers.contains_key(KEY_HEADER)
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
        store: &Store,
    ) -> Result<Decoded, Refusal> {
        decode::decode(incoming, switches, store)
    }

    fn encode(&self, decoded: &Decoded, reply: &Reply, store: &Store) -> Outgoing {
        encode::encode(decoded, reply, store)
    }

    fn delivers_broken_arguments(&self, decoded: &Decoded) -> bool {
        decoded.stream
    }

    fn quirks(&self) -> Quirks {
        Quirks {
            empty_chunks: true,
            keep_alive: true,
            terse_events: true,
            calls_under_stop: true,
            ..Quirks::default()
        }
    }

    fn error(&self, error: ApiError) -> Value {
        errors::error(error)
    }

    fn token_count(&self, tokens: usize) -> Value {
        json!({"input_tokens": tokens})
    }

    fn model(&self, name: &str, window: usize) -> Value {
        models::model(name, window)
    }

    fn model_list(&self, model: Value) -> Value {
        models::model_list(model)
    }

    fn previous_id_pointer(&self) -> Option<&'static str> {
        Some("/thread/previous_message_id")
    }

    fn may_be_continued(&self, decoded: &Decoded) -> bool {
        decoded.options.get::<thread::Transcript>().is_some()
    }

    fn chat_request(&self, _: &str) -> Builder {
        Request::post("/v1/messages").header(VERSION_HEADER, "2023-06-01")
    }

    fn key_headers(&self) -> &'static [&'static str] {
        &[KEY_HEADER]
    }

    fn key_header(&self, head: &Parts) -> Option<&'static str> {
        head.headers.contains_key(VERSION_HEADER).then_some(KEY_HEADER)
    }

    fn read(&self, draft: &mut Draft, piece: &Value) {
        read::add(draft, piece);
    }

    fn overflow_phrases(&self) -> &'static [&'static str] {
        &["prompt is too long"]
    }
}
