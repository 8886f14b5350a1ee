//! Between the machine and the agent's wrapped tools, over either transport.

use std::collections::HashMap;

use tableread_dialect::wire::Outgoing;
use tableread_driver::RequestId;
use tokio::sync::oneshot;

use super::agent_side::AgentSide;
use super::shell::Port;
use super::stage::HttpRequest;
use crate::machine::{Input, Ticket};
use crate::wrapper::{self, FromWrapper, WrapperAnswer};

#[derive(Default)]
pub struct WrapperSide {
    open: HashMap<Ticket, Caller>,
}

enum Caller {
    Http(oneshot::Sender<Outgoing>),
    Stdio(RequestId),
}

impl WrapperSide {
    pub fn take_in_from_http(&mut self, request: HttpRequest, port: &mut Port) {
        match FromWrapper::from_http(&request.head, request.body) {
            Ok(message) => self.submit(message, Caller::Http(request.respond), port),
            Err(refusal) => _ = request.respond.send(refusal),
        }
    }

    pub fn take_in_from_stdio(
        &mut self,
        id: RequestId,
        params: &str,
        port: &mut Port,
        agent: &mut AgentSide,
    ) {
        match FromWrapper::about_a_tool(params.as_bytes()) {
            Ok(message) => self.submit(message, Caller::Stdio(id), port),
            Err(why) => agent.over_acp(|agent| agent.reject_params(id, &why)),
        }
    }

    pub fn answer(&mut self, ticket: Ticket, answer: WrapperAnswer, agent: &mut AgentSide) {
        match (self.open.remove(&ticket), answer) {
            // A tool that has hung up needs no answer.
            (Some(Caller::Http(respond)), answer) => _ = respond.send(wrapper::response(answer)),
            (Some(Caller::Stdio(id)), Ok(body)) => {
                agent.over_acp(|agent| agent.answer_client_call(&id, Ok(body)))
            }
            (Some(Caller::Stdio(id)), Err(why)) => {
                agent.over_acp(|agent| agent.reject_params(id, &why))
            }
            (None, _) => {}
        }
    }

    fn submit(&mut self, message: FromWrapper, caller: Caller, port: &mut Port) {
        let ticket = port.ticket();
        self.open.insert(ticket, caller);
        port.tell(Input::Wrapper(ticket, message));
    }
}
