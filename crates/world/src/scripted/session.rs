//! One connection to a scripted server, whatever carries it.

use std::collections::{BTreeMap, HashMap};
use std::future::pending;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};

use rmcp::ErrorData;
use rmcp::model::ErrorCode;
use serde_json::{Map, Value, json};
use tableread_base::text::excerpt;
use tableread_script::world::{Feature, Quirk, REVISIONS, ServerFault, ServerMessage};
use tableread_trace::{McpAct, McpEvent};
use tokio::sync::oneshot;

use super::{Outbox, Output, Server};
use crate::endpoint::{Cancellation, FromTools, HangUp, Response};

/// More than any pipe or socket holds.
const FLOOD_BYTES: usize = 1 << 20;
const RESOURCE: &str = "note://handbook";

pub struct Session {
    pub server: Arc<Server>,
    pub number: usize,
    /// Who waits for the answer to each request that the server has sent, by its id as JSON.
    asked: Mutex<HashMap<String, Option<oneshot::Sender<()>>>>,
}

/// The way back to whoever sent a request.
#[derive(Clone)]
pub struct Channel {
    pub outbox: Outbox,
    pub hang_up: HangUp,
}

impl Session {
    pub fn new(server: Arc<Server>) -> Self {
        let number = server.accepted.fetch_add(1, Ordering::Relaxed);
        Self { server, number, asked: Mutex::default() }
    }

    pub async fn tell(&self, event: FromTools) {
        // It fails only when the play is over.
        _ = self.server.events.send(event).await;
    }

    pub async fn record(&self, act: McpAct) {
        let event = McpEvent { server: self.server.key.clone(), connection: self.number, act };
        self.tell(FromTools::Mcp(event)).await;
    }

    /// Records a message, and gives it back.
    pub async fn hear(&self, bytes: &[u8], headers: Option<BTreeMap<String, String>>) -> Value {
        let message: Value = serde_json::from_slice(bytes)
            .unwrap_or_else(|_| excerpt(&String::from_utf8_lossy(bytes), 200).into());
        let mut kept = message.clone();
        if let Some(Value::Object(arguments)) = kept.pointer_mut("/params/arguments") {
            arguments.clear();
        }
        self.record(McpAct::Heard { message: kept, headers }).await;
        if message.get("method").is_none() {
            let mut asked = self.asked.lock().unwrap();
            let waiter = asked.get_mut(&message["id"].to_string()).and_then(Option::take);
            _ = waiter.map(|waiter| waiter.send(()));
        }
        message
    }

    pub async fn answer(&self, request: &Value, channel: &Channel) {
        let answer = match self.outcome(request, channel).await {
            Ok(result) => json!({"id": request["id"], "result": result}),
            Err(error) => json!({"id": request["id"], "error": error}),
        };
        self.say(answer, &channel.outbox).await;
    }

    async fn say(&self, mut message: Value, outbox: &Outbox) {
        message["jsonrpc"] = "2.0".into();
        let mut kept = message.clone();
        if let Some(result) = kept.get_mut("result").filter(|it| it.get("serverInfo").is_none()) {
            *result = json!({});
        }
        self.record(McpAct::Said(kept)).await;
        // It fails only if the client has left.
        _ = outbox.send(Output::Message(message));
    }

    async fn outcome(&self, request: &Value, channel: &Channel) -> Result<Value, ErrorData> {
        let (script, params) = (&self.server.script, &request["params"]);
        let method = request["method"].as_str().unwrap_or_default();
        let is_of = |feature: &Feature| method.split('/').next() == Some(feature.name());
        let unknown = || ErrorData::new(ErrorCode::METHOD_NOT_FOUND, "Method not found", None);
        match (method, script.fault) {
            (_, Some(ServerFault::Silent)) => pending().await,
            ("initialize", Some(ServerFault::RefusesInitialize))
            | ("tools/list", Some(ServerFault::RefusesList)) => {
                Err(ErrorData::internal_error("The database is locked", None))
            }
            ("tools/list", Some(ServerFault::ExitsAtList)) => {
                channel.hang_up.cancel();
                pending().await
            }
            ("initialize", _) => Ok(self.greeting(params).await),
            ("ping", _) => Ok(json!({})),
            _ if !script.features().iter().any(is_of) => Err(unknown()),
            ("tools/list", _) => {
                let page = self.server.listing.page(&params["cursor"], script.page_size);
                page.ok_or_else(|| ErrorData::invalid_params("Invalid cursor", None))
            }
            ("tools/call", _) => self.call(request, channel).await,
            ("resources/list", _) => {
                Ok(json!({"resources": [{"uri": RESOURCE, "name": "handbook"}]}))
            }
            ("resources/templates/list", _) => Ok(json!({"resourceTemplates": []})),
            ("resources/read", _) if params["uri"] == RESOURCE => {
                Ok(json!({"contents": [{"uri": RESOURCE, "text": "Water on Mondays."}]}))
            }
            ("resources/read", _) => Err(ErrorData::resource_not_found("Resource not found", None)),
            ("prompts/list", _) => Ok(json!({"prompts": []})),
            ("logging/setLevel", _) => Ok(json!({})),
            _ => Err(unknown()),
        }
    }

