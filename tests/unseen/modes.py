"""A session's modes, and what each forbids or allows."""

from bugs import on
from rpc import Json, RpcError
from state import Actor, Session, Tool, ToolError

MODES = [
    {"id": "default", "name": "Default", "description": "Makes changes, and asks before risky ones"},
    {"id": "accept_edits", "name": "Accept edits", "description": "Also writes and edits files without asking"},
    {"id": "plan", "name": "Plan", "description": "Only reads"},
]
PLAN_NOTE = "The session is in plan mode: read and propose. Calls that change anything are refused."


def describe(session: Session) -> Json:
    return {"currentModeId": session.mode, "availableModes": MODES}


def switch(session: Session, mode: object) -> None:
    if mode not in [each["id"] for each in MODES]:
        raise RpcError(-32602, f"There is no mode {mode}")
    if mode == "plan" and session.stuck_acting:
        return
    session.has_planned |= session.mode == "plan"
    session.mode = str(mode)
    session.save()


def of(actor: Actor) -> str:
    """Helpers follow their session, at any depth, even if its mode changes while they work."""
    mode = actor.session.mode
    if mode == "plan" and actor.depth > 1 and on("plan-mode-stops-at-first-level"):
        return "default"
    if mode == "accept_edits" and actor.depth > 0 and on("helper-forgets-permissive-mode"):
        return "default"
    return mode


def require_allowed(actor: Actor, tool: Tool) -> None:
    if tool.kind == "edit" and on("plan-mode-lets-edits-through"):
        return
    # A helper may start, since its own calls come through here too.
    if of(actor) == "plan" and not tool.read_only and tool.source != "helpers":
        raise ToolError("the session is in plan mode, which is read-only, so the call did not run.")


def waives_approval(actor: Actor, tool: Tool) -> bool:
    refused_for_good = actor.session.standing.get(tool.name) is False
    return of(actor) == "accept_edits" and tool.kind == "edit" and not refused_for_good


def instructed(actor: Actor) -> str:
    return f"{actor.system}\n\n{PLAN_NOTE}" if of(actor) == "plan" else actor.system
