//! Translates between each vendor's API and `chat`, refusing what the real service refuses.

mod anthropic;
mod content;
mod decoder;
mod fault;
mod gemini;
mod json;
mod name;
mod openai_chat;
mod openai_responses;
mod read;
mod rule;
mod signature;
mod sse;
mod store;
#[cfg(any(test, feature = "testing"))]
pub mod test_client;
#[cfg(test)]
mod tests;
pub mod wire;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use decoder::Decoder;
pub use read::{Response, Unreadable};
use rule::{ApiError, Switches};
pub use rule::{Refusal, Rule};
use serde_json::json;
use store::Store;

use crate::wire::{Dialect, Incoming, Operation, Outgoing};
use tableread_base::chat::cost::{Measure, tokens};
use tableread_base::chat::{self, Reply};

/// The one entry of each model list. Requests may name any model.
const LISTED_MODEL: &str = "tableread";
/// For a request that turns thinking on when the script gives none.
const DEFAULT_THINKING: &str = "Working out the next step.";

/// A request that the service would accept, and how it wants its reply.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Decoded {
    /// Neighbouring messages of one speaker are merged, so a conversation reads the same in every dialect.
    pub request: chat::Request,
    pub dialect: Dialect,
    over_http: bool,
    stream: bool,
    /// Whether a stream reports usage.
    stream_usage: bool,
    wants_thinking: bool,
    /// Whether a Gemini stream is one JSON array and not events.
    json_array: bool,
    responses: openai_responses::Context,
    /// The whole history of a Messages request that has a `thread`.
    thread: Option<Arc<str>>,
}

impl Decoded {
    /// Whether a later request may name the reply by its id.
    pub fn may_be_continued(&self) -> bool {
        self.dialect == Dialect::OpenaiResponses || self.thread.is_some()
    }

    fn thinking<'a>(&self, reply: &'a Reply) -> Option<&'a str> {
        // An empty reply stays empty.
        let has_content = reply.text.as_ref().is_some_and(|text| !text.is_empty()) || !reply.calls.is_empty();
        reply.thinking.as_deref().or((self.wants_thinking && has_content).then_some(DEFAULT_THINKING))
    }
}

#[derive(Debug)]
pub enum Received {
    /// For the script to answer.
    Chat(Decoded),
    /// A token count, a model list or a probe.
    Answered(Outgoing),
    Refused(Refusal, Outgoing),
}

/// Every vendor's service at once.
#[derive(Debug, Default)]
pub struct Service {
    switches: Switches,
    responses: Store,
    threads: Store,
}

impl Service {
    /// `switches` turns rules on or off by id.
    pub fn new(switches: &BTreeMap<String, bool>) -> Self {
        Self { switches: Switches(switches.clone()), ..Self::default() }
    }

    pub fn receive(&self, incoming: &Incoming) -> Received {
        self.admit(incoming).unwrap_or_else(|refusal| {
            let outgoing = error(incoming.dialect, refusal.error());
            Received::Refused(refusal, outgoing)
        })
    }

    pub fn reply(&self, decoded: &Decoded, reply: &Reply) -> Outgoing {
        fault::deliver(decoded, reply, |reply| match decoded.dialect {
            Dialect::Anthropic => anthropic::encode(decoded, reply, &self.threads),
            Dialect::OpenaiChat => openai_chat::encode(decoded, reply),
            Dialect::OpenaiResponses => openai_responses::encode(decoded, reply, &self.responses),
            Dialect::Gemini => gemini::encode(decoded, reply),
        })
    }

    fn admit(&self, incoming: &Incoming) -> Result<Received, Refusal> {
        if incoming.http.is_some() && incoming.operation != Operation::Probe {
            match incoming.dialect {
                Dialect::Anthropic => anthropic::check_headers(incoming, &self.switches),
                Dialect::OpenaiChat => openai_chat::check_headers(incoming, &self.switches),
                Dialect::OpenaiResponses => openai_responses::check_headers(incoming, &self.switches),
                Dialect::Gemini => gemini::check_headers(incoming, &self.switches),
            }?;
        }
        let answer = match incoming.operation {
            Operation::Chat => return self.decode(incoming).map(Received::Chat),
            Operation::CountTokens => {
                let count = tokens(Measure::of(&self.decode(incoming)?.request).cost.total());
                match incoming.dialect {
                    Dialect::Anthropic | Dialect::OpenaiChat => json!({"input_tokens": count}),
                    Dialect::OpenaiResponses => json!({"object": "response.input_tokens", "input_tokens": count}),
                    Dialect::Gemini => json!({"totalTokens": count}),
                }
            }
            Operation::ListModels => match incoming.dialect {
                Dialect::Anthropic => anthropic::model_list(LISTED_MODEL),
                Dialect::OpenaiChat | Dialect::OpenaiResponses => openai_chat::model_list(LISTED_MODEL),
                Dialect::Gemini => gemini::model_list(LISTED_MODEL),
            },
            Operation::DescribeModel => {
                let path = incoming.http.as_ref().and_then(|head| head.uri.path().split_once("/models/"));
                let name = path.map_or(LISTED_MODEL, |(_, name)| name);
                match incoming.dialect {
                    Dialect::Anthropic => anthropic::model(name),
                    Dialect::OpenaiChat | Dialect::OpenaiResponses => openai_chat::model(name),
                    Dialect::Gemini => gemini::model(name),
                }
            }
            Operation::Probe => json!({}),
        };
        Ok(Received::Answered(Outgoing::json(200, &answer)))
    }

    fn decode(&self, incoming: &Incoming) -> Result<Decoded, Refusal> {
        let decoded = match incoming.dialect {
            Dialect::Anthropic => anthropic::decode(incoming, &self.switches, &self.threads),
            Dialect::OpenaiChat => openai_chat::decode(incoming, &self.switches),
            Dialect::OpenaiResponses => openai_responses::decode(incoming, &self.switches, &self.responses),
            Dialect::Gemini => gemini::decode(incoming, &self.switches),
        }?;
        let over_http = incoming.http.is_some();
        Ok(Decoded { dialect: incoming.dialect, over_http, stream: decoded.stream && over_http, ..decoded })
    }
}

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    [anthropic::RULES, openai_chat::RULES, openai_responses::RULES, gemini::RULES].into_iter().flatten().copied()
}

/// For a valid request that the script cannot answer. It is a 400, so that no client tries again.
pub fn script_error(dialect: Dialect, message: &str) -> Outgoing {
    error(dialect, ApiError::new(400, "invalid_request_error", message))
}

/// It is plain JSON even when a stream was asked for.
fn error(dialect: Dialect, error: ApiError) -> Outgoing {
    let body = match dialect {
        Dialect::Anthropic => anthropic::error(error),
        Dialect::OpenaiChat | Dialect::OpenaiResponses => openai_chat::error(error),
        Dialect::Gemini => gemini::error(error),
    };
    Outgoing::json(error.status, &body)
}
