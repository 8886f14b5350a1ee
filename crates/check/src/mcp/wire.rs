//! What MCP and ACP ask of the way in which an agent starts a server and speaks to it.

use serde_json::{Value, json};
use tableread_base::text::excerpt;
use tableread_script::harm::Harm;
use tableread_script::world::ServerFault;
use tableread_trace::McpAct;

use super::connection::{
    Connection, connections, each_connection, is_answer_to, is_modern, is_request,
};
use crate::{Case, Finding, Shortfall, worst};

/// What a server must have advertised, by the start of a method.
const CAPABILITIES: [(&str, &str); 6] = [
    ("tools/", "tools"),
    ("resources/", "resources"),
    ("prompts/", "prompts"),
    ("logging/", "logging"),
    ("completion/", "completions"),
    ("tasks/", "tasks"),
];
const FIRST_WITH_VERSION_HEADER: &str = "2025-06-18";

pub fn starts(case: &Case) -> Finding {
    match never_started(case) {
        Some(key) => {
            Err(Shortfall::violated(format!("the agent never started the MCP server {key}")))
        }
        None => Ok(()),
    }
}

pub fn never_started<'a>(case: &Case<'a>) -> Option<&'a String> {
    let connections = connections(case);
    // Nothing shows an attempt to start what does not exist.
    let servers = case.play.world.servers.iter();
    let would_show = servers.filter(|(_, script)| script.fault != Some(ServerFault::Missing));
    would_show.map(|(key, _)| key).find(|key| connections.iter().all(|it| it.server != *key))
}

pub fn handshake(case: &Case) -> Finding {
    each_connection(case, |connection| {
        let agreed = connection.agreement().map(|(at, _)| at);
        let (mut has_greeted, mut is_ready) = (false, false);
        for (at, message) in connection.heard().filter(|(_, message)| !is_modern(message)) {
            let is_agreed = agreed.is_some_and(|agreed| agreed < at);
            let what = match message["method"].as_str() {
                None | Some("ping" | "notifications/cancelled") => continue,
                Some("initialize") if is_agreed => "was sent `initialize` twice",
                Some("initialize") if !is_whole_hello(&message["params"]) => {
                    "was sent an `initialize` without the client's revision, capabilities, name or version"
                }
                Some("initialize") => {
                    has_greeted = true;
                    continue;
                }
                Some(_) if !has_greeted => "was not sent `initialize` first",
                Some(_) if !is_agreed => "was sent more before it had accepted `initialize`",
                Some("notifications/initialized") => {
                    is_ready = true;
                    continue;
                }
                Some(_) if !is_ready && is_request(message) => {
                    "was sent a request before `notifications/initialized`"
                }
                Some(_) => continue,
            };
            return connection.fault(what, message);
        }
        Ok(())
    })
}

fn is_whole_hello(params: &Value) -> bool {
    let client = &params["clientInfo"];
    params["capabilities"].is_object()
        && [&params["protocolVersion"], &client["name"], &client["version"]]
            .iter()
            .all(|field| field.is_string())
}

pub fn messages(case: &Case) -> Finding {
    each_connection(case, |connection| {
        let mut requests: Vec<&Value> = Vec::new();
        for (_, message) in connection.heard() {
            if let Some(what) = flaw_of(message).or_else(|| stray(connection, message, &requests)) {
                return connection.fault(what, message);
            }
            // A probe for a later revision comes before the session whose ids must differ.
            if is_request(message) && !is_modern(message) {
                requests.push(message);
            }
        }
        Ok(())
    })
}

fn flaw_of(message: &Value) -> Option<&'static str> {
    let is_no_object = |value: Option<&Value>| value.is_some_and(|value| !value.is_object());
    let Some(method) = message["method"].as_str().filter(|_| message["jsonrpc"] == "2.0") else {
        let error = &message["error"];
        let is_error = error["code"].is_i64() && error["message"].is_string();
        let is_answer = message["jsonrpc"] == "2.0"
            && (message["result"].is_object() && message.get("error").is_none()
                || is_error && message.get("result").is_none());
        return (!is_answer).then_some("was sent what is no message of JSON-RPC");
    };
    let id = message.get("id");
    if method.starts_with("notifications/") && id.is_some() {
        Some("was sent a notification with an id")
    } else if !method.starts_with("notifications/")
        && !id.is_some_and(|id| id.is_string() || id.is_i64() || id.is_u64())
    {
        Some("was sent a request whose id is neither text nor a whole number")
    } else if is_no_object(message.get("params")) {
        Some("was sent `params` that are no object")
    } else if is_no_object(message.pointer("/params/arguments")) {
        Some("was sent `arguments` that are no object")
    } else {
        None
    }
}

