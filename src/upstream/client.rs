//! Sends an agent's requests on to a real service.

use std::error::Error;
use std::time::Duration;

use bytes::Bytes;
use http::request::Parts;
use http::{HeaderMap, HeaderValue};
use reqwest::Url;
use serde_json::Value;

use crate::error::Problem;
use tableread_base::secret::Secrets;
use tableread_base::text::listed;
use tableread_dialect::Response;
use tableread_dialect::wire::{Incoming, key_header, key_headers};
use tableread_driver::KEY_VARIABLE;
use tableread_runner::driven::{Asking, LiveModel};

pub const MAX_BODY_BYTES: usize = 64 << 20;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);
const TIMEOUT: Duration = Duration::from_secs(600);
/// These belong to one connection. Without `accept-encoding` the reply comes as readable text.
const HOP_HEADERS: &str = "accept-encoding connection content-length expect host keep-alive proxy-authorization te transfer-encoding upgrade";

pub struct Upstream {
    http: reqwest::Client,
    /// Without a closing slash.
    pub url: String,
    key: Option<String>,
    /// Replaces the model that a request names.
    pub model: Option<String>,
}

impl Upstream {
    pub fn new(url: &str, model: Option<String>) -> crate::Result<Self> {
        let is_plain = |url: &Url| {
            let has_more =
                url.authority().contains('@') || url.query().is_some() || url.fragment().is_some();
            matches!(url.scheme(), "http" | "https") && !has_more
        };
        let url = Url::parse(url)
            .ok()
            .filter(is_plain)
            .ok_or_else(|| crate::Error::new(Problem::NoBaseUrl { key_variable: KEY_VARIABLE }))?;
        let key = std::env::var(KEY_VARIABLE)
            .ok()
            .map(|key| key.trim().to_owned())
            .filter(|key| !key.is_empty());
        if key.as_ref().is_some_and(|key| !key.bytes().all(|byte| byte.is_ascii_graphic())) {
            return Err(crate::Error::new(Problem::BadKey { key_variable: KEY_VARIABLE }));
        }
        // A redirect would carry the key to another host.
        let mut http = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none());
        if matches!(url.host_str(), Some("127.0.0.1" | "localhost" | "[::1]")) {
            http = http.no_proxy();
        }
        let http = http.connect_timeout(CONNECT_TIMEOUT).timeout(TIMEOUT).build();
        let http =
            http.map_err(|error| crate::Error::new(Problem::NoHttpClient(causes(error).into())))?;
        Ok(Self { http, url: url.as_str().trim_end_matches('/').to_owned(), key, model })
    }

    pub fn key(&self) -> Option<&str> {
        self.key.as_deref()
    }

    fn secrets(&self) -> Secrets {
        let mut secrets = Secrets::default();
        self.key.iter().for_each(|key| secrets.add_key(key));
        secrets
    }

    /// Passes a request on as it is, but for the key if the kit holds one.
    pub async fn send(&self, head: &Parts, body: Bytes) -> Result<reqwest::Response, String> {
        let mut headers = end_to_end(&head.headers);
        let mut query: Vec<&str> =
            head.uri.query().map(|query| query.split('&').collect()).unwrap_or_default();
        if let Some(key) = &self.key {
            let (name, value) = key_header(head, key);
            key_headers().for_each(|name| drop(headers.remove(name)));
            query.retain(|pair| !pair.starts_with("key="));
            headers.insert(name, HeaderValue::from_str(&value).expect("the key is printable"));
        }
        let query = if query.is_empty() { String::new() } else { format!("?{}", query.join("&")) };
        let request =
            self.http.request(head.method.clone(), joined(&self.url, head.uri.path()) + &query);
        request
            .headers(headers)
            .body(body)
            .send()
            .await
            .map_err(|error| format!("cannot reach {}: {}", self.url, causes(error)))
    }

    /// The whole response to a model request, with the key taken out.
    async fn fetch(&self, incoming: Incoming) -> Result<Response, String> {
        let (head, body) = self
            .addressed(incoming)
            .map_err(|error| format!("cannot address the model: {error}"))?;
        let mut response = collect(self.send(&head, body).await?, |_| ()).await;
        response.body = self.secrets().scrub(&String::from_utf8_lossy(&response.body)).into();
        Ok(response)
    }

    /// Names the chosen model, and gives a request that came over stdio the head that HTTP needs.
    fn addressed(
        &self,
        Incoming { dialect, mut body, http, .. }: Incoming,
    ) -> Result<(Parts, Bytes), Box<dyn Error>> {
        let mut fields: serde_json::Map<String, Value> = serde_json::from_slice(&body)?;
        let named = fields.get("model").and_then(Value::as_str).unwrap_or_default();
        let is_stdio = http.is_none();
        let mut head = match http {
            Some(head) => head,
            None => dialect.chat_head(named)?,
        };
        if let Some(model) = &self.model {
            let uri = head.uri.to_string();
            match uri
                .split_once("/models/")
                .and_then(|(before, rest)| Some((before, rest.split_once(':')?.1)))
            {
                Some((before, action)) => {
                    head.uri = format!("{before}/models/{model}:{action}").parse()?;
                    fields.remove("model");
                }
                None => drop(fields.insert("model".to_owned(), model.as_str().into())),
            }
        }
        if is_stdio {
            fields.retain(|name, _| !matches!(name.as_str(), "stream" | "stream_options"));
        }
        if is_stdio || self.model.is_some() {
            body = serde_json::to_vec(&fields)?.into();
        }
        Ok((head, body))
    }
}

