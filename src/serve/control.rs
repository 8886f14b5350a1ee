//! The routes with which a test harness drives a standing server.

use std::net::IpAddr;
use std::sync::Arc;

use http::header::{HOST, ORIGIN};
use http::request::Parts;
use http::uri::Authority;
use serde_json::{Value, json};

use super::{Shared, parse_script, read_script, view};
use crate::Outcome;
use tableread_dialect::wire::Outgoing;
use tableread_script::scenario::Script;
use tableread_script::shape::FormatVersion;
use tableread_script::yaml::Params;

pub const PREFIX: &str = "/_tableread/";

pub fn answer(shared: &Shared, head: &Parts, body: &[u8]) -> Outgoing {
    if head.headers.contains_key(ORIGIN) || !names_loopback(head) {
        return error(403, "Control routes take no Origin header, and only a loopback Host.");
    }
    let done = match (head.method.as_str(), &head.uri.path()[PREFIX.len()..]) {
        ("POST", "script") => load(shared, body),
        ("POST", "load") => load_with_params(shared, body),
        ("POST", "reset") => {
            let loaded = shared.loaded();
            Ok(begun(shared, loaded.script, loaded.owner))
        }
        ("GET", "trace") => Ok(view::trace(&shared.loaded())),
        ("GET", "verdict") => {
            let summary = shared.loaded().summary("client", None);
            Ok(view::verdict(&Outcome::new(summary, Default::default())))
        }
        ("GET", "environment") => Ok(view::environment(&shared.url)),
        _ => {
            return error(
                404,
                "The control routes are POST script, POST load, POST reset, GET trace, GET verdict and GET environment.",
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
        None,
    ))
}

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Load {
    file: Option<std::path::PathBuf>,
    script: Option<String>,
    #[serde(default)]
    params: Params,
    owner: Option<Arc<str>>,
}

fn load_with_params(shared: &Shared, body: &[u8]) -> Result<Value, String> {
    let Load { file, script, params, owner } =
        serde_json::from_slice(body).map_err(|error| error.to_string())?;
    let script = match (file, script) {
        (Some(path), None) => read_script(&path, params),
        (None, Some(text)) => parse_script(&text, params),
        _ => return Err("Give either `file` or `script`.".to_owned()),
    };
    Ok(begun(shared, Arc::new(script.map_err(|error| error.to_string())?), owner))
}

fn begun(shared: &Shared, script: Arc<Script>, owner: Option<Arc<str>>) -> Value {
    let body = json!({"version": FormatVersion, "script": script.name});
    shared.begin(script, owner);
    body
}

fn error(status: u16, message: &str) -> Outgoing {
    Outgoing::json(status, &json!({"version": FormatVersion, "error": {"message": message}}))
}