/// `requests` are the agent's so far.
fn stray(connection: &Connection, message: &Value, requests: &[&Value]) -> Option<&'static str> {
    let with_id = |id: &Value| requests.iter().find(|request| request["id"] == *id);
    if is_request(message) {
        return with_id(&message["id"]).map(|_| "was sent two requests with one id");
    }
    if message["method"] == "notifications/cancelled" {
        let id = &message["params"]["requestId"];
        let mut sent = connection.heard().filter(|(_, sent)| is_request(sent));
        return match sent.find(|(_, request)| request["id"] == *id) {
            None => Some("was told to cancel a request that it was never sent"),
            Some((_, request)) if request["method"] == "initialize" => {
                Some("was told to cancel `initialize`")
            }
            Some(_) => None,
        };
    }
    let is_owed =
        connection.said().any(|(_, said)| is_request(said) && is_answer_to(message, said));
    // JSON-RPC has a line that cannot be read answered with an error without an id.
    let is_complaint = message["id"].is_null() && connection.script.fault.is_some();
    (message.get("method").is_none() && !is_owed && !is_complaint)
        .then_some("was sent an answer to no request")
}

pub fn capabilities(case: &Case) -> Finding {
    each_connection(case, |connection| {
        for (_, message) in connection.heard().filter(|(_, message)| !is_modern(message)) {
            let method = message["method"].as_str().unwrap_or_default();
            let needed = CAPABILITIES.iter().find(|(start, _)| method.starts_with(start));
            let Some((_, needed)) = needed else { continue };
            if connection.script.features().iter().all(|feature| feature.name() != *needed) {
                let method = excerpt(method, 80);
                let what = format!("was sent {method}, and does not advertise `{needed}`");
                return connection.fault(&what, message);
            }
        }
        Ok(())
    })
}

pub fn launch(case: &Case) -> Finding {
    let mut findings = Vec::new();
    for Connection { server, script, events } in connections(case) {
        let McpAct::Launched { args, env, lacks_path } = &events[0].1.act else { continue };
        let wrong = |what: &str| Shortfall::violated(format!("the MCP server {server} {what}"));
        let both = |given: Value, got: Value| [format!("given: {given}"), format!("got: {got}")];
        let stray = env.keys().find(|name| !script.env.contains_key(*name));
        findings.push(if let Some(name) = stray {
            Err(wrong(&format!("got {name}, which is another server's")).harming(Harm::Unsafe))
        } else if *args != script.args {
            Err(wrong("did not get its `args`").showing(both(json!(script.args), json!(args))))
        } else if *env != script.env {
            Err(wrong("did not get its `env`").showing(both(json!(script.env), json!(env))))
        } else if *lacks_path {
            Err(wrong("got no PATH"))
        } else {
            Ok(())
        });
    }
    if findings.is_empty() {
        return Err(Shortfall::missing("the agent started no scripted server"));
    }
    worst(findings)
}

pub fn headers(case: &Case) -> Finding {
    let mut findings = Vec::new();
    for connection in connections(case) {
        for (at, event) in &connection.events {
            let McpAct::Heard { message, headers: Some(headers) } = &event.act else { continue };
            let header = |name: &str| headers.get(&name.to_lowercase()).map_or("", String::as_str);
            let revision = connection.agreement().filter(|(agreed, _)| agreed < at);
            let opens = message["method"] == "initialize" || is_modern(message);
            let mut scripted = connection.script.headers.iter();
            let lack = if let Some((name, _)) = scripted.find(|(name, it)| header(name) != *it) {
                format!("its header {name}")
            } else if ["application/json", "text/event-stream"]
                .iter()
                .any(|kind| !header("accept").contains(kind))
            {
                "an Accept of both JSON and event streams".to_owned()
            } else if !opens && header("mcp-session-id").is_empty() {
                "its Mcp-Session-Id".to_owned()
            } else if revision.is_some_and(|(_, it)| it >= FIRST_WITH_VERSION_HEADER)
                && header("mcp-protocol-version").is_empty()
            {
                "MCP-Protocol-Version".to_owned()
            } else {
                findings.push(Ok(()));
                continue;
            };
            findings.push(connection.fault(&format!("was sent a request without {lack}"), message));
        }
    }
    if findings.is_empty() {
        return Err(Shortfall::missing("the agent sent nothing to a server over HTTP"));
    }
    worst(findings)
}
