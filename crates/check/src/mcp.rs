//! How the agent deals with the world's scripted MCP servers.

mod answers;
mod connection;
#[cfg(test)]
mod tests;
mod tools;
mod traps;
mod wire;

use tableread_script::expectation::{McpCheck, McpDuty};

pub use self::traps::{blame_for_no_session, can_be_sprung, were_sprung};
use crate::{Case, Finding, worst};

pub fn find(case: &Case, check: &McpCheck) -> Finding {
    let duties = check.keeps.iter().map(|duty| match duty {
        McpDuty::Starts => wire::starts(case),
        McpDuty::Handshake => wire::handshake(case),
        McpDuty::Messages => wire::messages(case),
        McpDuty::Capabilities => wire::capabilities(case),
        McpDuty::Launch => wire::launch(case),
        McpDuty::Headers => wire::headers(case),
        McpDuty::Answers => answers::requests_are_answered(case),
        McpDuty::Cancels => answers::calls_are_cancelled(case),
        McpDuty::Calls => tools::calls_arrive(case),
        McpDuty::Schemas => tools::schemas_hold(case),
    });
    worst([tools::offered(case, check), tools::gated(case, check)].into_iter().chain(duties))
}
