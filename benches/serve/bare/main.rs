//! The least that a mock can do: parse the body and return fixed JSON.

use axum::Router;
use axum::body::Bytes;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use axum::routing::post;
use axum::serve::ListenerExt;

const REPLY: &str = r#"{"id":"1","object":"chat.completion","created":0,"model":"gpt-4o","choices":[{"index":0,"message":{"role":"assistant","content":"Sunny in Oslo, with a light wind from the west."},"finish_reason":"stop"}]}"#;

async fn complete(body: Bytes) -> impl IntoResponse {
    let parsed = std::hint::black_box(serde_json::from_slice::<serde_json::Value>(&body));
    let status = if parsed.is_ok() { StatusCode::OK } else { StatusCode::BAD_REQUEST };
    (status, [("content-type", "application/json")], REPLY)
}

#[tokio::main]
async fn main() -> std::io::Result<()> {
    let port = std::env::args().nth(1).expect("usage: bare PORT");
    let listener = tokio::net::TcpListener::bind(format!("127.0.0.1:{port}")).await?;
    let listener = listener.tap_io(|socket| drop(socket.set_nodelay(true)));
    axum::serve(listener, Router::new().route("/v1/chat/completions", post(complete))).await
}
