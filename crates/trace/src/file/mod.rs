//! A trace as `run --trace` stores it.

mod masking;
mod version_1;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::request::Linker;
use crate::{Event, Trace};

const VERSION: u64 = 2;

#[derive(Debug, Serialize, Deserialize)]
pub struct TraceFile<T = Trace> {
    version: u64,
    pub kit: String,
    pub agent: String,
    pub scenario: String,
    /// The name of a control or a path.
    pub control: Option<String>,
    #[serde(flatten)]
    pub trace: T,
}

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error("{0}")]
    Malformed(#[from] serde_json::Error),
    #[error("this release of tableread reads traces of format 1 to {VERSION}, not {0}")]
    UnknownVersion(Value),
    #[error("request {0} refers to text that no earlier request holds")]
    BrokenLink(usize),
    #[error("it refers to a call or a conversation that it does not hold")]
    BrokenIndex,
}

impl<'a> TraceFile<&'a Trace> {
    pub fn new(agent: &str, scenario: &str, control: Option<&str>, trace: &'a Trace) -> Self {
        Self {
            version: VERSION,
            kit: env!("CARGO_PKG_VERSION").to_owned(),
            agent: agent.to_owned(),
            scenario: scenario.to_owned(),
            control: control.map(str::to_owned),
            trace,
        }
    }
}

impl TraceFile {
    /// Reads the JSON of any released format.
    pub fn parse(text: &str) -> Result<Self, LoadError> {
        let mut json: Value = serde_json::from_str(text)?;
        match json["version"].as_u64() {
            Some(1) => version_1::upgrade(&mut json)?,
            Some(VERSION) => {}
            _ => return Err(LoadError::UnknownVersion(json["version"].clone())),
        }
        let mut file: Self = serde_json::from_value(json)?;
        let (trace, mut linker) = (&mut file.trace, Linker::default());
        for request in trace.entries.iter_mut().filter_map(|entry| entry.event.request_mut()) {
            if !linker.link(request) {
                return Err(LoadError::BrokenLink(request.number));
            }
        }
        trace.call_by_id = trace
            .calls
            .iter()
            .enumerate()
            .map(|(index, call)| (call.call.id.clone(), index))
            .collect();
        if indexes_hold(trace) { Ok(file) } else { Err(LoadError::BrokenIndex) }
    }
}

/// Whoever reads a trace takes its indexes on trust.
fn indexes_hold(trace: &Trace) -> bool {
    let is_call = |call: Option<usize>| call.is_none_or(|call| call < trace.calls.len());
    let is_conversation =
        |index: Option<usize>| index.is_none_or(|index| index < trace.conversations.len());
    let mut conversations = trace.conversations.iter().enumerate();
    conversations
        .all(|(index, helper)| helper.asked_at.is_none_or(|asker| asker.conversation < index))
        && trace.calls.iter().all(|call| {
            is_conversation(Some(call.position.conversation)) && is_conversation(call.call.helper)
        })
        && trace.events().all(|event| match event {
            Event::Exchanged(exchange) => {
                is_conversation(exchange.conversation())
                    && exchange.answer.proposals.iter().all(|call| is_conversation(call.helper))
            }
            Event::Asked(approval) => approval.calls().all(|call| is_call(Some(call))),
            Event::Ran(execution) => is_call(execution.arrival.call),
            _ => true,
        })
}
