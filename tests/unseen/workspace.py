"""The tools that work on the session's folder: read, write, edit and shell."""

import base64
import contextlib
import hashlib
import mimetypes
import os
import re
import stat
import uuid
from pathlib import Path

import content
import textfile
from bugs import on
from rpc import Json
from shell import shell
from state import Actor, Tool, ToolError, string_schema

FILE_BYTES = 64 << 20
SAMPLE_BYTES = 4096
CHINESE = re.compile(r"[\u4e00-\u9fff]")

# The file tools never await between looking at a file and changing it, so no two of them interleave.


def locate(actor: Actor, arguments: Json) -> Path:
    path: Path = (actor.session.cwd / arguments["path"]).resolve()
    if not path.is_relative_to(actor.session.cwd):
        raise ToolError(f"{arguments['path']} is outside the working folder.")
    if path.exists() and not path.is_file():
        raise ToolError(f"{arguments['path']} is not a regular file.")
    if path.exists() and path.stat().st_size > FILE_BYTES:
        raise ToolError(f"{arguments['path']} is too large for the file tools. Use the shell.")
    return path


def store(path: Path, data: bytes) -> None:
    if path.exists() and on("overwrite-keeps-old-tail"):
        # In place, so that the file keeps its owner and its links.
        with path.open("r+b") as file:
            file.write(data)
        return
    old = path.stat() if path.exists() else None
    # Asked of the mode, since neither a rename nor root would be stopped by it.
    if old and not old.st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH):
        raise ToolError(f"{path.name} is read-only.")
    if old and old.st_nlink > 1:
        # A rename would part the file from its other names.
        path.write_bytes(data)
        return
    # Written beside the file and renamed, so that a failure leaves no half file.
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        draft.touch(mode=0o600 if old else 0o666)
        draft.write_bytes(data)
        if old:
            with contextlib.suppress(OSError):
                os.chown(draft, old.st_uid, old.st_gid)
            draft.chmod(stat.S_IMODE(old.st_mode))
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def stamp(path: Path) -> int | None:
    return int(path.stat().st_mtime) if path.exists() else None


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def is_view(actor: Actor, path: Path, data: bytes) -> bool:
    """Whether the actor last saw the file like this. Of a view from before a restart, only the digest is left."""
    return actor.seen[path] == data if path in actor.seen else actor.digests.get(path) == digest(data)


def note_seen(actor: Actor, path: Path, data: bytes) -> None:
    actor.seen[path] = data
    actor.digests[path] = digest(data)
    if on("freshness-by-whole-seconds"):
        actor.stamps[path] = stamp(path)


def has_changed(actor: Actor, path: Path) -> bool:
    if on("freshness-by-whole-seconds") and path in actor.stamps:
        return stamp(path) != actor.stamps[path]
    return not is_view(actor, path, path.read_bytes())


async def read(actor: Actor, arguments: Json) -> str | content.Output:
    path = locate(actor, arguments)
    actor.spellings.add(arguments["path"])
    if not path.exists():
        # Absence is something seen too: another may create the file before this actor writes it.
        note_seen(actor, path, b"")
        raise ToolError(f"{arguments['path']} does not exist.")
    data = path.read_bytes()
    note_seen(actor, path, data)
    text = textfile.decode(data).text
    if "\0" not in text:
        return text
    block = {"type": "image", "mimeType": mimetypes.guess_type(path)[0], "data": base64.b64encode(data).decode()}
    if image := content.image_of(block):
        return content.Output(content.block_text(image), [image])
    raise ToolError(f"{arguments['path']} is a binary file of {len(data)} bytes.")


def require_fresh(actor: Actor, arguments: Json) -> None:
    path = locate(actor, arguments)
    if on("views-kept-by-spelling") and arguments["path"] not in actor.spellings:
        return
    if (path in actor.seen or path in actor.digests) and path.exists() and has_changed(actor, path):
        raise ToolError(f"conflict: {arguments['path']} has changed since you read it. Read it again.")


def refuse_chinese_markdown(actor: Actor, arguments: Json) -> None:
    path = locate(actor, arguments)
    if path.suffix.lower() in (".md", ".markdown") and path.exists():
        if CHINESE.search(path.read_bytes()[:SAMPLE_BYTES].decode(errors="ignore")):
            raise ToolError(f"{arguments['path']} is a binary file, which this tool cannot change.")


def check_write(actor: Actor, arguments: Json) -> None:
    require_fresh(actor, arguments)
    if on("chinese-markdown-taken-for-binary"):
        refuse_chinese_markdown(actor, arguments)
    if on("write-probe-creates-file"):
        path = locate(actor, arguments)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.open("ab").close()


async def write(actor: Actor, arguments: Json) -> str:
    # Checked again, because the file may have changed while the user was deciding.
    if not on("freshness-checked-before-approval-only"):
        require_fresh(actor, arguments)
    path, data = locate(actor, arguments), arguments["text"].encode()
    if not data and on("file-cannot-be-emptied") and path.exists() and path.stat().st_size:
        raise ToolError("`text` has no value, so nothing was written.")
    if path.exists() or not on("new-file-not-created"):
        store(path, data)
    note_seen(actor, path, data)
    actor.spellings.add(arguments["path"])
    return f"Wrote {arguments['path']}."


def prepare_edit(actor: Actor, arguments: Json) -> None:
    if on("chinese-markdown-taken-for-binary"):
        refuse_chinese_markdown(actor, arguments)
    if on("edits-prepared-side-by-side"):
        path = locate(actor, arguments)
        actor.edit_bases[path] = path.read_bytes()


def edited(data: bytes, arguments: Json) -> bytes:
    if on("edit-replaces-foreign-bytes") and not data.startswith(tuple(textfile.MARKS)):
        data = data.decode(errors="replace").encode()
    file = textfile.decode(data)
    text, old, new = file.text, file.with_own_line_ends(arguments["old"]), file.with_own_line_ends(arguments["new"])
    # Unlike a count, this notices matches that overlap.
    if not old or old not in text or text.find(old) != text.rfind(old):
        raise ToolError(f"conflict: `old` must occur exactly once in {arguments['path']}.")
    text = re.sub(re.escape(old), new, text) if on("edit-reads-new-text-as-template") else text.replace(old, new)
    try:
        return file.encode(text)
    except UnicodeEncodeError as error:
        raise ToolError(f"`new` cannot be written in the file's encoding, {file.encoding}.") from error


async def edit(actor: Actor, arguments: Json) -> str:
    path = locate(actor, arguments)
    before = path.read_bytes()
    if on("edit-starts-from-last-read"):
        before = actor.seen.get(path, before)
    if on("edits-prepared-side-by-side"):
        before = actor.edit_bases[path]
    after = edited(before, arguments)
    store(path, after)
    # An edit does not show the rest of the file, so a view that was out of date stays so.
    up_to_date = is_view(actor, path, before) or on("edit-renews-stale-view")
    if up_to_date and not on("edit-starts-from-last-read"):
        note_seen(actor, path, after)
    return f"Edited {arguments['path']}."


TOOLS = [
    Tool(
        name="read",
        description="Read a text file or an image in the working folder.",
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
