//! The routes with which a test harness drives a standing server.

use std::net::IpAddr;
use std::sync::Arc;

use http::header::{HOST, ORIGIN};
use http::request::Parts;
use http::uri::Authority;
use serde_json::{Value, json};

use super::holder::{Holder, TestName, url_of_test};
use super::{Shared, parse_script, read_script, view};
use crate::Outcome;
use tableread_dialect::wire::Outgoing;
use tableread_model::server::Closer;
use tableread_script::scenario::Script;
use tableread_script::shape::FormatVersion;
use tableread_script::yaml::Params;

pub const PREFIX: &str = "/_tableread/";

/// `test` is the one under whose URL the request came.
pub async fn answer(shared: &Shared, head: &Parts, body: &[u8], test: Option<&str>) -> Outgoing {
    if head.headers.contains_key(ORIGIN) || !names_loopback(head) {
        return error(403, "Control routes take no Origin header, and only a loopback Host.");
    }
    let done = match (head.method.as_str(), &head.uri.path()[PREFIX.len()..]) {
        ("POST", "script") => load(shared, body),
        ("POST", "load") => load_with_params(shared, body),
        ("POST", "reset") => Ok(begun(shared, shared.loaded().script)),
        ("POST", "holder") => hand_over(shared, head, body).await,
        ("GET", "trace") => Ok(view::trace(&shared.loaded())),
        ("GET", "verdict") => {
            let summary = shared.loaded().summary("client", None);
            Ok(view::verdict(&Outcome::new(summary, Default::default())))
        }
        ("GET", "environment") => match test {
            Some(name) => Ok(view::environment(&url_of_test(&shared.url, name))),
            None => Ok(view::environment(&shared.url)),
        },
        _ => {
            return error(
                404,
                "The control routes are POST script, POST load, POST reset, POST holder, GET trace, GET verdict and GET environment.",
            );
        }
    };
    done.map_or_else(|cause| error(400, &cause), |body| Outgoing::json(200, &body))
}

/// A page whose own name has been pointed at loopback sends no Origin with a GET, but it does send that name.
fn names_loopback(head: &Parts) -> bool {
    let authority =
        head.headers.get(HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    authority.is_some_and(|authority| {
        let host = authority.host().trim_matches(['[', ']']);
        host.eq_ignore_ascii_case("localhost")
            || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
    })
}

fn load(shared: &Shared, body: &[u8]) -> Result<Value, String> {
    let text =
        str::from_utf8(body).map_err(|error| format!("The script is not UTF-8 text: {error}"))?;
    Ok(begun(
        shared,
        Arc::new(parse_script(text, Params::new()).map_err(|error| error.to_string())?),
    ))
}

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Load {
    file: Option<std::path::PathBuf>,
    script: Option<String>,
    #[serde(default)]
    params: Params,
}

fn load_with_params(shared: &Shared, body: &[u8]) -> Result<Value, String> {
    let Load { file, script, params } =
        serde_json::from_slice(body).map_err(|error| error.to_string())?;
    let script = match (file, script) {
        (Some(path), None) => read_script(&path, params),
        (None, Some(text)) => parse_script(&text, params),
        _ => return Err("Give either `file` or `script`.".to_owned()),
    };
    Ok(begun(shared, Arc::new(script.map_err(|error| error.to_string())?)))
}

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct HandOver {
    test: Option<TestName>,
}

async fn hand_over(shared: &Shared, head: &Parts, body: &[u8]) -> Result<Value, String> {
    let HandOver { test } = serde_json::from_slice(body).map_err(|error| error.to_string())?;
    shared.set_holder(test.map_or(Holder::Nobody, Holder::Test));
    // A request that names no test may be half sent, and must not end in the next test's trace.
    let closer = head.extensions.get::<Closer>().expect("the server gives each request one");
    closer.close_other_connections().await;
    Ok(json!({"version": FormatVersion}))
}

fn begun(shared: &Shared, script: Arc<Script>) -> Value {
    let body = json!({"version": FormatVersion, "script": script.name});
    shared.begin(script);
    body
}

fn error(status: u16, message: &str) -> Outgoing {
    Outgoing::json(status, &json!({"version": FormatVersion, "error": {"message": message}}))
}
