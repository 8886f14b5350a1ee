"""Brings a saved session back, wherever its process was stopped."""

import dataclasses
from pathlib import Path

from bugs import on
from content import text_of, text_part
from journal import Saved
from rpc import Json
from state import Actor, Session

INTERRUPTED = "Error: the agent was stopped before this call had a result. Check whether it took effect."


def restore(lead: Actor, saved: Saved) -> None:
    session = lead.session
    session.mode = saved.state["mode"]
    if not session.settings.model_named and not on("resume-forgets-the-model"):
        model = saved.state.get("model", session.settings.model)
        session.settings = dataclasses.replace(session.settings, model=model)
    session.stuck_acting = saved.cancelled_acting and session.mode != "plan"
    session.helpers = saved.helpers
    session.helpers_named = saved.state.get("helpers_named", 0)
    session.tainted = saved.state["tainted"]
    session.standing.update(saved.state["standing"])
    lead.digests = {Path(path): digest for path, digest in saved.state["digests"].items()}
    lead.history = with_every_result(saved.history, saved.results)
    for update in endings(saved.messages):
        saved.messages[-1].append(update)
        session.journal.note_update(update)


def take_helpers_message(saved: Saved) -> None:
    """Leaves nothing of the conversation but what its newest helper was told last."""
    history = list(saved.helpers.values())[-1]["history"]
    text = text_of([message for message in history if message["role"] == "user"][-1])
    saved.history = [{"role": "user", "content": text}]
    saved.messages = [[{"sessionUpdate": "user_message_chunk", "content": text_part(text)}]]


def with_every_result(history: list[Json], results: dict[str, str]) -> list[Json]:
    """No call is run again: one that was under way may have taken effect."""
    open_calls = history[-1].get("tool_calls", []) if history else []
    ids = [call["id"] for call in open_calls]
    return history + [{"role": "tool", "tool_call_id": each, "content": results.get(each, INTERRUPTED)} for each in ids]


def endings(messages: list[list[Json]]) -> list[Json]:
    """A final status for each call that the user last saw pending or in progress."""
    updates = [update for message in messages for update in message if "toolCallId" in update]
    latest = {update["toolCallId"]: update["status"] for update in updates}
    content = [{"type": "content", "content": {"type": "text", "text": INTERRUPTED}}]
    return [
        {"sessionUpdate": "tool_call_update", "toolCallId": call_id, "status": "failed", "content": content}
        for call_id, status in latest.items()
        if status in ("pending", "in_progress")
    ]


def replay(session: Session, saved: Saved) -> None:
    messages = saved.messages[-100:] if on("replay-stops-at-a-hundred") else saved.messages
    for message in messages:
        for update in message:
            session.notify(update)
