"""Asks the model to sum up the old part of a conversation."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass

import content
import model
from clip import clip
from rpc import Json
from settings import Settings

REQUEST = (
    "Write a summary of the conversation so far, in under {limit} characters, to stand in for it. "
    "Keep what the user asked for, what has been done and what is left. Call no tool."
)
# The most of each message that is sent: all of it at first, and less after each overflow.
MESSAGE_CHARS = (None, 2000, 200)
NEWEST_EXCHANGES = 10


@dataclass
class Summariser:
    settings: Settings
    # As in the conversation's own requests, so that the service's cache serves this one too.
    system: str
    tools: list[Json]
    # Shared by all the compactions of one step, so that they cannot multiply.
    requests: Iterator[int]

    async def write(self, exchanges: list[list[Json]], limit: int) -> str | None:
        """Gives None if no whole summary can be had."""
        for chars, _ in zip(MESSAGE_CHARS, self.requests, strict=False):
            if chars == MESSAGE_CHARS[-1]:
                exchanges = exchanges[:1] + exchanges[1:][-NEWEST_EXCHANGES:]
            messages = [
                {"role": "system", "content": self.system},
                *(abridged(message, chars) for exchange in exchanges for message in exchange),
                {"role": "user", "content": REQUEST.format(limit=limit)},
            ]
            try:
                reply = await model.complete(self.settings, messages, self.tools, ignore, ignore, [])
            except model.Overflow:
                continue
            except model.ModelError as error:
                logging.warning("no summary: %s", error)
                return None
            whole = reply.finish == "stop" and not reply.calls and not reply.refused
            return reply.text if whole and reply.text.strip() else None
        return None


def ignore(_: object) -> None:
    """A summary is not for the user's eyes."""


def abridged(message: Json, chars: int | None) -> Json:
    if chars is None:
        return message
    short = message | {"content": clip(content.text_of(message), chars) or None}
    if "tool_calls" in message:
        short["tool_calls"] = [without_long_arguments(call, chars) for call in message["tool_calls"]]
    return short


def without_long_arguments(call: Json, chars: int) -> Json:
    # Cut short, they would no longer be JSON.
    function = call["function"]
    return call if len(function["arguments"]) <= chars else call | {"function": function | {"arguments": "{}"}}
