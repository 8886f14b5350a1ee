"""The slash commands, which the agent carries out itself."""

import compaction
import loop
import usage
from bugs import on
from rpc import Json
from settings import SUMMARY_REQUESTS
from state import Actor, Session

COMMANDS = [{"name": "compact", "description": "Shorten what the model is sent of this conversation"}]


def announce(session: Session) -> None:
    session.notify({"sessionUpdate": "available_commands_update", "availableCommands": COMMANDS})


def asks_to_compact(said: str | list[Json]) -> bool:
    return isinstance(said, str) and said.strip() == "/compact"


async def compact(lead: Actor) -> str:
    # No task is under way, so no prompt has to be kept word for word.
    lead.prompt = None
    shorter = bool(lead.history) and await compaction.shorten(lead, loop.summariser(lead, SUMMARY_REQUESTS))
    if not on("manual-compaction-keeps-the-count"):
        usage.report(lead)
    text = "The conversation was compacted." if shorter else "There is nothing to compact."
    lead.session.journal.begin_message("agent")
    lead.session.update("agent_message_chunk", content={"type": "text", "text": text})
    return "end_turn"
