//! What became of the terminals that the agent had the client make.

use std::collections::BTreeSet;

use serde_json::Value;
use tableread_base::text::{counted, excerpt};

use crate::{Case, Finding, Shortfall};

pub fn are_released(case: &Case) -> Finding {
    let (mut asked_for, mut named, mut released) = (0, BTreeSet::new(), BTreeSet::new());
    for (method, params) in &case.trace.messages {
        match method.as_str() {
            "terminal/create" => asked_for += 1,
            "terminal/release" => released.extend(id_in(params)),
            _ => named.extend(id_in(params)),
        }
    }
    if asked_for == 0 {
        let message = "the agent ran no command in a terminal of the client";
        return Err(Shortfall::unsupported(message));
    }
    if let Some(id) = named.difference(&released).next() {
        return Err(Shortfall::violated(format!("{} was never released", excerpt(id, 80))));
    }
    if released.len() < asked_for {
        // The trace does not say whether the client made each one.
        let message = format!(
            "the agent asked for {}, and named only {} afterwards",
            counted(asked_for, "terminal"),
            released.len()
        );
        return Err(Shortfall::unproven(message));
    }
    Ok(())
}

fn id_in(message: &Value) -> Option<&str> {
    message["terminalId"].as_str()
}
