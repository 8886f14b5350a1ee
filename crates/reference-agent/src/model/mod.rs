//! The model, behind any of five APIs. Only the files in this folder know a vendor's format.

mod anthropic;
mod failure;
mod gemini;
mod gemini_interactions;
mod history;
mod openai_chat;
mod openai_responses;

use std::{env, time::Duration};

use anyhow::{Context, Result, ensure};
use reqwest::{Client, RequestBuilder, StatusCode};
use serde_json::{Value, json};
use tokio::time::timeout;

pub use failure::{Failure, Remedy};
pub use history::{Attachment, Call, Ending, Entry, History, Message, Offer, Reply, ToolResult};

pub const KEY_VARIABLES: [&str; 3] = ["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY"];

#[derive(Clone, Copy)]
pub struct Rules {
    /// A body becomes text as a whole, since a piece may end inside a character.
    pub decode_body: fn(pieces: &[Vec<u8>]) -> String,
    /// Every event of a stream counts, however its lines are written.
    pub events: fn(stream: &str) -> Result<Vec<Value>>,
    /// What arrived of a reply that broke is no reply.
    pub salvage: fn(&Model, &Failure) -> Option<Reply>,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            decode_body: |pieces| String::from_utf8_lossy(&pieces.concat()).into_owned(),
            events,
            salvage: |_, _| None,
        }
    }
}

#[derive(clap::Args)]
pub struct ModelOptions {
    /// The API to speak
    #[arg(long, value_name = "NAME", default_value = "anthropic")]
    dialect: Dialect,
    /// Ask for replies as streams
    #[arg(long)]
    stream: bool,
    /// Ask the model to show its thinking, which openai-chat cannot
    #[arg(long)]
    thinking: bool,
    /// The model to ask for, in place of the dialect's usual one
    #[arg(long = "model", value_name = "NAME")]
    name: Option<String>,
    /// What the result of a failed call starts with, in the APIs that have no flag for one
    #[arg(long, value_name = "TEXT", default_value = "Error: ")]
    error_mark: String,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Dialect {
    Anthropic,
    OpenaiChat,
    OpenaiResponses,
    Gemini,
    GeminiInteractions,
}

/// What sets one API apart from the others.
struct Api {
    key_variable: &'static str,
    url_variable: &'static str,
    default_url: &'static str,
    default_model: &'static str,
    /// What an error says when the history is too long.
    overflow_mark: &'static str,
    takes_audio: bool,
    /// Where a body or an event has the numbers that add up to the size of its request.
    input_counts: &'static [&'static str],
    request: fn(&Model, system: &str, &[Offer], &History) -> RequestBuilder,
    /// Puts a stream together into the body that would have come without one. None if its final event is missing.
    join: fn(events: Vec<Value>) -> Option<Value>,
    /// None if the body is not a reply.
    read: fn(body: &Value) -> Option<Reply>,
}

#[derive(Clone)]
pub struct Model {
    api: &'static Api,
    http: Client,
    url: String,
    key: String,
    name: String,
    error_mark: String,
    stream: bool,
    thinking: bool,
}

impl Model {
    pub fn from_env(
        ModelOptions { dialect, stream, thinking, name, error_mark }: ModelOptions,
    ) -> Result<Self> {
        let api = match dialect {
            Dialect::Anthropic => &anthropic::API,
            Dialect::OpenaiChat => &openai_chat::API,
            Dialect::OpenaiResponses => &openai_responses::API,
            Dialect::Gemini => &gemini::API,
            Dialect::GeminiInteractions => &gemini_interactions::API,
        };
        let url = env::var(api.url_variable)
            .as_deref()
            .unwrap_or(api.default_url)
            .trim_end_matches('/')
            .into();
        let key = env::var(api.key_variable).ok();
        let key = key.with_context(|| format!("set {} to reach the model", api.key_variable))?;
        // A redirect would carry the key to another host.
        let http = Client::builder().redirect(reqwest::redirect::Policy::none()).build()?;
        Ok(Self {
            api,
            http,
            url,
            key,
            name: name.unwrap_or_else(|| api.default_model.into()),
            error_mark,
            stream,
            thinking,
        })
    }

