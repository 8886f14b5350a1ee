"""Keeps the lead's helpers under ids, so that they can be asked again, even after a restart."""

import asyncio
import copy
from collections.abc import Awaitable
from pathlib import Path

from bugs import on
from state import Actor, Session, ToolError


def new_id(session: Session) -> str:
    session.helpers_named += 1
    return f"h{session.helpers_named}"


def keep(helper_id: str, helper: Actor) -> None:
    session = helper.session
    memory = {"history": helper.history, "digests": {str(path): digest for path, digest in helper.digests.items()}}
    session.helpers[helper_id] = memory
    # First, so that what the helper read is never on disk without its taint.
    session.save()
    session.journal.note_helper(helper_id, memory)


def recall(helper_id: str, helper: Actor) -> None:
    if memory := helper.session.helpers.get(helper_id):
        helper.history = copy.deepcopy(memory["history"])
        helper.digests = {Path(path): digest for path, digest in memory["digests"].items()}


async def signed(session: Session, helper_id: str, work: Awaitable[str]) -> str:
    """Adds the id to whatever comes of the work: a helper that failed or was stopped can go on too."""
    label = f"[helper id: {helper_id}]"
    try:
        return f"{await work}\n\n{label}"
    except (ToolError, asyncio.CancelledError) as error:
        if helper_id in session.helpers and not on("failed-helper-has-no-id"):
            error.add_note(label)
        raise
