"""Puts a Chat Completions reply together from its server-sent events."""

import asyncio
import codecs
import json
import re
import uuid
from collections.abc import AsyncIterator
from dataclasses import dataclass, field

from bugs import on
from rpc import Json


@dataclass
class Call:
    id: str
    name: str = ""
    arguments: str = ""
    gated: bool = False
    started: bool = False
    result: str | None = None
    images: list[Json] = field(default_factory=list)
    failed: bool = False
    refused: bool = False
    interrupted: bool = False
    # Whether it is a change to a file that was cancelled while it awaited approval.
    withdrawn: bool = False
    # Its run, if that began while the reply was still streaming.
    head_start: asyncio.Task[None] | None = None

    def parsed(self) -> Json | None:
        try:
            # A tool without parameters is sometimes called with no text at all.
            value = json.loads(self.arguments or "{}")
        except ValueError:
            return None
        return value if isinstance(value, dict) else None

    def mend(self) -> None:
        """Closes a string and an object that were left open."""
        for ending in ("", "}", '"}'):
            if Call(self.id, self.name, self.arguments + ending).parsed() is not None:
                self.arguments += ending
                return


@dataclass
class Reply:
    text: str = ""
    # The reasoning that came with the latest event.
    thought: str = ""
    finish: str | None = None
    refused: bool = False
    # The tokens of the request and the reply together, if the service says.
    tokens: int | None = None
    by_index: dict[int, Call] = field(default_factory=dict)
    # Calls that were collected before this stream began.
    earlier: list[Call] = field(default_factory=list)

    @property
    def calls(self) -> list[Call]:
        return self.earlier + [self.by_index[index] for index in sorted(self.by_index)]

    def add(self, choice: Json) -> str:
        """Takes in one event's choice, and returns the text that is new."""
        delta = choice.get("delta") or {}
        # Services differ in what they call it, and some send both.
        self.thought = delta.get("reasoning_content") or delta.get("reasoning") or ""
        if on("reasoning-field-unread"):
            self.thought = delta.get("reasoning_content") or ""
        self.finish = choice.get("finish_reason") or self.finish
        if on("refusal-forgotten-at-next-event"):
            self.refused = False
        self.refused |= bool(delta.get("refusal"))
        if not on("content-filter-is-no-refusal"):
            self.refused |= self.finish == "content_filter"
        fragments = delta.get("tool_calls") or []
        for fragment in fragments[:1] if on("one-call-per-event") else fragments:
            self.add_fragment(fragment)
        if choice.get("finish_reason") and on("last-events-text-dropped"):
            return ""
        if self.text and on("only-first-piece-kept"):
            return ""
        text = (delta.get("content") or "") + (delta.get("refusal") or "")
        self.text += text
        return text

    def salvage_calls(self, names: set[str]) -> None:
        """Takes up the calls that the model wrote into its text as JSON."""
        for brace in re.finditer(r"\{", self.text):
            try:
                value, _ = json.JSONDecoder().raw_decode(self.text, brace.start())
            except ValueError:
                continue
            if str(value.get("name")) in names and "arguments" in value:
                given = value["arguments"]
                function = {"name": value["name"], "arguments": given if isinstance(given, str) else json.dumps(given)}
                self.add_fragment({"index": len(self.by_index), "function": function})

    def add_fragment(self, fragment: Json) -> None:
        index = fragment.get("index", 0)
        if index not in self.by_index:
            self.by_index[index] = Call(fragment.get("id") or f"call_{uuid.uuid4().hex[:16]}")
        call = self.calls[-1] if on("fragments-join-newest-call") else self.by_index[index]
        function = fragment.get("function") or {}
        call.name = call.name or function.get("name") or ""
        call.arguments += function.get("arguments") or ""


async def events(chunks: AsyncIterator[bytes]) -> AsyncIterator[str]:
    """Yields the data of each whole event."""
    # The network may split the stream anywhere, even inside a character.
    decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
    pending, data = "", []
    async for chunk in chunks:
        pending += decoder.decode(chunk, final=on("chunks-decoded-one-by-one"))
        *lines, pending = re.split(r"\r?\n", pending)
        if on("events-split-at-unicode-breaks"):
            lines = "".join(f"{line}\n" for line in lines).splitlines()
        for line in lines:
            if line.startswith("data:"):
                data.append(line[5:].removeprefix(" "))
            elif not line and data:
                yield "\n".join(data)
                data = []
