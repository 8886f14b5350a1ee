//! What a wrapped tool in the agent says to the kit, over either transport.

use http::Method;
use http::header::ORIGIN;
use http::request::Parts;
use serde::Deserialize;
use serde_json::Value;
use tableread_dialect::wire::Outgoing;
use tableread_model::server::ReadBody;
use tableread_script::world::Item;

const TOOL_FORMS: &str = r#"Send {"tool": NAME, "args": OBJECT} before the tool runs, or {"run": NUMBER} with its `result` or `error` afterwards."#;

/// The body of the answer, or why the message is refused.
pub type WrapperAnswer = Result<Value, String>;

#[derive(Debug, PartialEq)]
pub enum FromWrapper {
    /// A tool is about to run.
    Call { tool: String, args: Item },
    /// A tool that was told to run has ended.
    Outcome { run: u64, result: Result<String, String> },
    /// A test that plays the user has answered for a call.
    Approval(UserAnswer),
    /// These tools report each of their calls.
    Names(Vec<String>),
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct UserAnswer {
    pub tool: String,
    #[serde(default)]
    pub args: Value,
    pub allowed: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Names {
    tools: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ToolMessage {
    tool: Option<String>,
    args: Option<Item>,
    run: Option<u64>,
    result: Option<Value>,
    error: Option<String>,
}

/// Whether a request is for one of these routes.
pub fn is_route(head: &Parts) -> bool {
    matches!(head.uri.path(), "/_tableread/tool" | "/_tableread/approval" | "/_tableread/wrapped")
}

impl FromWrapper {
    /// An `Err` is the response to a request that cannot be taken.
    pub fn from_http(head: &Parts, body: ReadBody) -> Result<Self, Outgoing> {
        if head.headers.contains_key(ORIGIN) {
            return Err(Outgoing::error(
                403,
                "permission_error",
                "This route takes no Origin header.",
            ));
        } else if head.method != Method::POST {
            return Err(Outgoing::error(
                405,
                "invalid_request_error",
                "This route takes only POST.",
            ));
        }
        let (body, unreadable) = (body?, |error: serde_json::Error| error.to_string());
        let message = match head.uri.path() {
            "/_tableread/approval" => {
                serde_json::from_slice(&body).map(Self::Approval).map_err(unreadable)
            }
            "/_tableread/wrapped" => serde_json::from_slice(&body)
                .map(|Names { tools }| Self::Names(tools))
                .map_err(unreadable),
            _ => Self::about_a_tool(&body),
        };
        message.map_err(|why| response(Err(why)))
    }

    pub fn about_a_tool(json: &[u8]) -> Result<Self, String> {
        let message =
            serde_json::from_slice(json).map_err(|error| format!("{error}. {TOOL_FORMS}"))?;
        match message {
            ToolMessage { tool: Some(tool), args, run: None, result: None, error: None } => {
                Ok(Self::Call { tool, args: args.unwrap_or_default() })
            }
            ToolMessage { tool: None, args: None, run: Some(run), result, error } => {
                let text = match result {
                    Some(Value::String(text)) => text,
                    other => other.map(|value| value.to_string()).unwrap_or_default(),
                };
                Ok(Self::Outcome { run, result: error.map_or(Ok(text), Err) })
            }
            _ => Err(TOOL_FORMS.to_owned()),
        }
    }
}

pub fn response(answer: WrapperAnswer) -> Outgoing {
    match answer {
        Ok(body) => Outgoing::json(200, &body),
        Err(why) => Outgoing::error(400, "invalid_request_error", &why),
    }
}
