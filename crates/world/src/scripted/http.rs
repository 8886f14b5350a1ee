//! A scripted server over streamable HTTP. Each of its sessions is a connection.

use std::collections::{BTreeMap, HashMap};
use std::convert::Infallible;
use std::future::ready;
use std::io;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};

use bytes::Bytes;
use futures::{StreamExt, stream};
use http::header::{CONTENT_TYPE, ORIGIN};
use http::{HeaderMap, HeaderValue, Method, Request, StatusCode, Uri};
use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Full, Limited, StreamBody};
use hyper::body::{Frame, Incoming};
use hyper::service::service_fn;
use rmcp::transport::async_rw::DEFAULT_MAX_LINE_LENGTH;
use serde_json::Value;
use tableread_script::world::{Quirk, ServerFault, Transport};
use tableread_trace::McpAct;
use tokio::net::TcpListener;
use tokio::sync::mpsc;
use tokio::task::JoinSet;

use super::session::{Channel, Session, is_request};
use super::{Output, Server};
use crate::endpoint::{FromTools, HangUp, SESSION_HEADER, next_stream};
use crate::socket::{LOCAL_HOSTS, serve_socket};

pub const PATH: &str = "/mcp";
const RECORDED_HEADERS: [&str; 3] = ["accept", SESSION_HEADER, "mcp-protocol-version"];

type Response = http::Response<UnsyncBoxBody<Bytes, Infallible>>;

struct Sessions {
    server: Arc<Server>,
    by_id: Mutex<HashMap<HeaderValue, Known>>,
}

#[derive(Clone)]
struct Known {
    session: Arc<Session>,
    is_open: bool,
}

pub async fn accept(listener: TcpListener, server: Arc<Server>) {
    let sessions = Arc::new(Sessions { server: server.clone(), by_id: Mutex::default() });
    let mut sockets = JoinSet::new();
    loop {
        let socket = next_stream(&listener).await;
        while sockets.try_join_next().is_some() {}
        if server.script.fault == Some(ServerFault::Exits) {
            Session::new(server.clone()).record(McpAct::HungUp).await;
            continue;
        }
        let (sessions, hang_up) = (sessions.clone(), HangUp::new());
        let hung_up = hang_up.clone();
        let service = service_fn(move |request| {
            let (sessions, hang_up) = (sessions.clone(), hang_up.clone());
            async move { io::Result::Ok(sessions.answer(request, hang_up).await) }
        });
        sockets.spawn(serve_socket(socket, service, hung_up));
    }
}

impl Sessions {
    async fn answer(&self, request: Request<Incoming>, hang_up: HangUp) -> Response {
        let (head, body) = request.into_parts();
        if is_from_afar(&head.headers) {
            return bare(StatusCode::FORBIDDEN);
        }
        let id = head.headers.get(SESSION_HEADER);
        let known = id.and_then(|id| self.by_id.lock().unwrap().get(id).cloned());
        match (&head.method, &known) {
            _ if head.uri.path() != PATH => return bare(StatusCode::NOT_FOUND),
            (&Method::POST, _) => {}
            (&Method::DELETE, Some(Known { session, is_open: true })) => {
                self.end(session, McpAct::Closed).await;
                return bare(StatusCode::OK);
            }
            _ => return bare(StatusCode::METHOD_NOT_ALLOWED),
        }
        let Ok(body) = Limited::new(body, DEFAULT_MAX_LINE_LENGTH).collect().await else {
            return bare(StatusCode::PAYLOAD_TOO_LARGE);
        };
        let Known { session, is_open } = known.unwrap_or_else(|| Known {
            session: Arc::new(Session::new(self.server.clone())),
            is_open: false,
        });
        let message = session.hear(&body.to_bytes(), Some(self.recorded(&head.headers))).await;
        match id {
            None if message["method"] == "initialize" => {
                let known = Known { session: session.clone(), is_open: true };
                self.by_id.lock().unwrap().insert(id_of(&session), known);
                session.tell(FromTools::Connected { connection: session.number }).await;
            }
            None => return bare(StatusCode::BAD_REQUEST),
            Some(_) if !is_open => return bare(StatusCode::NOT_FOUND),
            Some(_) => {}
        }
        if !is_request(&message) {
            return bare(StatusCode::ACCEPTED);
        }
        if message["method"] == "tools/call"
            && self.server.script.has(Quirk::EndsSession)
            && !self.server.has_ended_a_session.swap(true, Ordering::Relaxed)
        {
            self.end(&session, McpAct::HungUp).await;
        }
        respond(session, message, hang_up).await
    }

    async fn end(&self, session: &Arc<Session>, act: McpAct) {
        let known = Known { session: session.clone(), is_open: false };
        self.by_id.lock().unwrap().insert(id_of(session), known);
        session.record(act).await;
        session.tell(FromTools::Disconnected).await;
    }

    fn recorded(&self, headers: &HeaderMap) -> BTreeMap<String, String> {
        let scripted = self.server.script.headers.keys().map(|name| name.to_lowercase());
        let mut recorded = BTreeMap::new();
        for name in RECORDED_HEADERS.map(String::from).into_iter().chain(scripted) {
            let values = headers.get_all(&name).iter();
            let values: Vec<_> = values.map(|it| String::from_utf8_lossy(it.as_bytes())).collect();
            if !values.is_empty() {
                recorded.insert(name, values.join(", "));
            }
        }
        recorded
    }
}

async fn respond(session: Arc<Session>, request: Value, hang_up: HangUp) -> Response {
    let (id, transport) = (id_of(&session), session.server.script.transport);
    let (outbox, mut outputs) = mpsc::unbounded_channel();
    let answering = async move { session.answer(&request, &Channel { outbox, hang_up }).await };
    // The work is part of the stream, so that it ends with the socket.
    let work = stream::once(answering).map(|()| None);
    let sent = stream::poll_fn(move |context| outputs.poll_recv(context)).map(Some);
    let messages = stream::select(work, sent).filter_map(|output| match output {
        Some(Output::Message(message)) => ready(Some(message.to_string())),
        _ => ready(None),
    });
    let (content_type, body) = if transport == Transport::HttpJson {
        let json: String = messages.collect().await;
        ("application/json; charset=utf-8", Full::new(Bytes::from(json)).boxed_unsync())
    } else {
        let events =
            messages.map(|json| format!(": working\r\n\r\nevent: message\r\ndata: {json}\r\n\r\n"));
        let frames = events.map(|event| Ok(Frame::data(Bytes::from(event))));
        ("text/event-stream", StreamBody::new(frames).boxed_unsync())
    };
    let mut response = Response::new(body);
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    response.headers_mut().insert(SESSION_HEADER, id);
    response
}

fn id_of(session: &Session) -> HeaderValue {
    HeaderValue::try_from(format!("session-{}", session.number)).expect("it is ASCII")
}

fn bare(status: StatusCode) -> Response {
    let mut response = Response::default();
    *response.status_mut() = status;
    response
}

/// Any web page can have a browser post to loopback.
fn is_from_afar(headers: &HeaderMap) -> bool {
    headers.get(ORIGIN).is_some_and(|origin| {
        let origin = Uri::try_from(origin.as_bytes()).ok();
        !origin.as_ref().and_then(Uri::host).is_some_and(|host| LOCAL_HOSTS.contains(&host))
    })
}
