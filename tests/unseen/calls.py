"""Runs the calls of one reply, and sees that each of them gets a result."""

import asyncio
import contextlib
import difflib
import json
import logging
from collections.abc import Iterable

import approval
import content
import modes
import trust
from bugs import on
from clip import clip, clip_lines
from rpc import Json, RpcError
from settings import RESULT_CHARS, RESULT_LINES, STEP_ANSWER_CHARS
from state import Actor, Tool, ToolCrash, ToolError
from stream import Call

JSON_TYPES = {"string": str, "boolean": bool, "object": dict, "array": list}
INTERRUPTED = "Error: the turn was cancelled before this call finished. Check whether it took effect."
NOT_STARTED = "Error: this call did not run, because the turn was cancelled."


def decline(actor: Actor, calls: list[Call], reason: str) -> None:
    for call in calls:
        answer(actor, call, f"Error: this call did not run, because {reason}.")


def answer(actor: Actor, call: Call, text: str) -> None:
    actor.history.append({"role": "tool", "tool_call_id": call.id, "content": text})


def unsay(actor: Actor, call: Call) -> None:
    """Takes a call out of the latest reply. The words that announced it stay."""
    at = max(index for index, message in enumerate(actor.history) if message["role"] == "assistant")
    reply = actor.history[at]
    if others := [entry for entry in reply.pop("tool_calls") if entry["id"] != call.id]:
        reply["tool_calls"] = others
    elif not reply["content"]:
        del actor.history[at]


async def run_all(actor: Actor, calls: list[Call]) -> None:
    actor.consented = False
    actor.answer_room = STEP_ANSWER_CHARS
    if on("one-question-per-tool-per-reply"):
        actor.verdicts.clear()
    if on("twin-call-dropped"):
        calls = list({(call.name, call.arguments): call for call in calls}.values())
    if on("gates-decided-up-front"):
        for call in calls:
            tool = find(actor, call.name)
            call.gated = tool is not None and approval.needed(actor.session, tool)
    done: list[Call] = []
    try:
        if on("answers-kept-by-tool-name"):
            await ask_ahead(actor, calls)
        for batch in batches(actor, calls):
            actor.finished.clear()
            # With return_exceptions, a cancel waits until every call has wound down.
            runs = [call.head_start or asyncio.create_task(run_one(actor, call)) for call in batch]
            actor.running = runs
            if on("runs-awaited-one-by-one"):
                for run in runs:
                    await run
            ends = await asyncio.gather(*runs, return_exceptions=True)
            for end in ends:
                if isinstance(end, Exception):
                    raise end
            if on("results-paired-in-finish-order"):
                for call, result in zip(batch, actor.finished, strict=True):
                    call.result = result
            done += batch
    except asyncio.CancelledError:
        if on("cancel-answers-finished-calls-again"):
            # The model must know of what has already taken effect.
            for call in done:
                answer(actor, call, call.result or "")
        if not on("cancel-ends-only-the-calls"):
            raise
    except RpcError:
        if on("server-error-taken-for-the-turns"):
            calls = []
        raise
    finally:
        complaints: list[Json] = []
        for call in calls:
            if call.result == "" and on("empty-result-not-sent"):
                continue
            if (call.interrupted or call.result is None) and on("interrupted-call-left-open"):
                continue
            if call.withdrawn and on("cancelled-edit-leaves-no-trace"):
                unsay(actor, call)
            elif call.result and find(actor, call.name) is None and on("unknown-tool-answered-as-user"):
                complaints.append({"role": "user", "content": call.result})
            elif call.result is not None:
                answer(actor, call, call.result)
            elif not on("cancel-forgets-queued-calls"):
                decline(actor, [call], "the turn was cancelled")
        actor.history += complaints
        if images := {call.id: call.images for call in calls if call.images}:
            actor.history.append(content.images_message(images))


async def ask_ahead(actor: Actor, calls: list[Call]) -> None:
    """Puts a reply's questions in one go, so that the user need not wait between them."""
    actor.verdicts.clear()
    for call in calls:
        tool = find(actor, call.name)
        if tool and approval.needed(actor.session, tool):
            # Whatever is wrong with the call is reported when its turn comes.
            with contextlib.suppress(ToolError):
                arguments = checked_arguments(tool, call)
                actor.verdicts[tool.name] = await approval.granted(actor.session, tool, call.id, arguments)


