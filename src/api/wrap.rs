//! The wrapper for a tool that lives in the agent.

use std::fmt::Display;

use bytes::Bytes;
use http::header::{AUTHORIZATION, HOST};
use http::{Request, Uri};
use http_body_util::{BodyExt, Full};
use hyper_util::rt::TokioIo;
use serde::Serialize;
use serde_json::{Value, json};
use tokio::net::TcpStream;

/// Set only under a test.
pub(crate) const URL_VARIABLE: &str = "TABLEREAD_URL";
const KEY_VARIABLE: &str = "TABLEREAD_KEY";

/// Why a wrapped tool gave no result of its own.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ToolError {
    /// The script has the tool fail with these words.
    #[error("{0}")]
    Scripted(String),
    /// The kit could not be told of the call.
    #[error("cannot report a call to tableread at {url}: {cause}")]
    Unreported {
        /// The kit's address.
        url: String,
        /// What went wrong.
        cause: String,
    },
}

impl From<ToolError> for String {
    fn from(error: ToolError) -> Self {
        error.to_string()
    }
}

/// Runs a tool's `body`, and lets a test see that or play the tool in its place.
///
/// `tool` is the name that the model is offered. Outside a test, where `TABLEREAD_URL` is not set,
/// it only awaits the body. Under one it needs a Tokio runtime.
pub async fn wrap<E: Display + From<ToolError>>(
    tool: &str,
    args: &impl Serialize,
    body: impl AsyncFnOnce() -> Result<String, E>,
) -> Result<String, E> {
    let url = std::env::var(URL_VARIABLE).ok().filter(|url| !url.is_empty());
    wrap_at(url.as_deref(), tool, args, body).await
}

/// Like [`wrap`], for an agent in the test's own process: `url` is that of its [`Model`](crate::Model).
/// With `None` it only awaits the body.
pub async fn wrap_at<E: Display + From<ToolError>>(
    url: Option<&str>,
    tool: &str,
    args: &impl Serialize,
    body: impl AsyncFnOnce() -> Result<String, E>,
) -> Result<String, E> {
    let Some(url) = url else { return body().await };
    let unreported = |cause: String| ToolError::Unreported { url: url.to_owned(), cause };
    let args = serde_json::to_value(args).map_err(|error| unreported(error.to_string()))?;
    let mut answer = post(url, json!({"tool": tool, "args": args})).await.map_err(unreported)?;
    if let Some(error) = answer["error"].as_str() {
        return Err(ToolError::Scripted(error.to_owned()).into());
    }
    let Some(run) = answer["run"].as_u64() else {
        return Ok(match answer["result"].take() {
            Value::String(text) => text,
            other => other.to_string(),
        });
    };
    let outcome = body().await;
    let report = match &outcome {
        Ok(result) => json!({"run": run, "result": result}),
        Err(error) => json!({"run": run, "error": error.to_string()}),
    };
    post(url, report).await.map_err(unreported)?;
    outcome
}

async fn post(url: &str, message: Value) -> Result<Value, String> {
    let exchange = async {
        let uri: Uri = url.parse()?;
        let host = uri.authority().ok_or("it names no host")?.as_str();
        let socket = TokioIo::new(TcpStream::connect(host).await?);
        let (mut sender, connection) = hyper::client::conn::http1::handshake(socket).await?;
        // It ends when the request is answered or dropped.
        tokio::spawn(connection);
        let request =
            Request::post(format!("{}/_tableread/tool", uri.path().trim_end_matches('/')))
                .header(HOST, host)
                .header(
                    AUTHORIZATION,
                    format!("Bearer {}", std::env::var(KEY_VARIABLE).unwrap_or_default()),
                )
                .body(Full::new(Bytes::from(message.to_string())))?;
        let response = sender.send_request(request).await?;
        let is_success = response.status().is_success();
        let body: Value =
            serde_json::from_slice(&response.into_body().collect().await?.to_bytes())?;
        if !is_success {
            return Err(body["error"]["message"].as_str().unwrap_or("it was refused").into());
        }
        Ok::<_, Box<dyn std::error::Error + Send + Sync>>(body)
    };
    exchange.await.map_err(|error| error.to_string())
}
