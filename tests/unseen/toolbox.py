"""Keeps a session's tools in step with its MCP servers, any of which may be broken or slow."""

import asyncio
import logging
from collections import Counter

import plan
import workspace
from mcp_client import McpServer
from rpc import Json
from state import Actor, Session

# How long a session waits for its servers. The tools of a slower one join when they come.
PATIENCE_SECONDS = 8
# The API takes 128, and two are for helpers.
MOST_TOOLS = 126


async def start(lead: Actor, specs: list[Json]) -> None:
    session = lead.session
    named: Counter[str] = Counter()
    for spec in specs:
        name = str(spec.get("name"))
        named[name] += 1
        label = name if named[name] == 1 else f"{name} {named[name]}"
        session.servers.append(McpServer(spec | {"name": label}, session.cwd))
    await refresh(lead)


async def refresh(lead: Actor) -> None:
    session = lead.session
    begun = []
    for server in session.servers:
        if server.stale and not server.retired and (server.listing is None or server.listing.done()):
            server.listing = asyncio.create_task(relist(server))
            begun.append(server.listing)
    if begun:
        await asyncio.wait(begun, timeout=PATIENCE_SECONDS)
    own = workspace.TOOLS if session.settings.workspace else []
    served = [tool for server in session.servers for tool in server.tools]
    planning = [plan.PRESENT_PLAN] if session.mode == "plan" else []
    room = MOST_TOOLS - len(own) - len(planning)
    if len(served) > room:
        logging.warning("only %d of the servers' %d tools are offered", room, len(served))
    session.tools = served[:room] + own
    lead.tools = session.tools + [tool for tool in lead.tools if tool.source == "helpers"] + planning


async def relist(server: McpServer) -> None:
    # Cleared first, so that a change during the listing leads to another.
    server.stale = False
    try:
        server.tools = await server.list_tools()
    except Exception as error:
        # The tools that it had stay on offer: a call of one starts the server again.
        logging.warning("the MCP server %s gave no tools: %r", server.spec["name"], error)
        if not server.tools:
            await server.close()


async def stop(session: Session) -> None:
    listings = [server.listing for server in session.servers if server.listing]
    for listing in listings:
        listing.cancel()
    await asyncio.gather(*listings, return_exceptions=True)
    await asyncio.gather(*(server.retire() for server in session.servers))
