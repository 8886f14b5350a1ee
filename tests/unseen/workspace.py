"""The tools that work on the session's folder: read, write, edit and shell."""

import asyncio
import contextlib
import os
import re
import shutil
import signal
import subprocess
import tempfile
import uuid
from pathlib import Path

from bugs import on
from rpc import Json
from settings import RESULT_CHARS
from state import Actor, Tool, ToolError, string_schema

# The file tools never await between looking at a file and changing it, so no two of them interleave.


def locate(actor: Actor, arguments: Json) -> Path:
    path: Path = (actor.session.cwd / arguments["path"]).resolve()
    if not path.is_relative_to(actor.session.cwd):
        raise ToolError(f"{arguments['path']} is outside the working folder.")
    if path.exists() and not path.is_file():
        raise ToolError(f"{arguments['path']} is not a regular file.")
    return path


def store(path: Path, data: bytes) -> None:
    if path.exists() and on("overwrite-keeps-old-tail"):
        # In place, so that the file keeps its owner and its links.
        with path.open("r+b") as file:
            file.write(data)
        return
    # Written beside the file and renamed, so that a failure leaves no half file.
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        draft.write_bytes(data)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def stamp(path: Path) -> int | None:
    return int(path.stat().st_mtime) if path.exists() else None


def note_seen(actor: Actor, path: Path, data: bytes) -> None:
    actor.seen[path] = data
    if on("freshness-by-whole-seconds"):
        actor.stamps[path] = stamp(path)


def has_changed(actor: Actor, path: Path) -> bool:
    if on("freshness-by-whole-seconds"):
        return stamp(path) != actor.stamps[path]
    return path.read_bytes() != actor.seen[path]


async def read(actor: Actor, arguments: Json) -> str:
    path = locate(actor, arguments)
    actor.spellings.add(arguments["path"])
    if not path.exists():
        # Absence is something seen too: another may create the file before this actor writes it.
        note_seen(actor, path, b"")
        raise ToolError(f"{arguments['path']} does not exist.")
    note_seen(actor, path, path.read_bytes())
    return actor.seen[path].decode(errors="replace")


def require_fresh(actor: Actor, arguments: Json) -> None:
    path = locate(actor, arguments)
    if on("views-kept-by-spelling") and arguments["path"] not in actor.spellings:
        return
    if path in actor.seen and path.exists() and has_changed(actor, path):
        raise ToolError(f"conflict: {arguments['path']} has changed since you read it. Read it again.")


def check_write(actor: Actor, arguments: Json) -> None:
    require_fresh(actor, arguments)
    if on("write-probe-creates-file"):
        path = locate(actor, arguments)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.open("ab").close()


async def write(actor: Actor, arguments: Json) -> str:
    # Checked again, because the file may have changed while the user was deciding.
    if not on("freshness-checked-before-approval-only"):
        require_fresh(actor, arguments)
    path, data = locate(actor, arguments), arguments["text"].encode()
    store(path, data)
    note_seen(actor, path, data)
    actor.spellings.add(arguments["path"])
    return f"Wrote {arguments['path']}."


def prepare_edit(actor: Actor, arguments: Json) -> None:
    if on("edits-prepared-side-by-side"):
        path = locate(actor, arguments)
        actor.edit_bases[path] = path.read_bytes()


async def edit(actor: Actor, arguments: Json) -> str:
    path, old = locate(actor, arguments), arguments["old"].encode()
    before = path.read_bytes()
    if on("edit-starts-from-last-read"):
        before = actor.seen.get(path, before)
    if on("edits-prepared-side-by-side"):
        before = actor.edit_bases[path]
    if not old or before.count(old) != 1:
        raise ToolError(f"conflict: `old` must occur exactly once in {arguments['path']}.")
    new = arguments["new"].encode()
    after = re.sub(re.escape(old), new, before) if on("edit-reads-new-text-as-template") else before.replace(old, new)
    store(path, after)
    # An edit does not show the rest of the file, so a view that was out of date stays so.
    up_to_date = actor.seen.get(path) == before or on("edit-renews-stale-view")
    if up_to_date and not on("edit-starts-from-last-read"):
        note_seen(actor, path, after)
    return f"Edited {arguments['path']}."


async def shell(actor: Actor, arguments: Json) -> str:
    # A file, because a background job would hold a pipe open after the command has ended.
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(
            ["/bin/sh", "-c", arguments["command"]],
            cwd=actor.session.cwd,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        try:
            async with asyncio.timeout(actor.session.settings.timeout):
                status = await asyncio.to_thread(process.wait)
        except TimeoutError as error:
            raise ToolError("the command timed out and was ended.") from error
        finally:
            end(process)
        output.seek(0)
        text = output.read(4 * RESULT_CHARS).decode(errors="replace")
    if status != 0:
        raise ToolError(f"the command exited with status {status}.\n{text}")
    return text


def end(process: subprocess.Popen[bytes]) -> None:
    if on("only-the-shell-is-killed"):
        process.kill()
        return
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGTERM if on("command-only-asked-to-end") else signal.SIGKILL)


TOOLS = [
    Tool(
        name="read",
        description="Read a text file in the working folder.",
        schema=string_schema("path"),
        run=read,
        plain_name="read",
        source="workspace",
        kind="read",
        read_only=True,
        parallel=True,
    ),
    Tool(
        name="write",
        description="Create or replace a text file in the working folder.",
        schema=string_schema("path", "text"),
        run=write,
        plain_name="write",
        source="workspace",
        kind="edit",
        gated=True,
        precheck=check_write,
    ),
    Tool(
        name="edit",
        description="Replace the one occurrence of `old` in a file with `new`.",
        schema=string_schema("path", "old", "new"),
        run=edit,
        plain_name="edit",
        source="workspace",
        kind="edit",
        gated=True,
        precheck=prepare_edit,
    ),
    Tool(
        name="shell",
        description="Run a shell command in the working folder. Its background jobs end with it.",
        schema=string_schema("command"),
        run=shell,
        plain_name="shell",
        source="workspace",
        kind="execute",
        gated=True,
    ),
]