impl LiveModel for Upstream {
    fn ask(&self, incoming: Incoming) -> Asking<'_> {
        Box::pin(self.fetch(incoming))
    }

    fn arguments(&self) -> Vec<String> {
        let model = self.model.iter().flat_map(|model| ["--live-model", model]);
        ["--live", &self.url].into_iter().chain(model).map(str::to_owned).collect()
    }
}

impl std::fmt::Debug for Upstream {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.url)
    }
}

/// Reads a response to its end, and shows `passing` each chunk as it comes.
pub async fn collect(mut response: reqwest::Response, mut passing: impl FnMut(Bytes)) -> Response {
    let mut body = Vec::new();
    let broke_off = loop {
        match response.chunk().await {
            Ok(Some(chunk)) if body.len() < MAX_BODY_BYTES => {
                body.extend_from_slice(&chunk);
                passing(chunk);
            }
            Ok(None) => break false,
            _ => break true,
        }
    };
    Response {
        status: response.status(),
        headers: end_to_end(response.headers()),
        body: body.into(),
        broke_off,
    }
}

pub fn end_to_end(headers: &HeaderMap) -> HeaderMap {
    let mut headers = headers.clone();
    HOP_HEADERS.split(' ').for_each(|name| drop(headers.remove(name)));
    headers
}

/// Vendors publish base URLs with and without the version, and it must stand once.
fn joined(base: &str, path: &str) -> String {
    let versions = ["/v1beta", "/v1"];
    let bare = versions.iter().find_map(|version| path.strip_prefix(version)).unwrap_or(path);
    let has_version = versions
        .iter()
        .any(|version| base.ends_with(version) || base.contains(&format!("{version}/")));
    format!("{base}{}", if has_version { bare } else { path })
}

/// Without the URL, whose query may hold a key.
fn causes(error: reqwest::Error) -> String {
    let error = error.without_url();
    listed(
        std::iter::successors(Some(&error as &dyn Error), |&error| error.source())
            .map(ToString::to_string),
    )
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use tableread_dialect::wire::Dialect;

    use super::*;

    #[rstest]
    #[case("http://host", "/v1/messages", "http://host/v1/messages")]
    #[case("http://host/api/v1", "/v1/responses", "http://host/api/v1/responses")]
    #[case(
        "http://host/v1beta/openai",
        "/v1/chat/completions",
        "http://host/v1beta/openai/chat/completions"
    )]
    #[case("http://host/v1beta", "/v1beta/models", "http://host/v1beta/models")]
    fn the_version_stands_once(#[case] base: &str, #[case] path: &str, #[case] url: &str) {
        assert_eq!(joined(base, path), url);
    }

    #[rstest]
    #[case(Dialect::OpenaiChat, "/v1/chat/completions", r#"{"model":"real"}"#)]
    #[case(Dialect::Gemini, "/v1beta/models/real:generateContent", "{}")]
    fn the_chosen_model_replaces_the_agents(
        #[case] dialect: Dialect,
        #[case] uri: &str,
        #[case] body: &str,
    ) {
        let upstream = Upstream::new("http://127.0.0.1", Some("real".into())).unwrap();
        let incoming = Incoming::from_stdio(dialect, r#"{"model": "own", "stream": true}"#.into());
        let (head, sent) = upstream.addressed(incoming).unwrap();
        assert_eq!((head.uri.path(), &sent[..]), (uri, body.as_bytes()));
    }
}
