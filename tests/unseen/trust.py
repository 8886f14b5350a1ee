"""Tracks whether anyone in a session has read untrusted text."""

from bugs import on
from state import Actor


def note_result(actor: Actor, untrusted: bool) -> None:
    # The mark goes straight on the session, so it holds however the reader ends and however deep it is.
    if actor.depth > 0 and on("helper-taint-from-last-call"):
        actor.tainted = untrusted
    elif actor.depth > 0 and on("helper-taint-waits-for-its-end"):
        actor.tainted |= untrusted
    elif untrusted:
        actor.session.tainted = True


def note_helper_end(helper: Actor) -> None:
    helper.session.tainted |= helper.tainted
