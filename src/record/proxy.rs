//! Passes requests and replies through on loopback, and reports each pair.

use std::io;
use std::net::Ipv4Addr;
use std::sync::Arc;

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use futures::channel::mpsc::unbounded;
use http::StatusCode;
use http::header::{HOST, ORIGIN};
use http::request::Parts;
use serde_json::json;
use tokio::net::TcpListener;
use tokio::sync::{mpsc, oneshot};

use crate::upstream::client::{MAX_BODY_BYTES, Upstream, collect, end_to_end};

pub struct Passed {
    pub head: Parts,
    pub body: Bytes,
    pub response: Result<tableread_dialect::Response, String>,
}

/// Dropping it closes the port.
pub struct Proxy {
    pub url: String,
    _stop: oneshot::Sender<()>,
}

/// Each request is announced as it arrives, so that the order of a conversation holds however its replies end.
type Arrivals = mpsc::UnboundedSender<oneshot::Receiver<Passed>>;

impl Proxy {
    pub async fn start(port: u16, upstream: Upstream, arrivals: Arrivals) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
        let (url, upstream) = (format!("http://{}", listener.local_addr()?), Arc::new(upstream));
        let routes = Router::new()
            .fallback(move |request| pass(request, upstream.clone(), arrivals.clone()));
        let (stop, stopped) = oneshot::channel();
        tokio::spawn(
            axum::serve(listener, routes)
                .with_graceful_shutdown(async { drop(stopped.await) })
                .into_future(),
        );
        Ok(Self { url, _stop: stop })
    }
}

async fn pass(request: Request, upstream: Arc<Upstream>, arrivals: Arrivals) -> Response {
    let (head, body) = request.into_parts();
    if upstream.key().is_some() && may_be_a_page(&head) {
        return error(
            StatusCode::FORBIDDEN,
            "A proxy that holds a key takes no Origin header, and only a loopback Host.",
        );
    }
    let Ok(body) = to_bytes(body, MAX_BODY_BYTES).await else {
        return error(
            StatusCode::PAYLOAD_TOO_LARGE,
            "The request body is too large, or it broke off.",
        );
    };
    let (report, passed) = oneshot::channel();
    // Sends fail only once their listener is gone: the recording has ended, or the client has hung up.
    let _ = arrivals.send(passed);
    let response = match upstream.send(&head, body.clone()).await {
        Ok(response) => response,
        Err(cause) => {
            let _ = report.send(Passed { head, body, response: Err(cause.clone()) });
            return error(StatusCode::BAD_GATEWAY, &cause);
        }
    };
    let (status, headers) = (response.status(), end_to_end(response.headers()));
    let (to_client, chunks) = unbounded();
    // A client may hang up at the last event, and the reply must be recorded all the same.
    tokio::spawn(async move {
        let response = collect(response, |chunk| drop(to_client.unbounded_send(Ok(chunk)))).await;
        if response.broke_off {
            let _ = to_client.unbounded_send(Err(io::Error::from(io::ErrorKind::ConnectionReset)));
        }
        let _ = report.send(Passed { head, body, response: Ok(response) });
    });
    (status, headers, Body::from_stream(chunks)).into_response()
}

/// Any web page can reach loopback, and must not spend the key.
fn may_be_a_page(head: &Parts) -> bool {
    let host = head.headers.get(HOST).and_then(|host| host.to_str().ok()?.split(':').next());
    head.headers.contains_key(ORIGIN) || !matches!(host, Some("127.0.0.1" | "localhost"))
}

fn error(status: StatusCode, message: &str) -> Response {
    let body = json!({"type": "error", "error": {"type": "api_error", "message": message}});
    (status, [("content-type", "application/json")], body.to_string()).into_response()
}
