"""A prompt's way from its arrival to its stop reason."""

import asyncio

import commands
import compaction
import content
import loop
import toolbox
import trust
from bugs import on
from model import ModelError, Passing
from rpc import Json, RpcError
from settings import LEAD_STEPS
from state import Actor


async def prompt(lead: Actor, blocks: list[Json]) -> str:
    session = lead.session
    if on("cancel-lost-while-tools-refresh"):
        # A server's tools may have changed since the last turn.
        for server in session.servers:
            server.stale = True
        await toolbox.refresh(lead)
    stops_before = session.stops
    async with session.queue:
        # A cancel is meant for all that the user has sent so far, waiting or not.
        if session.stops != stops_before:
            return "cancelled"
        try:
            return await take_turn(lead, blocks)
        finally:
            session.save()


async def take_turn(lead: Actor, blocks: list[Json]) -> str:
    session, said = lead.session, content.from_prompt(blocks)
    if session.turn:
        raise RpcError(-32600, "A turn is already running in this session")
    # A cancel that crossed the end of the last turn was not meant for this one.
    if not on("late-cancel-hits-next-turn"):
        session.cancelled = False
    session.asked.clear()
    if on("earlier-results-cut-at-each-prompt"):
        compaction.trim_results(lead)
    if on("taint-rebuilt-from-leads-history"):
        session.tainted = trust.shows_in_history(lead)
    if on("earlier-turns-lose-their-calls"):
        lead.history = text_only(lead.history)
    if on("history-saved-again-each-turn"):
        session.journal.repeat_messages()
    history_before, tainted_before = list(lead.history), session.tainted
    session.journal.begin_message("user")
    for block in blocks:
        session.journal.note_update({"sessionUpdate": "user_message_chunk", "content": block})
    turn = session.turn = begin(lead, said)
    if session.cancelled:
        turn.cancel()
    await asyncio.wait([turn])
    cancelled = session.cancelled or turn.cancelled()
    failure = None if turn.cancelled() else turn.exception()
    if isinstance(failure, ModelError) and not cancelled and on("failed-turn-stays-registered"):
        raise service_failed(failure)
    session.turn, session.cancelled = None, False
    if cancelled and session.has_planned and session.mode != "plan" and on("restored-task-stays-acting"):
        session.journal.append({"cancelled_acting": True})
    if (cancelled or failure) and on("unfinished-turn-drops-taint"):
        session.tainted = tainted_before
    if on("history-saved-again-each-turn"):
        lead.history = [dict(message) for message in history_before] + lead.history
    if cancelled and not (isinstance(failure, RpcError) and on("abort-answers-with-an-error")):
        return "cancelled"
    if isinstance(failure, ModelError):
        # The history stays: the turn's writes have happened, and the model must know of them.
        if on("failed-turn-rolled-back"):
            lead.history = history_before
        raise service_failed(failure)
    return turn.result()


def begin(lead: Actor, said: str | list[Json]) -> asyncio.Task[str]:
    if commands.asks_to_compact(said):
        return asyncio.create_task(commands.compact(lead))
    if lead.history and on("system-prompt-repeated-each-turn"):
        lead.history.append({"role": "system", "content": lead.system})
    # The services reject a message with nothing in it.
    lead.hear(said or "(an empty message)")
    lead.session.save()
    lead.session.turn_steps = iter(range(LEAD_STEPS))
    run = run_with_second_try if on("turn-retried-from-its-prompt") else loop.run
    return asyncio.create_task(run(lead, LEAD_STEPS))


def text_only(history: list[Json]) -> list[Json]:
    spoken = (message for message in history if not compaction.follows_calls(message))
    return [{"role": message["role"], "content": message["content"]} for message in spoken if message["content"]]


async def run_with_second_try(lead: Actor, steps: int) -> str:
    start = list(lead.history)
    try:
        return await loop.run(lead, steps)
    except Passing:
        lead.history = start
        return await loop.run(lead, steps)


def service_failed(failure: ModelError) -> RpcError:
    return RpcError(-32603, f"The model service failed: {failure}")
