//! What the MCP servers saw of the agent.

use tableread_script::expectation::McpCheck;

use crate::{Case, Finding, Shortfall};

pub fn find(_case: &Case, _check: &McpCheck) -> Finding {
    Err(Shortfall::unproven("the check is empty"))
}

pub fn can_be_sprung(_case: &Case) -> Finding {
    Ok(())
}

pub fn were_sprung(_case: &Case) -> Finding {
    Ok(())
}