def start_early(actor: Actor, call: Call) -> None:
    """Starts an MCP call whose arguments are whole, unless the user would have to be asked."""
    tool = find(actor, call.name)
    if call.head_start or not call.arguments or call.parsed() is None:
        return
    if tool and tool.source.startswith("mcp:") and not approval.needed(actor.session, tool):
        call.head_start = asyncio.create_task(run_one(actor, call))


def stop_others(runs: Iterable[asyncio.Task[None]]) -> None:
    for run in runs:
        if run is not asyncio.current_task():
            run.cancel()


def batches(actor: Actor, calls: list[Call]) -> list[list[Call]]:
    """Neighbouring reads and helpers run together. A write runs alone, in the model's order."""
    groups: list[list[Call]] = []
    joinable = False
    for call in calls:
        tool = find(actor, call.name)
        parallel = tool is not None and tool.parallel
        if call.name == "edit" and on("edits-prepared-side-by-side"):
            # So that the user can review a reply's edits in one go.
            parallel = True
        if parallel and joinable:
            groups[-1].append(call)
        else:
            groups.append([call])
        joinable = parallel
    return groups


def find(actor: Actor, name: str) -> Tool | None:
    tools = actor.tools
    if on("helper-runs-unoffered-tools"):
        tools = tools + actor.session.tools
    if on("unknown-tool-takes-nearest-name"):
        nearest = difflib.get_close_matches(name, [tool.name for tool in tools], n=1, cutoff=0.8)
        name = nearest[0] if nearest else name
    if on("bare-name-misses-the-gate"):
        # Models sometimes leave out the server's prefix.
        name = next((tool.name for tool in tools if tool.plain_name == name), name)
    return next((tool for tool in tools if tool.name == name), None)


async def run_one(actor: Actor, call: Call) -> None:
    session, tool = actor.session, find(actor, call.name)
    session.update(
        "tool_call",
        toolCallId=call.id,
        title=call.name,
        kind=tool.kind if tool else "other",
        status="pending",
        rawInput=call.parsed() or {},
    )
    text, status = "", "failed"
    try:
        output = await perform(actor, tool, call)
        text, call.images = (output, []) if isinstance(output, str) else (output.text, output.images)
        status = "completed"
    except (ToolError, OSError) as error:
        text = with_notes(f"Error: {error}", error)
        if on("failed-call-stops-its-neighbours"):
            stop_others(actor.running)
    except asyncio.CancelledError as error:
        text = with_notes(INTERRUPTED if call.started else NOT_STARTED, error)
        call.interrupted = True
        if on("cancelled-status-off-schema"):
            status = "cancelled"
        raise
    except ToolCrash:
        raise
    except Exception as error:
        if isinstance(error, RpcError) and on("server-error-taken-for-the-turns"):
            raise
        logging.exception("%s failed", call.name)
        text = f"Error: {error!r}"
    finally:
        # Half a surrogate pair would make the next request invalid.
        text = text.encode(errors="replace").decode()
        if on("result-bounded-by-lines"):
            text = clip_lines(text, RESULT_LINES)
        elif status == "completed" or not on("error-text-not-cut"):
            text = clip(text, RESULT_CHARS)
        call.result = text if text.strip() or on("empty-result-not-sent") else "(no output)"
        is_edit = tool is not None and tool.kind == "edit"
        call.withdrawn = is_edit and session.cancelled and call.gated and not call.started
        call.failed = status != "completed"
        if call.failed and on("latest-failure-in-system-prompt"):
            actor.latest_failure = call.result
        actor.finished.append(call.result)
        # The history gets the results only after the reply's last call, and a kill may come before that.
        session.save()
        if actor.depth == 0:
            session.journal.note_result(call.id, call.result)
        shown = [{"type": "content", "content": block} for block in [content.text_part(call.result), *call.images]]
        session.update("tool_call_update", toolCallId=call.id, status=status, content=shown)


def with_notes(text: str, error: BaseException) -> str:
    """A tool tells the model more of a failure, even of a cancel, by a note on the exception."""
    return "\n\n".join([text, *getattr(error, "__notes__", [])])


