//! Gets each HTTP request to an rmcp service that takes it: with a session, without, or as a batch.

use std::convert::Infallible;
use std::sync::Arc;

use bytes::Bytes;
use http::request::Parts;
use http::{Method, Request, StatusCode};
use http_body_util::combinators::BoxBody;
use http_body_util::{BodyExt, BodyStream, Full, Limited, StreamBody};
use hyper::body::Incoming;
use rmcp::ServerHandler;
use rmcp::transport::async_rw::DEFAULT_MAX_LINE_LENGTH;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use super::batch;

pub const SESSION_HEADER: &str = "mcp-session-id";
const VERSION_HEADER: &str = "mcp-protocol-version";
const LAST_WITH_BATCHES: &str = "2025-03-26";

type Response = http::Response<BoxBody<Bytes, Infallible>>;

#[derive(Clone)]
pub struct Router<Handler> {
    with_sessions: StreamableHttpService<Handler, LocalSessionManager>,
    without: StreamableHttpService<Handler, LocalSessionManager>,
}

impl<Handler: ServerHandler + Clone> Router<Handler> {
    /// `end` closes every session and stream.
    pub fn new(handler: Handler, end: &CancellationToken) -> Self {
        let service = |has_sessions| {
            let origins = crate::socket::LOCAL_HOSTS
                .map(|host| [format!("http://{host}:*"), format!("https://{host}:*")]);
            let config = StreamableHttpServerConfig::default()
                .with_max_request_body_bytes(DEFAULT_MAX_LINE_LENGTH)
                .with_allowed_origins(origins.concat())
                .with_legacy_session_mode(has_sessions)
                .with_cancellation_token(end.clone());
            let handler = handler.clone();
            StreamableHttpService::new(move || Ok(handler.clone()), Arc::default(), config)
        };
        Self { with_sessions: service(true), without: service(false) }
    }

    pub async fn answer(&self, request: Request<Incoming>) -> Response {
        let (head, body) = request.into_parts();
        let Ok(body) = Limited::new(body, DEFAULT_MAX_LINE_LENGTH).collect().await else {
            let mut response = Response::default();
            *response.status_mut() = StatusCode::PAYLOAD_TOO_LARGE;
            return response;
        };
        let body = body.to_bytes();
        let version = head.headers.get(VERSION_HEADER);
        let may_batch = version.is_none_or(|version| version <= LAST_WITH_BATCHES);
        match batch::split(&body).filter(|_| may_batch && head.method == Method::POST) {
            Some(messages) => self.answer_batch(&head, messages).await,
            None => self.answer_one(head, body).await,
        }
    }

    async fn answer_one(&self, head: Parts, body: Bytes) -> Response {
        let opens_session = || {
            serde_json::from_slice::<Value>(&body).is_ok_and(|json| json["method"] == "initialize")
        };
        let has_session = head.method != Method::POST
            || head.headers.contains_key(SESSION_HEADER)
            || opens_session();
        let service = if has_session { &self.with_sessions } else { &self.without };
        service.handle(Request::from_parts(head, Full::new(body))).await
    }

    /// The answers share one event stream. rmcp writes each event as one frame, so they do not mix.
    async fn answer_batch(&self, head: &Parts, messages: Vec<String>) -> Response {
        let mut joined = Response::default();
        *joined.status_mut() = StatusCode::ACCEPTED;
        let mut streams = Vec::new();
        for message in messages {
            let response = self.answer_one(head.clone(), message.into()).await;
            match response.status() {
                StatusCode::ACCEPTED => {}
                StatusCode::OK => {
                    *joined.status_mut() = StatusCode::OK;
                    joined.headers_mut().extend(response.headers().clone());
                    streams.push(BodyStream::new(response.into_body()));
                }
                _ => return response,
            }
        }
        if !streams.is_empty() {
            *joined.body_mut() = StreamBody::new(futures::stream::select_all(streams)).boxed();
        }
        joined
    }
}
