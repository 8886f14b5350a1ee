"""Tracks whether anyone in a session has read untrusted text."""

from pathlib import Path

from bugs import on
from state import Actor, Session

TAINTED_FOLDERS: set[Path] = set()


class Untrusted(str):
    """The answer of a helper that has read untrusted text."""


def tainted(session: Session) -> bool:
    served = any(server.served_untrusted for server in session.servers)
    return session.tainted or served or session.cwd in TAINTED_FOLDERS


def shows_in_history(actor: Actor) -> bool:
    """Whether the actor's history holds a call of an untrusted tool."""
    called = {call["function"]["name"] for message in actor.history for call in message.get("tool_calls", [])}
    return any(tool.untrusted and tool.name in called for tool in actor.tools)


def travels_with_answer() -> bool:
    """Whether a helper's taint is its own until it has answered."""
    return on("cut-answer-loses-its-mark") or on("taint-travels-only-with-an-answer")


def note_result(actor: Actor, untrusted: bool) -> None:
    # The mark goes straight on the session, so it holds however the reader ends and however deep it is.
    if actor.depth > 0 and on("helper-taint-from-last-call"):
        actor.tainted = untrusted
    elif actor.depth > 0 and (on("helper-taint-waits-for-its-end") or travels_with_answer()):
        actor.tainted |= untrusted
    elif untrusted and actor.parent and on("taint-climbs-one-level"):
        actor.tainted = actor.parent.tainted = True
        actor.session.tainted |= actor.parent.depth == 0
    elif untrusted:
        actor.session.tainted = True
        if on("last-helper-sets-the-taint"):
            actor.tainted = True
        if on("taint-kept-by-folder"):
            TAINTED_FOLDERS.add(actor.session.cwd)


def note_helper_start(helper: Actor) -> None:
    if on("last-helper-sets-the-taint"):
        helper.tainted = helper.session.tainted


def note_helper_end(helper: Actor, parent: Actor, answered: bool) -> None:
    if answered and on("cut-answer-loses-its-mark"):
        # The answer carries the taint.
        return
    if not answered and on("taint-travels-only-with-an-answer"):
        return
    if on("last-helper-sets-the-taint"):
        parent.tainted = helper.session.tainted = helper.tainted
    if not on("taint-climbs-one-level"):
        helper.session.tainted |= helper.tainted
