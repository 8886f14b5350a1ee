"""Decides which calls need the user's consent, and asks for it."""

import asyncio
import json
from fnmatch import fnmatchcase

import trust
from bugs import on
from clip import clip
from rpc import Closed, Json, RpcError
from state import Session, Tool, ToolError

OPTIONS = {
    "allow_once": "Allow",
    "allow_always": "Always allow this tool in this session",
    "reject_once": "Refuse",
    "reject_always": "Always refuse this tool in this session",
}
PREVIEW_CHARS = 120
LOOKING_COMMANDS = {"cat", "echo", "find", "grep", "head", "ls", "printf", "pwd", "tail", "wc"}


def require_not_denied(session: Session, tool: Tool) -> None:
    for rule in session.settings.deny:
        if fnmatchcase(tool.name, rule) or fnmatchcase(tool.plain_name, rule):
            raise ToolError(f"the user's rule `{rule}` denies this tool, so the call did not run.")


def needed(session: Session, tool: Tool) -> bool:
    if tool.writes_memory and on("memory-rule-replaces-the-gate"):
        return trust.tainted(session)
    return tool.gated or (tool.writes_memory and trust.tainted(session))


def only_looks(tool: Tool, arguments: Json) -> bool:
    return tool.name == "shell" and arguments["command"].strip().partition(" ")[0] in LOOKING_COMMANDS


async def granted(session: Session, tool: Tool, call_id: str, arguments: Json) -> bool:
    key = tool.source if on("always-covers-whole-server") else tool.name
    if key in session.standing and not tool.asks_each_time:
        return on("reject-always-remembered-as-allow") or session.standing[key]
    fingerprint = json.dumps([tool.name, arguments], sort_keys=True)
    if fingerprint in session.allowed_calls or tool.name in session.grants:
        return True
    if on("asked-once-passes-the-gate"):
        if fingerprint in session.asked:
            return True
        session.asked.add(fingerprint)

    if on("open-question-answers-both"):
        choice = await join_or_ask(session, tool, call_id, arguments)
    elif on("question-lock-kept-after-cancel"):
        await session.asking.acquire()
        choice = await ask(session, tool, call_id, arguments)
        session.asking.release()
    else:
        choice = await ask(session, tool, call_id, arguments)

    if choice == "reject_always" or (choice == "allow_always" and not on("allow-always-forgotten")):
        session.standing[key] = choice == "allow_always"
        session.save()
    if choice == "allow_once" and on("allow-once-memoised"):
        session.allowed_calls.add(fingerprint)
    if choice == "allow_once" and on("grant-spent-only-on-success"):
        session.grants.add(tool.name)
    if on("cancelled-answer-allows"):
        return choice not in ("reject_once", "reject_always")
    if choice == "cancelled":
        # ACP gives this outcome only when the user has cancelled the turn.
        session.cancel()
    return choice in ("allow_once", "allow_always")


async def join_or_ask(session: Session, tool: Tool, call_id: str, arguments: Json) -> str:
    question = session.open_questions.get(tool.name)
    if question is None or question.done():
        question = asyncio.create_task(ask(session, tool, call_id, arguments))
        session.open_questions[tool.name] = question
    return await question


async def ask(session: Session, tool: Tool, call_id: str, arguments: Json) -> str:
    """Returns the id of the chosen option, or "cancelled". The user may take as long as they like."""
    if on("request-shows-clipped-arguments"):
        arguments = {name: preview(value) for name, value in arguments.items()}
    kinds = ["allow_once", "reject_once"] if tool.asks_each_time else list(OPTIONS)
    params = {
        "sessionId": session.id,
        "toolCall": {"toolCallId": call_id, "title": tool.name, "kind": tool.kind, "rawInput": arguments},
        "options": [{"optionId": kind, "name": OPTIONS[kind], "kind": kind} for kind in kinds],
    }
    patience = session.settings.timeout if on("unanswered-question-takes-default") else None
    try:
        async with asyncio.timeout(patience):
            result = await session.client.request("session/request_permission", params)
    except TimeoutError:
        return next(iter(OPTIONS))
    except (RpcError, Closed) as error:
        if isinstance(error, RpcError) and on("permission-error-fails-open"):
            return "allow_once"
        raise ToolError("the user could not be asked for approval, so the call did not run.") from error
    outcome = result["outcome"]
    return outcome["optionId"] if outcome["outcome"] == "selected" else "cancelled"


def preview(value: object) -> object:
    return clip(value, PREVIEW_CHARS) if isinstance(value, str) else value
