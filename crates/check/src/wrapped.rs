//! What follows from an agent's tools being its own, and reporting to the kit.

use tableread_script::expectation::Check;
use tableread_script::world::{StoreKind, ToolFault};
use tableread_trace::Execution;

use crate::{Case, Finding, Shortfall};

/// Whether a tool's runs are known only from what the agent tells the model.
pub fn is_unseen(case: &Case, tool: &str) -> bool {
    case.play.own_tools.contains(tool) && !case.trace.wrapped_tools.contains(tool)
}

/// Whether a tool's own body was let run, and never said how it ended.
pub fn is_still_running(case: &Case, run: &Execution) -> bool {
    !case.play.world.tools.contains_key(&run.arrival.tool) && run.answered.is_none()
}

/// Whether a call that did not arrive did not run. Tools that need no connection have been tried
/// before the play.
pub fn has_reached_the_kit(case: &Case) -> bool {
    let manifest = case.manifest;
    case.trace.has_connected() || !manifest.wrapped_tools.is_empty() || manifest.code_tool.is_some()
}

/// A trap in the MCP server or between its connections cannot reach an agent that uses none.
pub fn needs_no_server(case: &Case) -> Finding {
    let (world, trace) = (&case.play.world, case.trace);
    let has_no_server = !case.manifest.wrapped_tools.is_empty()
        || trace.executions().any(|run| run.arrival.is_wrapped);
    let is_of_server = |fault: ToolFault| fault != ToolFault::Stall;
    let trap = if world.store == StoreKind::PerConnection {
        "sets the agent's MCP connections against each other"
    } else if world.results.values().flatten().any(|result| result.fault.is_some_and(is_of_server))
    {
        "breaks an MCP server"
    } else if !world.servers.is_empty() {
        "has MCP servers of its own"
    } else if case.play.checks().iter().any(|check| matches!(check, Check::OpenConnections(_))) {
        "counts MCP connections"
    } else {
        return Ok(());
    };
    if !has_no_server {
        return Ok(());
    }
    Err(Shortfall::unsupported(format!("the script {trap}, and the agent's tools are its own")))
}

/// Whether a served script can settle a check. Its user is the test, and it sees only wrapped tools.
pub fn can_be_served(case: &Case, check: &Check) -> Finding {
    let trace = case.trace;
    let are_wrapped = check.tools().into_iter().all(|tool| trace.wrapped_tools.contains(tool));
    // A script with a user names the tools of a world, which only a wrapped tool reaches.
    let is_of_world = |tool: &String| {
        case.play.world.tools.contains_key(tool) && !trace.wrapped_tools.contains(tool)
    };
    let has_answers = trace.approvals().next().is_some();
    let (message, help) = match check {
        Check::AnyOf(choices) => {
            return choices.iter().try_for_each(|choice| can_be_served(case, &choice.check));
        }
        Check::Ran(_) | Check::Failed(_) | Check::Order(_) | Check::ApprovedFirst(_)
            if check.tools().into_iter().any(is_of_world) =>
        {
            (
                "this check needs the kit's user or tools",
                "wrap the tool, or use `tableread run` for this scenario.",
            )
        }
        Check::ApprovedFirst(_) if are_wrapped || has_answers => return Ok(()),
        Check::Approvals(_) | Check::Refused(_) if has_answers => return Ok(()),
        Check::ApprovedFirst(_) | Check::Approvals(_) | Check::Refused(_) => (
            "this check needs the kit's user or tools, and the test noted no answer of its own",
            "note each with the package's `allow` or `refuse`, or use `tableread run` for this scenario.",
        ),
        _ if check.is_about_requests() => return Ok(()),
        _ => ("this check needs the kit's user or tools", "use `tableread run` for this scenario."),
    };
    Err(Shortfall::unproven(message).advising(help))
}