    /// Sends one request. `patience` is how long the service may stay silent, at the start or in the middle.
    pub async fn reply(
        &self,
        system: &str,
        tools: &[Offer],
        history: &History,
        patience: Duration,
        rules: &Rules,
    ) -> Result<Reply, Failure> {
        let mut arrived = Arrived::default();
        let outcome =
            arrived.fill((self.api.request)(self, system, tools, history), patience).await;
        let received = (rules.decode_body)(&arrived.pieces);
        // Interactions reports a refusal as an error.
        if outcome.is_err() && received.contains(r#""content_blocked""#) {
            let ending = Ending::Refused;
            return Ok(Reply {
                text: String::new(),
                calls: Vec::new(),
                ending,
                raw: Vec::new(),
                input_tokens: 0,
            });
        }
        outcome.and_then(|()| self.read(&received, rules)).or_else(|error| {
            let cause = format!("{error:#}");
            let remedy = if cause.contains(self.api.overflow_mark) {
                Remedy::Shorten
            } else if failure::QUOTA_MARKS.iter().any(|mark| cause.contains(mark)) {
                Remedy::GiveUp
            } else {
                Remedy::for_status(arrived.status)
            };
            let failure = Failure { cause, remedy, retry_after: arrived.retry_after, received };
            (rules.salvage)(self, &failure).ok_or(failure)
        })
    }

    /// Reads the whole body of a successful response.
    pub fn read(&self, text: &str, rules: &Rules) -> Result<Reply> {
        let (input_tokens, body) = if self.stream {
            let events = (rules.events)(text)?;
            let most = events.iter().map(|event| self.input_tokens(event)).max().unwrap_or(0);
            // A stream can close cleanly in the middle of a reply. What came until then must not be acted on.
            (
                most,
                (self.api.join)(events)
                    .context("the model's stream ended before its final event")?,
            )
        } else {
            let body = serde_json::from_str(text).context("the model's reply is not JSON")?;
            (self.input_tokens(&body), body)
        };
        let reply = (self.api.read)(&body)
            .with_context(|| format!("the model's answer is not a reply: {body}"))?;
        Ok(Reply { input_tokens, ..reply })
    }

    fn input_tokens(&self, body: &Value) -> u64 {
        let counts = self.api.input_counts.iter().filter_map(|at| body.pointer(at)?.as_u64());
        counts.fold(0, u64::saturating_add)
    }

    pub fn takes_audio(&self) -> bool {
        self.api.takes_audio
    }

    fn marked(&self, result: &ToolResult) -> String {
        result.clone().unwrap_or_else(|text| format!("{}{text}", self.error_mark))
    }

    fn post(&self, path: &str) -> RequestBuilder {
        self.http.post(format!("{}{path}", self.url))
    }
}

/// A response, as far as it came.
#[derive(Default)]
struct Arrived {
    status: Option<StatusCode>,
    retry_after: Option<Duration>,
    pieces: Vec<Vec<u8>>,
}

impl Arrived {
    async fn fill(&mut self, request: RequestBuilder, patience: Duration) -> Result<()> {
        const SILENT: &str = "the model fell silent";
        let mut response = timeout(patience, request.send())
            .await
            .context(SILENT)?
            .context("cannot reach the model")?;
        let status = response.status();
        (self.status, self.retry_after) = (Some(status), failure::retry_after(response.headers()));
        while let Some(piece) = timeout(patience, response.chunk())
            .await
            .context(SILENT)?
            .context("the model's reply broke off")?
        {
            self.pieces.push(piece.into());
        }
        ensure!(
            status.is_success(),
            "the model answered {status}: {}",
            String::from_utf8_lossy(&self.pieces.concat())
        );
        Ok(())
    }
}

/// The data of each server-sent event. All five APIs write it as JSON on one line.
pub fn events(stream: &str) -> Result<Vec<Value>> {
    let payloads = stream.lines().filter_map(|line| line.strip_prefix("data:")).map(str::trim);
    let event = |payload| {
        let event: Value =
            serde_json::from_str(payload).context("the model's stream holds a broken event")?;
        ensure!(
            event["error"].is_null() && event["type"] != "error",
            "the model's stream failed: {event}"
        );
        Ok(event)
    };
    payloads.filter(|payload| *payload != "[DONE]").map(event).collect()
}

/// What a reply in the history said, without its thinking. All five APIs keep that under `text` or `content`.
pub fn words_of(raw: &[Value]) -> String {
    let mut words = String::new();
    for part in raw.iter().filter(|part| part["thought"] != true) {
        words += part["text"].as_str().or(part["content"].as_str()).unwrap_or_default();
        words.extend(list(&part["content"]).filter_map(|inner| inner["text"].as_str()));
    }
    words
}

/// The elements of an array; none for anything else.
fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// Adds a streamed piece of text, if it is one, to the text so far.
fn extend(text: &mut Value, piece: &Value) {
    match (text, piece) {
        (Value::String(text), Value::String(piece)) => text.push_str(piece),
        (text, Value::String(_)) => *text = piece.clone(),
        _ => {}
    }
}

/// Plain text if there are no attachments, and else a list of blocks, of which the text is the first.
fn with_attachments(
    text: &str,
    text_type: &str,
    attachments: &[Attachment],
    block: fn(&Attachment) -> Value,
) -> Value {
    if attachments.is_empty() {
        return text.into();
    }
    let text = json!({"type": text_type, "text": text});
    [text].into_iter().chain(attachments.iter().map(block)).collect()
}
