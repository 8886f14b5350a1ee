"""A session's modes, and what the plan mode forbids."""

from rpc import Json, RpcError
from state import Session, Tool, ToolError

MODES = [
    {"id": "default", "name": "Default", "description": "Makes changes, and asks before risky ones"},
    {"id": "plan", "name": "Plan", "description": "Only reads"},
]
PLAN_NOTE = "The session is in plan mode: read and propose. Calls that change anything are refused."


def describe(session: Session) -> Json:
    return {"currentModeId": session.mode, "availableModes": MODES}


def switch(session: Session, mode: object) -> None:
    if mode not in [each["id"] for each in MODES]:
        raise RpcError(-32602, f"There is no mode {mode}")
    session.mode = str(mode)
    session.save()


def require_allowed(session: Session, tool: Tool) -> None:
    # A helper may start, since its own calls come through here too.
    if session.mode == "plan" and not tool.read_only and tool.source != "helpers":
        raise ToolError("the session is in plan mode, which is read-only, so the call did not run.")


def instructed(session: Session, system: str) -> str:
    return f"{system}\n\n{PLAN_NOTE}" if session.mode == "plan" else system
