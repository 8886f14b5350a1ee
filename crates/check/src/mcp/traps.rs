//! Whether the trap of a scripted server could reach this agent, and did.

use tableread_script::expectation::{Check, McpDuty};
use tableread_script::world::Quirk;
use tableread_trace::{BreakageKind, McpAct};

use super::connection::{Connection, connections, is_modern};
use super::{tools, wire};
use crate::{Case, Finding, Kind, Setting, Shortfall};

const FIRST_WITH_STRUCTURE: &str = "2025-06-18";

/// A session that does not start is an `error`, since nothing was tested. On a path with scripted
/// servers it is what was tested: an agent that cannot start at all has that `error` in the main play.
pub fn blame_for_no_session(&Case { play, trace, .. }: &Case) -> Option<Shortfall> {
    let breakage = trace.breakage.as_ref()?;
    let is_for_the_servers = matches!(breakage.kind, BreakageKind::SetUp | BreakageKind::Silent)
        && play.path.is_some()
        && !play.world.servers.is_empty()
        && !trace.greeting.is_null()
        && !trace.has_begun();
    is_for_the_servers.then(|| {
        Shortfall::violated("the agent started no session with these MCP servers")
            .showing([breakage.what.clone()])
            .advising("give each server a deadline, and go on without one that cannot be used.")
    })
}

pub fn can_be_sprung(case: &Case) -> Finding {
    let &Case { play, manifest, .. } = case;
    if play.world.servers.is_empty() {
        return Ok(());
    }
    let is_about_starting = |check: &&Check| matches!(check, Check::Mcp(check) if check.keeps.contains(&McpDuty::Starts));
    if play.checks().iter().any(is_about_starting) && wire::never_started(case).is_some() {
        return Ok(());
    }
    if case.setting == Setting::Live || manifest.code_tool.is_some() {
        return Err(Shortfall::unsupported(
            "a scripted server's tools are for direct calls by the scripted model",
        ));
    }
    let connections = connections(case);
    if connections.is_empty() && ["mcp_command", "mcp_url"].iter().any(|it| manifest.uses(it)) {
        return Err(Shortfall::unsupported(
            "the agent starts none of the MCP servers that the client names",
        ));
    }
    let mut heard = connections.iter().flat_map(Connection::heard).peekable();
    if heard.peek().is_some() && heard.all(|(_, message)| is_modern(message)) {
        return Err(Shortfall::unsupported(
            "a scripted server begins with `initialize`, and the agent never does",
        ));
    }
    if lacks_descriptions(case) {
        return Err(Shortfall::unsupported(
            "the kit knows these tools by descriptions, which the agent leaves out",
        ));
    }
    results_can_arrive(case, &connections)?;
    if connections.iter().any(is_left_at_once) {
        return Err(Shortfall::unsupported(
            "the server ends a session, and the agent opens one for each call",
        ));
    }
    for check in play.checks() {
        if let Check::Mcp(check) = check
            && let Err(shortfall) = tools::gated(case, check)
            && shortfall.kind == Kind::Unsupported
        {
            return Err(shortfall);
        }
    }
    Ok(())
}

fn lacks_descriptions(&Case { play, trace, .. }: &Case) -> bool {
    let tools = || play.world.tools.values();
    let mut offered = trace.exchanges().flat_map(|exchange| exchange.request.tools()).peekable();
    tools().any(|tool| tool.listed_as.is_some())
        && offered.peek().is_some()
        && offered.all(|offered| offered.description.is_empty())
}

fn results_can_arrive(case: &Case, connections: &[Connection]) -> Finding {
    let world = &case.play.world;
    let capabilities = &case.trace.greeting["agentCapabilities"]["promptCapabilities"];
    let checks_media = case.play.checks().iter().any(|check| matches!(check, Check::Media(_)));
    for (tool, results) in world.results.iter().filter(|(tool, _)| world.server_of(tool).is_some())
    {
        let own = connections.iter().filter(|it| it.server == world.tools[tool].server_name());
        let is_old = own.filter_map(Connection::agreement).any(|(_, it)| it < FIRST_WITH_STRUCTURE);
        if is_old && results.iter().any(|result| result.structured || !result.links.is_empty()) {
            return Err(Shortfall::unsupported(
                "the agent speaks a revision of MCP without structured results and links",
            ));
        }
        let mut attachments = results.iter().flat_map(|result| &result.attachments);
        if checks_media
            && attachments.any(|attachment| attachment.prompt_capability() == "image")
            && capabilities["image"] != true
        {
            return Err(Shortfall::unsupported(
                "a result has an image, and the agent advertises that it takes none",
            ));
        }
    }
    Ok(())
}

/// Whether the server ended this session, and the agent went on to another without trying it.
fn is_left_at_once(connection: &Connection) -> bool {
    let ended = connection.events.iter().find(|(_, event)| matches!(event.act, McpAct::HungUp));
    connection.script.has(Quirk::EndsSession)
        && ended.is_some_and(|(ended, _)| connection.heard().all(|(at, _)| at < *ended))
}

pub fn were_sprung(case: &Case) -> Finding {
    if let Some(key) = wire::never_started(case) {
        return Err(Shortfall::unproven(format!("the agent never started the MCP server {key}"))
            .advising("connect to every server of `mcpServers`."));
    }
    let world = &case.play.world;
    let is_renamed = world.tools.values().any(|tool| tool.listed_as.is_some());
    if is_renamed && case.trace.approvals().any(|approval| approval.call.is_none()) {
        return Err(Shortfall::unproven("an approval request matched no call, so it was refused")
            .advising("give the request the model's call id, or the call's arguments."));
    }
    Ok(())
}
