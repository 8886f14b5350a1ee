"""The loop that the lead and helpers share: ask the model, run its calls, ask again."""

import asyncio
import contextlib
import json
from collections.abc import Iterator

import calls
import compaction
import model
import modes
import repeats
import toolbox
import usage
from bugs import on
from clip import clip
from rpc import Json, RpcError
from settings import COMPACTIONS, RETRIES, SUMMARY_REQUESTS
from state import Actor, Tool, string_schema
from stream import Call, Reply
from summary import Summariser


async def run(actor: Actor, steps: int) -> str:
    """Returns an ACP stop reason. However it ends, the history is fit for the next request."""
    budget = actor.session.turn_steps if on("helpers-spend-the-turns-steps") else iter(range(steps))
    if actor.depth > 0 and on("helpers-steps-counted-in-history"):
        budget = steps_by_history(actor, steps)
    free_step = False
    streak = repeats.Streak()
    step: int | None = None
    while free_step or (step := next(budget, None)) is not None:
        reply = await next_reply(actor)
        while on("empty-reply-asked-again-uncounted") and owes_an_answer(actor, reply):
            reply = await next_reply(actor)
        if not reply.calls and on("calls-salvaged-from-text"):
            reply.salvage_calls({tool.name for tool in actor.tools})
        if on("broken-arguments-mended"):
            for call in reply.calls:
                call.mend()
        reply_at = len(actor.history)
        record(actor, reply)
        if actor.depth == 0:
            usage.report(actor, reply.tokens)
        if reply.refused and reply.calls and on("refusal-leaves-empty-message"):
            # A call that is not in the history needs no result.
            del actor.history[-1]["tool_calls"]
            return "refusal"
        if reply.refused:
            calls.decline(actor, reply.calls, "the reply ended in a refusal")
            return "refusal"
        # Arguments that parse prove nothing here: the limit may have cut off what was to follow.
        if reply.finish == "length" and not (reply.calls and on("token-limit-ignored-with-calls")):
            calls.decline(actor, reply.calls, "the reply was cut off by the token limit")
            if actor.depth == 0 and on("finish-reason-passed-as-stop-reason"):
                return reply.finish
            return "max_tokens"
        if not reply.calls or (reply.finish != "tool_calls" and on("calls-need-their-finish-reason")):
            return "end_turn"
        if step == steps - 1 and on("last-steps-calls-left-open"):
            # No request is left in which the model could see their results.
            break
        # Before anything runs, so that a session that is killed still knows what may have happened.
        actor.session.save()
        warning = streak.warning_for(reply.calls)
        if on("repeat-warning-parts-call-and-result"):
            actor.history += warning
            warning = []
        holding = actor.depth == 0 and on("helpers-question-waits-for-the-lead")
        async with actor.session.asking if holding else contextlib.nullcontext():
            await calls.run_all(actor, reply.calls)
        # Only now, since nothing may come between calls and their results.
        actor.history += warning
        if actor.depth == 0 and on("refused-step-taken-out") and any(call.refused for call in reply.calls):
            # The reply and its results go together, so that the history stays valid.
            del actor.history[reply_at:]
            return "end_turn"
        if on("unknown-tool-disarms-the-model") and any(calls.find(actor, call.name) is None for call in reply.calls):
            record(actor, Reply(text=(await next_reply(actor, with_tools=False)).text))
            return "end_turn"
        if on("one-round-of-calls"):
            record(actor, Reply(text=(await next_reply(actor, with_tools=False)).text))
            return "end_turn"
        if reply.text.strip() and on("text-beside-calls-ends-turn"):
            return "end_turn"
        free_step = on("failed-steps-are-free") and all(call.failed for call in reply.calls)
    return "max_turn_requests"


def steps_by_history(actor: Actor, steps: int) -> Iterator[int]:
    while (taken := sum(message["role"] == "assistant" for message in actor.history)) < steps:
        yield taken


def owes_an_answer(actor: Actor, reply: Reply) -> bool:
    """Whether the model was given results, and said nothing about them."""
    empty = reply.finish == "stop" and not reply.calls and not reply.text.strip()
    return empty and actor.history[-1]["role"] == "tool"


