//! Reads what a real service answered, streamed or not.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::time::Duration;

use bytes::Bytes;
use http::header::CONTENT_TYPE;
use http::{HeaderMap, HeaderValue, StatusCode};
use serde_json::{Value, json};

use crate::registry::apis;
use crate::wire::{Body, Dialect, End, Outgoing};
use tableread_base::chat::{Call, Ending, Failure, Reply};
use tableread_base::text::excerpt;

/// A service's response, as far as it came.
#[derive(Debug, Clone, Default)]
pub struct Response {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Bytes,
    /// The connection ended before the body did.
    pub broke_off: bool,
}

/// A response that is neither a reply nor a known failure.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("the service answered {status}: {excerpt}")]
pub struct Unreadable {
    pub status: StatusCode,
    /// The start of the body, safe to print.
    pub excerpt: String,
}

impl Response {
    pub fn is_stream(&self) -> bool {
        self.header("content-type").is_some_and(|kind| kind.starts_with("text/event-stream"))
    }

    /// The reply's `key` is the service's id for it.
    pub fn read(&self, dialect: Dialect) -> Result<Reply, Unreadable> {
        let body = String::from_utf8_lossy(&self.body);
        let unreadable = || Unreadable { status: self.status, excerpt: excerpt(&body, 400) };
        // Interactions has no other way to refuse.
        if self.status == StatusCode::BAD_REQUEST && body.contains(r#""content_blocked""#) {
            return Ok(Reply { ending: Ending::Refusal, ..Reply::default() });
        }
        if !self.status.is_success() {
            return Ok(Reply {
                failure: Some(self.failure(&body).ok_or_else(unreadable)?),
                ..Reply::default()
            });
        }
        let pieces = match serde_json::from_str(&body) {
            _ if self.is_stream() => events(&body),
            // A stream may also come as one array.
            Ok(Value::Array(chunks)) => chunks,
            Ok(whole) => vec![whole],
            Err(_) => Vec::new(),
        };
        let mut draft = Draft::default();
        for piece in &pieces {
            draft.has_error |= !piece["error"].is_null() || piece["type"] == "error";
            dialect.api().read(&mut draft, piece);
        }
        let failure = match draft.ending {
            _ if draft.has_error => Some(Failure::StreamError),
            Some(_) => None,
            None if self.broke_off => Some(Failure::StreamReset),
            None if self.is_stream() => Some(Failure::StreamClosed),
            None => return Err(unreadable()),
        };
        Ok(draft.into_reply(failure))
    }

    fn failure(&self, body: &str) -> Option<Failure> {
        match self.status.as_u16() {
            // No wait mends that, so it is a matter of set-up like a bad key.
            429 if body.contains("insufficient_quota") => None,
            429 => Some(Failure::RateLimit { retry_after: self.retry_after().unwrap_or_default() }),
            503 | 529 => Some(Failure::Overloaded),
            500.. => Some(Failure::ServerError),
            400 if tells_of_overflow(body) => Some(Failure::ContextOverflow),
            _ => None,
        }
    }

    fn retry_after(&self) -> Option<Duration> {
        let number = |name| self.header(name)?.parse::<f64>().ok();
        let seconds =
            number("retry-after-ms").map(|ms| ms / 1000.0).or_else(|| number("retry-after"))?;
        Duration::try_from_secs_f64(seconds).ok()
    }

    fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }
}

impl From<&Outgoing> for Response {
    fn from(outgoing: &Outgoing) -> Self {
        let mut headers: HeaderMap = outgoing.headers.iter().cloned().collect();
        if matches!(outgoing.body, Body::Events(_)) {
            headers.insert(CONTENT_TYPE, HeaderValue::from_static("text/event-stream"));
        }
        let status = StatusCode::from_u16(outgoing.status).unwrap_or_default();
        Self {
            status,
            headers,
            body: outgoing.body.bytes().clone(),
            broke_off: outgoing.end != End::Complete,
        }
    }
}

impl From<Response> for Outgoing {
    /// Other headers would tell the agent of the key's account.
    fn from(response: Response) -> Self {
        let waits =
            response.headers.iter().filter(|(name, _)| name.as_str().starts_with("retry-after"));
        let body = if response.is_stream() { Body::Events } else { Body::Json };
        Self {
            headers: waits.map(|(name, value)| (name.clone(), value.clone())).collect(),
            end: if response.broke_off { End::Reset } else { End::Complete },
            ..Self::new(response.status.as_u16(), body(response.body))
        }
    }
}

/// In any dialect's words, since a gateway passes on those of the service behind it.
fn tells_of_overflow(body: &str) -> bool {
    apis().flat_map(|api| api.overflow_phrases()).any(|phrase| body.contains(phrase))
}

/// The JSON payloads of server-sent events, and Gemini's error, which stands bare among them.
fn events(stream: &str) -> Vec<Value> {
    let stream = stream.replace("\r\n", "\n");
    let payload = |event: &str| {
        let data = Vec::from_iter(event.lines().filter_map(|line| line.strip_prefix("data:")));
        if data.is_empty() { event.to_owned() } else { data.join("\n") }
    };
    stream.split("\n\n").filter_map(|event| serde_json::from_str(&payload(event)).ok()).collect()
}

/// A reply while its pieces come in.
#[derive(Default)]
pub struct Draft {
    pub id: String,
    pub thinking: String,
    pub text: String,
    /// By the service's index, since the pieces of parallel calls may interleave.
    pub calls: BTreeMap<u64, DraftCall>,
    pub ending: Option<Ending>,
    pub has_error: bool,
}

#[derive(Default)]
pub struct DraftCall {
    pub id: String,
    pub name: String,
    pub arguments: String,
    /// The free text of a custom tool, in place of arguments.
    pub input: Option<String>,
}

impl Draft {
    pub fn name(&mut self, id: &Value) {
        if self.id.is_empty() {
            self.id = text(id).to_owned();
        }
    }

    pub fn push_call(&mut self, id: &Value, name: &Value, arguments: String) {
        let call = DraftCall {
            id: text(id).to_owned(),
            name: text(name).to_owned(),
            arguments,
            input: None,
        };
        self.calls.insert(self.calls.len() as u64, call);
    }

    fn into_reply(self, failure: Option<Failure>) -> Reply {
        let calls = self.calls.into_values().map(|DraftCall { id, name, arguments, input }| {
            if let Some(input) = input {
                return Call { id, name, args: crate::custom::arguments(input) };
            }
            let args = match serde_json::from_str(&arguments) {
                Ok(Value::Object(fields)) => Value::Object(fields),
                _ if arguments.is_empty() => json!({}),
                _ => Value::String(arguments),
            };
            Call { id, name, args }
        });
        Reply {
            key: self.id,
            thinking: Some(self.thinking).filter(|text| !text.is_empty()),
            text: Some(self.text).filter(|text| !text.is_empty()),
            calls: calls.collect(),
            ending: self.ending.unwrap_or_default(),
            failure,
            ..Reply::default()
        }
    }
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
