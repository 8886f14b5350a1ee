//! MCP's streamable HTTP. rmcp's own would bring a second version of reqwest.

use std::{
    io,
    sync::{Arc, Mutex},
    time::Duration,
};

use anyhow::Result;
use reqwest::{
    Client, Response, StatusCode,
    header::{ACCEPT, CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue},
};
use rmcp::{
    RoleClient,
    model::{ClientJsonRpcMessage, ServerJsonRpcMessage},
    transport::Transport,
};
use serde_json::{Value, from_slice, from_value, json};
use tokio::sync::mpsc;

use super::{Rules, servers::Pair};

const SESSION: &str = "mcp-session-id";
const REVISION: &str = "mcp-protocol-version";
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);

pub struct Http {
    link: Arc<Link>,
    inbox: mpsc::UnboundedReceiver<ServerJsonRpcMessage>,
}

struct Link {
    client: Client,
    url: String,
    rules: Rules,
    inbox: mpsc::UnboundedSender<ServerJsonRpcMessage>,
    /// The headers that the server's answer to `initialize` asks for.
    session: Mutex<HeaderMap>,
    /// That request, for when the session has to be opened anew.
    hello: Mutex<Value>,
}

impl Http {
    pub fn new(url: &str, given: &[Pair], rules: Rules) -> Result<Self> {
        let mut headers = HeaderMap::new();
        headers.insert(ACCEPT, HeaderValue::from_static("application/json, text/event-stream"));
        for Pair { name, value } in given {
            headers.append(HeaderName::try_from(name)?, value.try_into()?);
        }
        // A redirect could take those headers to a stranger.
        let client = Client::builder().redirect(reqwest::redirect::Policy::none());
        let (sender, inbox) = mpsc::unbounded_channel();
        let link = Link {
            client: client.default_headers(headers).build()?,
            url: url.into(),
            rules,
            inbox: sender,
            session: Mutex::default(),
            hello: Mutex::default(),
        };
        Ok(Self { link: Arc::new(link), inbox })
    }
}

impl Link {
    async fn send(&self, message: Value) -> Result<()> {
        let deliver = |message| {
            if let Ok(message) = from_value(message) {
                _ = self.inbox.send(message);
            }
        };
        if message["method"] == "initialize" {
            self.hello.lock().unwrap().clone_from(&message);
            return self.open_session().await.map(deliver);
        }
        let mut response = self.post(&message).await?;
        // The server has not acted on the message, so it is safe to send again.
        if response.status() == StatusCode::NOT_FOUND && self.rules.renews_session {
            self.open_session().await?;
            self.post(&json!({"jsonrpc": "2.0", "method": "notifications/initialized"})).await?;
            response = self.post(&message).await?;
        }
        self.read(response, deliver).await
    }

    /// Gives the answer to `initialize`.
    async fn open_session(&self) -> Result<Value> {
        let hello = self.hello.lock().unwrap().clone();
        let response = self.client.post(&self.url).json(&hello).send().await?;
        let mut session = HeaderMap::new();
        if let Some(id) = response.headers().get(SESSION) {
            session.insert(SESSION, id.clone());
        }
        let mut answer = Value::Null;
        self.read(response, |message| answer = message).await?;
        if let Some(revision) = answer["result"]["protocolVersion"].as_str() {
            session.insert(REVISION, revision.try_into()?);
        }
        *self.session.lock().unwrap() = session;
        anyhow::ensure!(!answer.is_null(), "it did not answer `initialize`");
        Ok(answer)
    }

    async fn post(&self, message: &Value) -> reqwest::Result<Response> {
        let session = self.session.lock().unwrap().clone();
        self.client.post(&self.url).headers(session).json(message).send().await
    }

    /// Hands on each message as it comes, since the server may wait for an answer to one.
    async fn read(&self, response: Response, mut take: impl FnMut(Value)) -> Result<()> {
        let mut response = response.error_for_status()?;
        if response.status() == StatusCode::ACCEPTED {
            return Ok(());
        }
        let content_type = response.headers().get(CONTENT_TYPE).and_then(|it| it.to_str().ok());
        if !(self.rules.is_event_stream)(content_type.unwrap_or_default()) {
            take(response.json().await?);
            return Ok(());
        }
        let (mut unread, mut data) = (Vec::new(), Vec::new());
        while let Some(chunk) = response.chunk().await? {
            unread.extend(chunk);
            while let Some(end) = unread.iter().position(|byte| *byte == b'\n') {
                let line: Vec<u8> = unread.drain(..=end).collect();
                data.extend(line.strip_prefix(b"data:").unwrap_or_default());
                if line.trim_ascii().is_empty() {
                    _ = from_slice(&std::mem::take(&mut data)).map(&mut take);
                }
            }
        }
        Ok(())
    }
}

impl Transport<RoleClient> for Http {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ClientJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let (link, message) = (self.link.clone(), json!(message));
        async move { link.send(message).await.map_err(io::Error::other) }
    }

    async fn receive(&mut self) -> Option<ServerJsonRpcMessage> {
        self.inbox.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        let session = self.link.session.lock().unwrap().clone();
        let ending = self.link.client.delete(&self.link.url).headers(session);
        ending.timeout(CLOSE_TIMEOUT).send().await.map(drop).map_err(io::Error::other)
    }
}