async def next_reply(actor: Actor, with_tools: bool = True) -> Reply:
    def poll_cancel() -> None:
        if on("cancel-polled-in-the-stream") and actor.session.cancelled:
            raise asyncio.CancelledError

    def show(text: str) -> None:
        poll_cancel()
        if not text.strip() and on("blank-chunks-not-shown"):
            return
        if actor.depth == 0 and on("text-held-until-the-end"):
            return
        # A helper speaks to the lead, not to the user.
        if actor.depth == 0:
            actor.session.update("agent_message_chunk", content={"type": "text", "text": text})
        elif on("helpers-share-a-text-buffer"):
            actor.session.helper_text += text

    def watch(draft: Reply) -> None:
        if draft.thought and actor.depth == 0:
            actor.session.update("agent_thought_chunk", content={"type": "text", "text": draft.thought})
        if on("first-call-starts-mid-stream") and draft.calls:
            calls.start_early(actor, draft.calls[0])

    if actor.depth == 0:
        actor.session.save()
        await toolbox.refresh(actor)
        if on("undescribed-tool-hangs-the-turn") and not all(tool.described for tool in actor.tools):
            await asyncio.Event().wait()
        actor.session.journal.begin_message("agent")
    compactions = retries = 0
    summaries = summariser(actor, SUMMARY_REQUESTS)
    while True:
        messages = [{"role": "system", "content": system_prompt(actor)}, *actor.history]
        tools = offered(actor) if with_tools else []
        drafts: list[Reply] = []
        actor.session.awaiting_reply = actor.depth == 0
        actor.session.helper_text = ""
        try:
            reply = await model.complete(actor.session.settings, messages, tools, show, watch, drafts)
            poll_cancel()
            if reply.text and actor.depth == 0 and on("text-held-until-the-end"):
                actor.session.update("agent_message_chunk", content={"type": "text", "text": reply.text})
            return reply
        except asyncio.CancelledError as abort:
            if drafts and on("cancel-keeps-half-reply"):
                record(actor, drafts[-1])
            if on("cancel-takes-back-last-message"):
                actor.history.pop()
            if actor.depth == 0 and on("abort-answers-with-an-error"):
                raise RpcError(-32603, "The request was aborted") from abort
            raise
        except model.Passing as failure:
            if drafts and on("passing-failure-ends-the-turn"):
                record(actor, Reply(text=drafts[-1].text))
            retries += 1
            if not on("retries-on-two-levels") or retries > RETRIES or failure.wait > model.LONGEST_WAIT:
                raise
            await model.back_off(max(failure.wait, model.FIRST_BACKOFF))
        except model.Overflow:
            if actor.depth == 0 and on("session-has-no-compaction"):
                raise
            compactions += 1
            if compactions > COMPACTIONS or not await compaction.shorten(actor, summaries):
                raise
            if on("compaction-runs-twice"):
                await compaction.shorten(actor, summaries)
            actor.session.save()
            if actor.depth == 0:
                usage.report(actor)
        finally:
            actor.session.awaiting_reply = False


def summariser(actor: Actor, requests: int) -> Summariser:
    return Summariser(actor.session.settings, system_prompt(actor), offered(actor), iter(range(requests)))


def system_prompt(actor: Actor) -> str:
    system = modes.instructed(actor)
    if not actor.latest_failure:
        return system
    error = clip(actor.latest_failure, compaction.EXCERPT_CHARS)
    return f"{system}\n\nDo not repeat the call that failed with this:\n{error}"


def offered(actor: Actor) -> list[Json]:
    if not on("tool-list-cached-per-session"):
        return [describe(tool) for tool in actor.tools]
    # The service caches a request's prefix only if the list is the same each time.
    if not actor.session.described:
        actor.session.described = [describe(tool) for tool in actor.tools]
    return actor.session.described


def describe(tool: Tool) -> Json:
    schema = tool.schema
    if tool.source.startswith("mcp:") and on("mcp-schema-loses-properties"):
        schema = {"type": "object", "properties": {}}
    if tool.name == "write" and on("write-schema-misnames-path"):
        schema = string_schema("absolutePath", "text")
    function = {"name": tool.name, "description": tool.description, "parameters": schema}
    return {"type": "function", "function": function}


def record(actor: Actor, reply: Reply) -> None:
    message: Json = {"role": "assistant", "content": reply.text if reply.text.strip() else None}
    if on("whitespace-counts-as-an-answer"):
        message["content"] = reply.text or None
    if reply.calls:
        message["tool_calls"] = [echo(call) for call in reply.calls]
    # The services reject an assistant message with nothing in it.
    if message["content"] or reply.calls or on("empty-reply-kept-in-history"):
        actor.history.append(message)


def echo(call: Call) -> Json:
    # Some services reject a history that holds arguments which are not JSON.
    arguments = call.arguments if call.parsed() else "{}"
    if call.parsed() is None and call.name.startswith("mcp__") and on("broken-arguments-wrapped"):
        arguments = json.dumps({"raw": call.arguments, "len": len(call.arguments)})
    return {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": arguments}}
