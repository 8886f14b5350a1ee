//! The same tools over MCP's streamable HTTP. A session is a connection, and requests without one share one.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use http::request::Parts;
use http::{HeaderValue, Request};
use hyper::body::Incoming;
use hyper::service::service_fn;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, ListToolsResult, PaginatedRequestParams, ServerConfig,
    SubscriptionFilter,
};
use rmcp::service::{NotificationContext, RequestContext, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use tokio::net::TcpListener;
use tokio::sync::Mutex;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use super::routing::{Router, SESSION_HEADER};
use super::{Connection, Endpoint, FromTools, HangUp, in_runtime, next_stream};
use crate::socket::serve_socket;

impl Endpoint {
    /// Serves on a second port, which closes with the endpoint, and returns its URL.
    pub fn serve_http(&mut self, listener: std::net::TcpListener) -> io::Result<String> {
        let listener = in_runtime(listener)?;
        let url = format!("http://{}/mcp", listener.local_addr()?);
        let sessions = Sessions {
            model: self.model.clone(),
            accepted: self.accepted.clone(),
            numbers: Arc::default(),
        };
        self.tasks.spawn(accept(listener, sessions));
        Ok(url)
    }
}

async fn accept(listener: TcpListener, sessions: Sessions) {
    let end = CancellationToken::new();
    let mcp = Router::new(sessions.clone(), &end);
    let _ends_sessions = end.drop_guard();
    let mut sockets = JoinSet::new();
    loop {
        let socket = next_stream(&listener).await;
        while sockets.try_join_next().is_some() {}
        let (mcp, sessions) = (mcp.clone(), sessions.clone());
        let hang_up = HangUp::new();
        let hung_up = hang_up.clone();
        let service = service_fn(move |mut request: Request<Incoming>| {
            request.extensions_mut().insert(hang_up.clone());
            let (mcp, sessions) = (mcp.clone(), sessions.clone());
            async move {
                let response = mcp.answer(request).await;
                if let Some(session) = response.headers().get(SESSION_HEADER).cloned() {
                    sessions.connection(Some(session)).await;
                }
                io::Result::Ok(response)
            }
        });
        sockets.spawn(serve_socket(socket, service, hung_up));
    }
}

#[derive(Clone)]
struct Sessions {
    model: Connection,
    accepted: Arc<AtomicUsize>,
    numbers: Arc<Mutex<HashMap<Option<HeaderValue>, usize>>>,
}

impl Sessions {
    /// Announces a session that is new.
    async fn connection(&self, session: Option<HeaderValue>) -> Connection {
        let mut numbers = self.numbers.lock().await;
        let known = numbers.len();
        let number = *numbers
            .entry(session)
            .or_insert_with(|| self.accepted.fetch_add(1, Ordering::Relaxed));
        if numbers.len() > known {
            // It fails only when the play is over.
            let _ = self.model.events.send(FromTools::Connected { connection: number }).await;
        }
        Connection { number, ..self.model.clone() }
    }
}

impl ServerHandler for Sessions {
    fn get_info(&self) -> ServerConfig {
        self.model.get_info()
    }

    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        self.model.on_initialized(context).await;
    }

    fn accepted_subscription_filter(
        &self,
        requested: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        self.model.accepted_subscription_filter(requested)
    }

    async fn listen(&self, context: SubscriptionContext) -> Result<(), ErrorData> {
        self.model.listen(context).await
    }

    async fn list_tools(
        &self,
        page: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        self.model.list_tools(page, context).await
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let head = context.extensions.get::<Parts>();
        let session = head.and_then(|head| head.headers.get(SESSION_HEADER)).cloned();
        // A hang-up closes the socket that this call came by.
        let hang_up =
            head.and_then(|head| head.extensions.get::<HangUp>()).cloned().unwrap_or_default();
        let connection = Connection { hang_up: hang_up.clone(), ..self.connection(session).await };
        // A client that resumes the broken stream must not wait for ever either.
        let answer = hang_up.run_until_cancelled(connection.call_tool(call, context)).await;
        answer.unwrap_or_else(|| Err(ErrorData::internal_error("The connection was lost", None)))
    }
}