    async fn greeting(&self, params: &Value) -> Value {
        let script = &self.server.script;
        if let Some(delay) = script.delay {
            tokio::time::sleep(delay.0).await;
        }
        let wanted = params["protocolVersion"].as_str();
        let wanted = wanted.filter(|it| REVISIONS.contains(it) && *it <= script.revision());
        let features = script.features().iter();
        let mut capabilities: Map<_, _> =
            features.map(|it| (it.name().into(), json!({}))).collect();
        if self.server.listing.may_change() {
            capabilities.insert("tools".into(), json!({"listChanged": true}));
        }
        json!({
            "protocolVersion": wanted.unwrap_or(script.revision()),
            "capabilities": capabilities,
            "serverInfo": {"name": "tableread", "version": env!("CARGO_PKG_VERSION")},
        })
    }

    async fn call(&self, request: &Value, channel: &Channel) -> Result<Value, ErrorData> {
        let (server, params) = (&self.server, &request["params"]);
        let Some(entry) = server.listing.find(&params["name"]) else {
            let message = format!("Unknown tool: {}", params["name"].as_str().unwrap_or_default());
            return Err(ErrorData::invalid_params(message, None));
        };
        for message in &entry.tool.sends {
            self.send_first(message, request, &channel.outbox).await;
        }
        let (respond, response) = oneshot::channel();
        let call = FromTools::Call {
            connection: self.number,
            tool: entry.name.clone(),
            args: params["arguments"].as_object().cloned().unwrap_or_default(),
            respond,
            hang_up: channel.hang_up.clone(),
            // It answers a cancelled call all the same, as MCP lets it.
            cancellation: Cancellation::new(),
        };
        self.tell(call).await;
        let response = response.await;
        if server.script.has(Quirk::FloodsStderr) {
            let line = "DEBUG still looking\n";
            _ = channel.outbox.send(Output::Stderr(line.repeat(FLOOD_BYTES / line.len())));
        }
        if server.listing.note_call(&entry.name) {
            self.announce_change(&channel.outbox).await;
        }
        match response {
            Ok(Response::Result(mut result)) => {
                // It belongs to a later revision.
                result.result_type = None;
                Ok(json!(result))
            }
            Ok(Response::Error(error)) => Err(error),
            Ok(Response::Freeze) | Err(_) => {
                Err(ErrorData::internal_error("The call ended without a result", None))
            }
        }
    }

    async fn send_first(&self, sent: &ServerMessage, call: &Value, outbox: &Outbox) {
        let mut message = json!({"method": sent.method});
        if let Some(params) = &sent.params {
            message["params"] = params.clone().into();
        }
        if sent.method == "notifications/progress" {
            let Some(token) = call.pointer("/params/_meta/progressToken") else { return };
            message["params"]["progressToken"] = token.clone();
        }
        if sent.is_notification() {
            return self.say(message, outbox).await;
        }
        let (waiter, answered) = oneshot::channel();
        message["id"] = self.await_answer(&call["id"], waiter);
        self.say(message, outbox).await;
        _ = answered.await;
    }

    /// Gives the request's id. Each side has its own, so the first may well be that of the open call.
    fn await_answer(&self, of_call: &Value, waiter: oneshot::Sender<()>) -> Value {
        let mut asked = self.asked.lock().unwrap();
        let id = match asked.len() {
            0 => of_call.clone(),
            earlier => format!("tableread-{earlier}").into(),
        };
        asked.insert(id.to_string(), Some(waiter));
        id
    }

    async fn announce_change(&self, outbox: &Outbox) {
        let notice = json!({"jsonrpc": "2.0", "method": "notifications/tools/list_changed"});
        self.say(notice.clone(), outbox).await;
        let listeners = self.server.listeners.lock().unwrap();
        for (_, other) in listeners.iter().filter(|(number, _)| **number != self.number) {
            _ = other.send(Output::Message(notice.clone()));
        }
    }
}

pub fn is_request(message: &Value) -> bool {
    message["method"].is_string() && message.get("id").is_some()
}
