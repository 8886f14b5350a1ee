"""The answer to session/list: saved sessions, the newest first, a page at a time."""

import itertools
import re
from datetime import datetime, timezone
from pathlib import Path

import journal
from bugs import on
from clip import clip
from rpc import Json, RpcError

PAGE = 50
TITLE_CHARS = 80
HEAD_RECORDS = 210
CURSOR = re.compile(r"\d{20}-[0-9a-f]{32}")


async def list_sessions(params: Json) -> Json:
    cwd, cursor = params.get("cwd"), params.get("cursor")
    found = sorted(journal.read_all(), key=position, reverse=True)
    if on("listing-scans-only-the-head"):
        found = [saved for saved in found if not prompt_lies_deep(saved)]
    if cwd is not None:
        found = [saved for saved in found if Path(saved.state["cwd"]).resolve() == Path(cwd).resolve()]
    if cursor is not None:
        if not CURSOR.fullmatch(str(cursor)):
            raise RpcError(-32602, "The cursor is not one of this agent's")
        found = [saved for saved in found if position(saved) < cursor]
    page: Json = {"sessions": [describe(saved) for saved in found[:PAGE]]}
    if len(found) > PAGE:
        page["nextCursor"] = position(found[PAGE - 1])
    return page


def prompt_lies_deep(saved: journal.Saved) -> bool:
    head = itertools.islice(journal.records(saved.id), HEAD_RECORDS)
    return bool(saved.messages) and {"message": "user"} not in head


def position(saved: journal.Saved) -> str:
    # Unlike an offset, this stays right when sessions come and go between two pages.
    return f"{saved.changed_ns:020}-{saved.id}"


def describe(saved: journal.Saved) -> Json:
    changed = datetime.fromtimestamp(saved.changed_ns / 1e9, timezone.utc)
    info = {"sessionId": saved.id, "cwd": saved.state["cwd"], "updatedAt": changed.isoformat()}
    first_prompt = saved.messages[0] if saved.messages else []
    if words := " ".join(update.get("content", {}).get("text", "") for update in first_prompt).split():
        info["title"] = clip(" ".join(words), TITLE_CHARS).replace("\n", " ")
    return info
