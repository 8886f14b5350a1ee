"""What a session, and each participant in it, remembers."""

from __future__ import annotations

import asyncio
import itertools
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from bugs import on
from clip import CHARS_PER_TOKEN
from content import Output
from journal import Journal
from rpc import Json, Peer
from settings import HELPERS_PER_LEVEL, Settings

if TYPE_CHECKING:
    from mcp_client import McpServer


class ToolError(Exception):
    """A call failed or was refused. The text is meant for the model."""


class ToolCrash(Exception):
    """A failure that nothing turns into a result."""


@dataclass
class Tool:
    name: str
    description: str
    schema: Json
    run: Callable[[Actor, Json], Awaitable[str | Output]]
    # The name without the server's prefix, which is what the policy speaks of.
    plain_name: str
    source: str
    kind: str = "other"
    read_only: bool = False
    parallel: bool = False
    gated: bool = False
    # Whether an answer of the user's can hold for one call only.
    asks_each_time: bool = False
    writes_memory: bool = False
    # Whether its results may hold text from outside.
    untrusted: bool = False
    # Whether its server gave it a description.
    described: bool = True
    # Runs before the user is asked, to spare them a question about a call that cannot work.
    precheck: Callable[[Actor, Json], None] | None = None


def level_slots() -> dict[int, asyncio.Semaphore]:
    # One pool for each depth: with a single pool, helpers that wait for their own helpers could fill it.
    return defaultdict(lambda: asyncio.Semaphore(HELPERS_PER_LEVEL))


@dataclass(eq=False)
class Session:
    id: str
    # The working folder as the client spelt it.
    given_cwd: str
    settings: Settings
    client: Peer
    journal: Journal
    lead: Actor = field(init=False, repr=False)
    mode: str = "default"
    # Prompts take their turns in the order of their arrival.
    queue: asyncio.Lock = field(default_factory=asyncio.Lock)
    # How often the client has called a halt, by which a waiting prompt knows that it was meant too.
    stops: int = 0
    servers: list[McpServer] = field(default_factory=list)
    tools: list[Tool] = field(default_factory=list)
    tainted: bool = False
    cancelled: bool = False
    turn: asyncio.Task[str] | None = None
    # The user's "always" answers, by tool.
    standing: dict[str, bool] = field(default_factory=dict)
    tokens_per_char: float = 1 / CHARS_PER_TOKEN
    # What each of the lead's helpers remembers, by id, and how many ids have been given out.
    helpers: dict[str, Json] = field(default_factory=dict)
    helpers_named: int = 0
    allowed_calls: set[str] = field(default_factory=set)
    open_questions: dict[str, asyncio.Task[str]] = field(default_factory=dict)
    slots: dict[int, asyncio.Semaphore] = field(default_factory=level_slots)
    idle_helpers: list[Actor] = field(default_factory=list)
    turn_steps: Iterator[int] = field(default_factory=lambda: iter(()))
    asking: asyncio.Lock = field(default_factory=asyncio.Lock)
    # Whether the lead is waiting for the model.
    awaiting_reply: bool = False
    seen: dict[Path, bytes] = field(default_factory=dict)
    # The helpers that have been given a slot.
    started_helpers: list[asyncio.Task[str]] = field(default_factory=list)
    # The tools in the form in which the model is offered them.
    described: list[Json] = field(default_factory=list)
    # The calls that have been put to the user in this turn.
    asked: set[str] = field(default_factory=set)
    # What a helper has streamed since its request went out.
    helper_text: str = ""
    # The tools with an approval that has not been used up.
    grants: set[str] = field(default_factory=set)
    # Messages that are saved in place of so many at the start of the lead's history.
    uncompacted: list[Json] = field(default_factory=list)
    compacted_length: int = 0
    # Whether the session has been in plan mode since it was opened, and whether it can no longer get there.
    has_planned: bool = False
    stuck_acting: bool = False

    def __post_init__(self) -> None:
        self.cwd = Path(self.given_cwd).resolve()

    def save(self) -> None:
        state = {
            "cwd": self.given_cwd,
            "mode": self.mode,
            "model": self.settings.model,
            "helpers_named": self.helpers_named,
            "tainted": self.tainted,
            "standing": self.standing,
            "digests": {str(path): digest for path, digest in self.lead.digests.items()},
        }
        self.journal.save(state, self.history_to_save())

    def history_to_save(self) -> list[Json]:
        return self.uncompacted + self.lead.history[self.compacted_length :]

    def update(self, kind: str, /, **fields: object) -> None:
        """Shows the user a part of the conversation, which is saved first so that a replay has all that they saw."""
        update = {"sessionUpdate": kind, **fields}
        self.journal.note_update(update)
        self.notify(update)

    def notify(self, update: Json) -> None:
        self.client.notify("session/update", {"sessionId": self.id, "update": update})

    def stop(self, spare_turn: bool = False) -> None:
        """Cancels the turn, and the prompts that wait behind it."""
        self.stops += 1
        self.cancelled = True
        if not spare_turn:
            self.cancel()

    def cancel(self) -> None:
        self.cancelled = True
        while self.started_helpers:
            self.started_helpers.pop().cancel()
        if self.turn and not (self.awaiting_reply and on("cancel-polled-in-the-stream")):
            self.turn.cancel()


@dataclass
class Actor:
    """The lead, at depth 0, or a helper."""

    session: Session
    system: str
    tools: list[Tool]
    depth: int = 0
    history: list[Json] = field(default_factory=list)
    prompt: Json | None = None
    tainted: bool = False
    consented: bool = False
    # The results of the running batch, in the order in which they came.
    finished: list[str] = field(default_factory=list)
    # Each file as this actor last saw it, to notice what others have written since.
    seen: dict[Path, bytes] = field(default_factory=dict)
    # The same as digests, which are what a saved session keeps.
    digests: dict[Path, str] = field(default_factory=dict)
    # What is left for helpers' answers in the running step.
    answer_room: int = 0
    # The calls of the running batch.
    running: list[asyncio.Task[None]] = field(default_factory=list)
    # Who asked this helper.
    parent: Actor | None = None
    # The arguments of the calls that wait for approval, by tool.
    pending: dict[str, list[Json]] = field(default_factory=lambda: defaultdict(list))
    # For the helpers that this actor asks.
    slots: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(HELPERS_PER_LEVEL))
    # When each file had last been changed, as this actor saw it.
    stamps: dict[Path, int | None] = field(default_factory=dict)
    # The user's answers for the running reply, by tool.
    verdicts: dict[str, bool] = field(default_factory=dict)
    # The result of the latest call that failed.
    latest_failure: str = ""
    # For this actor's requests to MCP servers.
    request_ids: Iterator[int] = field(default_factory=lambda: itertools.count(1))
    # Each file as it was when the user was asked about an edit to it.
    edit_bases: dict[Path, bytes] = field(default_factory=dict)
    # The paths that this actor has read or written, as it spelt them.
    spellings: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        if on("file-views-kept-by-session"):
            self.seen = self.session.seen

    def hear(self, said: str | list[Json]) -> None:
        self.history.append({"role": "user", "content": said})
        if self.prompt is None or not on("compaction-pins-first-prompt"):
            self.prompt = self.history[-1]


def string_schema(*names: str) -> Json:
    properties = {name: {"type": "string"} for name in names}
    return {"type": "object", "properties": properties, "required": list(names)}
