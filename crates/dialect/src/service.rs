//! Receives requests and writes replies, in whichever dialect they come.

use std::collections::BTreeMap;

use serde_json::json;

use crate::registry::apis;
use crate::store::Store;
use crate::wire::{Dialect, Incoming, Operation, Outgoing};
use crate::{ApiError, Decoded, Refusal, Rule, Switches, fault};
use tableread_base::chat::Reply;
use tableread_base::chat::cost::{Measure, tokens};

/// The one entry of each model list. Requests may name any model.
const LISTED_MODEL: &str = "tableread";

#[derive(Debug)]
pub enum Received {
    /// For the script to answer.
    Chat(Decoded),
    /// A token count, a model list or a probe.
    Answered(Outgoing),
    Refused(Refusal, Outgoing),
}

/// Every vendor's service at once.
#[derive(Debug, Default)]
pub struct Service {
    switches: Switches,
    stores: [Store; Dialect::ALL.len()],
}

impl Service {
    /// `switches` turns rules on or off by id.
    pub fn new(switches: &BTreeMap<String, bool>) -> Self {
        Self { switches: Switches(switches.clone()), ..Self::default() }
    }

    pub fn receive(&self, incoming: &Incoming) -> Received {
        self.admit(incoming).unwrap_or_else(|refusal| {
            let outgoing = error(incoming.dialect, refusal.error());
            Received::Refused(refusal, outgoing)
        })
    }

    pub fn reply(&self, decoded: &Decoded, reply: &Reply) -> Outgoing {
        let (api, store) = (decoded.dialect.api(), self.store(decoded.dialect));
        fault::deliver(decoded, reply, |reply| api.encode(decoded, reply, store))
    }

    pub(crate) fn store(&self, dialect: Dialect) -> &Store {
        &self.stores[dialect as usize]
    }

    fn admit(&self, incoming: &Incoming) -> Result<Received, Refusal> {
        let api = incoming.dialect.api();
        if incoming.http.is_some() && incoming.operation != Operation::Probe {
            api.check_headers(incoming, &self.switches)?;
        }
        let answer = match incoming.operation {
            Operation::Chat => return self.decode(incoming).map(Received::Chat),
            Operation::CountTokens => {
                let request = self.decode(incoming)?.request;
                api.token_count(tokens(Measure::of(&request).cost.total()))
            }
            Operation::ListModels => api.model_list(LISTED_MODEL),
            Operation::DescribeModel => {
                let path =
                    incoming.http.as_ref().and_then(|head| head.uri.path().split_once("/models/"));
                api.model(path.map_or(LISTED_MODEL, |(_, name)| name))
            }
            Operation::Probe => json!({}),
        };
        Ok(Received::Answered(Outgoing::json(200, &answer)))
    }

    fn decode(&self, incoming: &Incoming) -> Result<Decoded, Refusal> {
        let dialect = incoming.dialect;
        let decoded = dialect.api().decode(incoming, &self.switches, self.store(dialect))?;
        let over_http = incoming.http.is_some();
        Ok(Decoded { dialect, over_http, stream: decoded.stream && over_http, ..decoded })
    }
}

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    apis().flat_map(|api| api.rules()).copied()
}

/// For a valid request that the script cannot answer. It is a 400, so that no client tries again.
pub fn script_error(dialect: Dialect, message: &str) -> Outgoing {
    error(dialect, ApiError::new(400, "invalid_request_error", message))
}

/// It is plain JSON even when a stream was asked for.
pub fn error(dialect: Dialect, error: ApiError) -> Outgoing {
    Outgoing::json(error.status, &dialect.api().error(error))
}