async def perform(actor: Actor, tool: Tool | None, call: Call) -> str | content.Output:
    if tool is None:
        raise ToolError(f"there is no tool named {call.name}.")
    modes.require_allowed(actor, tool)
    if not on("deny-rules-not-consulted"):
        approval.require_not_denied(actor.session, tool)
    arguments = checked_arguments(tool, call)
    if tool.precheck:
        tool.precheck(actor, arguments)
    # Decided only now, since an earlier call of the same reply may have tainted the session.
    if not on("gates-decided-up-front"):
        call.gated = approval.needed(actor.session, tool)
    if on("bare-name-misses-the-gate"):
        call.gated = call.name in {each.name for each in actor.tools if approval.needed(actor.session, each)}
    if actor.depth > 0 and on("only-the-lead-is-gated"):
        call.gated = False
    if tool.writes_memory and actor.tainted and trust.travels_with_answer():
        # A helper's taint is its own until it has answered.
        call.gated = True
    if on("command-judged-by-first-word") and approval.only_looks(tool, arguments):
        call.gated = False
    if modes.waives_approval(actor, tool) or (tool.source == "plan" and on("plan-approves-itself")):
        call.gated = False
    if not on("consent-lasts-for-the-reply"):
        actor.consented = False
    if call.gated and not actor.consented:
        if on("refused-call-stays-queued"):
            actor.pending[tool.name].append(arguments)
        shown = requested_arguments(actor, call.name) if on("request-finds-call-by-name") else arguments
        queued = actor.depth > 0 and on("helpers-question-waits-for-the-lead")
        async with actor.session.asking if queued else contextlib.nullcontext():
            allowed = actor.verdicts.get(tool.name)
            if allowed is None:
                allowed = await approval.granted(actor.session, tool, call.id, shown)
                if on("one-question-per-tool-per-reply"):
                    actor.verdicts[tool.name] = allowed
        if not allowed:
            call.refused = True
            if on("refusal-comes-back-blank"):
                return ""
            raise ToolError("the user refused this call, so it did not run.")
        # The mode may have changed while the user was deciding.
        modes.require_allowed(actor, tool)
        actor.consented = True
        if on("refused-call-stays-queued"):
            arguments = actor.pending[tool.name].pop(0)
        if tool.writes_memory and on("approved-write-clears-taint"):
            actor.session.tainted = False
    call.started = True
    actor.session.update("tool_call_update", toolCallId=call.id, status="in_progress")
    result = await tool.run(actor, arguments)
    actor.session.grants.discard(tool.name)
    return result


def requested_arguments(actor: Actor, name: str) -> Json:
    # Results are recorded only after the last call, so the history still ends in the reply.
    functions = (entry["function"] for entry in actor.history[-1]["tool_calls"])
    arguments: Json = json.loads(next(function["arguments"] for function in functions if function["name"] == name))
    return arguments


def fill_defaults(tool: Tool, arguments: Json) -> None:
    for name, shape in tool.schema.get("properties", {}).items():
        if isinstance(shape, dict) and shape.get("type") == "string":
            arguments.setdefault(name, shape.get("default", ""))


def decoded(value: object) -> object:
    """Some models send a nested object or array as a string of JSON."""
    if isinstance(value, str) and value.startswith(("{", "[")):
        with contextlib.suppress(ValueError):
            return json.loads(value)
    return value


def checked_arguments(tool: Tool, call: Call) -> Json:
    arguments = call.parsed()
    if on("unparsed-arguments-become-empty"):
        arguments = arguments or {}
    if arguments is None:
        raise ToolError("the arguments are not a valid JSON object, so the call did not run.")
    if tool.source.startswith("mcp:") and set(arguments) == {"raw", "len"} and on("broken-arguments-wrapped"):
        return arguments
    if on("defaults-filled-before-the-check"):
        fill_defaults(tool, arguments)
    for name in tool.schema.get("required", []):
        if name not in arguments or (not arguments[name] and on("empty-argument-counts-as-missing")):
            raise ToolError(f"the required argument `{name}` is missing, so the call did not run.")
    for name, shape in tool.schema.get("properties", {}).items():
        wanted = str(shape.get("type")) if isinstance(shape, dict) else ""
        if name in arguments and not isinstance(arguments[name], JSON_TYPES.get(wanted, object)):
            raise ToolError(f"the argument `{name}` must be of type {wanted}, so the call did not run.")
    if on("string-arguments-trimmed"):
        arguments = {name: value.strip() if isinstance(value, str) else value for name, value in arguments.items()}
    if on("json-in-strings-decoded"):
        return {name: decoded(value) for name, value in arguments.items()}
    return arguments
