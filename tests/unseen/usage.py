"""Tells the client how much of the model's context the conversation takes."""

import json

from compaction import size
from state import Actor


def report(lead: Actor, counted: int | None = None) -> None:
    """Gives the service's count if there is one, or else an estimate at the rate of its last."""
    session = lead.session
    tools = sum(len(tool.description) + len(json.dumps(tool.schema)) for tool in lead.tools)
    chars = len(lead.system) + tools + size(lead.history)
    if counted:
        session.tokens_per_char = counted / chars
    used = round(chars * session.tokens_per_char)
    session.notify({"sessionUpdate": "usage_update", "used": used, "size": session.settings.context_tokens})
