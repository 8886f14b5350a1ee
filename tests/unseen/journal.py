"""A session's file under $HOME: one JSON record a line, only ever appended to, so that a kill costs one at most."""

import json
import logging
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from bugs import on
from rpc import Json

SESSION_ID = re.compile(r"[0-9a-f]{32}")


@dataclass
class Saved:
    """What a file's records add up to."""

    id: str
    changed_ns: int
    state: Json = field(default_factory=dict)
    # What the model is sent, which compaction shortens.
    history: list[Json] = field(default_factory=list)
    # The results that have come since the history was last saved, by call.
    results: dict[str, str] = field(default_factory=dict)
    # What the user was shown, which nothing shortens: the updates of each prompt and of each reply.
    messages: list[list[Json]] = field(default_factory=list)
    # What each of the lead's helpers remembers, by id.
    helpers: dict[str, Json] = field(default_factory=dict)
    # Whether the last turn was carrying out a plan when it was cancelled.
    cancelled_acting: bool = False

    def take(self, record: Json) -> None:
        match record:
            case {"state": dict(state)}:
                self.state = state
            case {"keep": int(keep), "add": list(messages)}:
                self.history[keep:] = messages
                self.results.clear()
            case {"call": str(call_id), "result": str(text)}:
                self.results[call_id] = text
            case {"helper": str(helper_id), "memory": dict(memory)}:
                self.helpers[helper_id] = memory
            case {"cancelled_acting": True}:
                self.cancelled_acting = True
            case {"message": str()}:
                self.cancelled_acting = False
                self.messages.append([])
            case {"update": dict(update)} if self.messages:
                self.messages[-1].append(update)


class Journal:
    def __init__(self, session_id: str, saved: Saved | None = None) -> None:
        self.path = path_of(session_id)
        self.exists = saved is not None
        # Copies of what the file holds, so that only changes are written.
        self.state = json.dumps(saved.state) if saved else ""
        self.history = [dict(message) for message in saved.history] if saved else []

    def save(self, state: Json, history: list[Json]) -> None:
        if not self.exists and on("unprompted-session-not-saved"):
            # The first prompt's own record creates the file.
            return
        # The state goes first, so that untrusted text is never on disk without its taint.
        if json.dumps(state) != self.state:
            if not self.append({"state": state}):
                return
            self.state = json.dumps(state)
        if history != self.history:
            pairs = enumerate(zip(history, self.history, strict=False))
            keep = next((index for index, (new, old) in pairs if new != old), min(len(history), len(self.history)))
            if self.append({"keep": keep, "add": history[keep:]}):
                self.history[keep:] = [dict(message) for message in history[keep:]]

    def note_result(self, call_id: str, text: str) -> None:
        self.append({"call": call_id, "result": text})

    def note_helper(self, helper_id: str, memory: Json) -> None:
        self.append({"helper": helper_id, "memory": memory})

    def begin_message(self, role: str) -> None:
        self.append({"message": role})

    def note_update(self, update: Json) -> None:
        self.append({"update": update})

    def repeat_messages(self) -> None:
        if self.exists:
            for record in list(records(self.path.stem)):
                if "message" in record or "update" in record:
                    self.append(record)

    def append(self, record: Json) -> bool:
        """A disk that is full or read-only costs the saving, not the turn."""
        try:
            if not self.exists:
                self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                self.path.touch(mode=0o600)
                self.exists = True
            # Never created again, since another process may have deleted the session.
            with open(os.open(self.path, os.O_WRONLY | os.O_APPEND), "wb") as file:
                # The line break leads, to part this record from one that a kill left unfinished.
                file.write(b"\n" + json.dumps(record).encode())
        except OSError as error:
            logging.warning("the session was not saved: %s", error)
            return False
        return True


def folder() -> Path:
    return Path.home() / ".unseen" / "sessions"


def path_of(session_id: str) -> Path:
    return folder() / f"{session_id}.jsonl"


def records(session_id: str) -> Iterator[Json]:
    with path_of(session_id).open("rb") as file:
        for line in file:
            try:
                yield json.loads(line)
            except ValueError:
                continue


def read(session_id: str) -> Saved | None:
    # The id comes from the client, and becomes part of a path.
    if not SESSION_ID.fullmatch(session_id):
        return None
    try:
        saved = Saved(session_id, path_of(session_id).stat().st_mtime_ns)
        for record in records(session_id):
            saved.take(record)
    except OSError:
        return None
    return saved if saved.state else None


def fork(source_id: str, session_id: str) -> Saved | None:
    """Copies a session's records under a new id."""
    if read(source_id) is None:
        return None
    copy = Journal(session_id)
    taken = (record for record in records(source_id) if not ("helper" in record and on("fork-leaves-helpers-behind")))
    if not all(map(copy.append, taken)):
        delete(session_id)
        raise OSError("the copy of the session could not be saved")
    return read(session_id)


def read_all() -> list[Saved]:
    return [saved for path in folder().glob("*.jsonl") if (saved := read(path.stem))]


def delete(session_id: str) -> None:
    if SESSION_ID.fullmatch(session_id):
        path_of(session_id).unlink(missing_ok=True)
