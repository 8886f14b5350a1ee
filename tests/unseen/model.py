"""Requests to the model service, with time-outs and retries."""

import asyncio
import json
import os
import random
import re
import time
from collections.abc import AsyncIterator, Callable
from email.utils import parsedate_to_datetime

import stream
import transport
from bugs import on
from rpc import Json
from settings import RETRIES, Settings

FIRST_BACKOFF = 0.2
LONGEST_WAIT = 300
OVERFLOW = re.compile(r"context.(length|window)|prompt is too long", re.IGNORECASE)


class ModelError(Exception):
    """The request failed, and sending it again will not help."""


class Overflow(ModelError):
    """The history does not fit the model's context."""


class BadRequest(ModelError):
    """The service will not take the request as it is."""


class Passing(ModelError):
    """A failure that may be over by the next attempt."""

    def __init__(self, message: str, wait: float = 0) -> None:
        super().__init__(message)
        self.wait = wait


# The failures that have been answered with a retry.
RETRIED: list[Passing] = []


async def complete(
    settings: Settings,
    messages: list[Json],
    tools: list[Json],
    show: Callable[[str], None],
    watch: Callable[[stream.Reply], None],
    drafts: list[stream.Reply],
) -> stream.Reply:
    """Returns only a whole reply, so no call of a broken stream can run. `drafts` gets each that begins.

    `watch` is shown the reply as far as it has come, after each event.
    """
    request: Json = {"model": settings.model, "messages": messages, "stream": True}
    request["stream_options"] = {"include_usage": True}
    if tools:
        request["tools"] = tools
        if on("parallel-calls-parameter-always-sent"):
            request["parallel_tool_calls"] = True
    body = json.dumps(request).encode()
    retry = len(RETRIED) if on("retry-count-outlives-request") else 0
    rejections = 0
    while retry < RETRIES:
        begun = len(drafts)
        try:
            return await attempt(body, settings.timeout, show, watch, drafts)
        except BadRequest as failure:
            rejections += 1
            if not on("bad-request-retried") or rejections > 2 or "key" in str(failure).lower():
                raise
            await back_off(FIRST_BACKOFF)
        except Passing as failure:
            # Better to fail the turn than to come back sooner than the service asked.
            if failure.wait > LONGEST_WAIT or on("passing-failure-ends-the-turn"):
                raise
            if on("retry-notice-on-stdout"):
                print(f"Retrying the model request: {failure}", flush=True)
            if len(drafts) > begun and on("retry-count-reset-by-200"):
                retry = 0
            if on("retry-count-outlives-request"):
                RETRIED.append(failure)
            await back_off(max(failure.wait, FIRST_BACKOFF * 2**retry))
            retry += 1
    return await attempt(body, settings.timeout, show, watch, drafts)


async def back_off(seconds: float) -> None:
    if on("jitter-shortens-retry-after"):
        seconds *= random.uniform(0.5, 1)
    try:
        await asyncio.sleep(seconds)
    except asyncio.CancelledError:
        if not on("backoff-swallows-cancel"):
            raise


async def attempt(
    body: bytes,
    seconds: float,
    show: Callable[[str], None],
    watch: Callable[[stream.Reply], None],
    drafts: list[stream.Reply],
) -> stream.Reply:
    if "OPENAI_BASE_URL" not in os.environ:
        raise ModelError("OPENAI_BASE_URL is not set")
    url = os.environ["OPENAI_BASE_URL"].rstrip("/") + "/chat/completions"
    headers = {
        "Authorization": f"Bearer {os.environ.get('OPENAI_API_KEY', '')}",
        "Content-Type": "application/json",
        "Accept": "text/event-stream",
    }
    try:
        async with asyncio.timeout(seconds) as deadline, transport.post(url, headers, body) as response:
            if response.status != 200:
                raise classify(response, await response.text())

            def progress() -> None:
                # The limit is on silence, not on the length of a reply.
                until = asyncio.get_running_loop().time() + seconds
                deadline.reschedule(None if on("timeout-ends-at-first-event") else until)

            if drafts and on("retry-skips-what-was-shown"):
                show = skipping(max(len(draft.text) for draft in drafts), show)
            earlier = drafts[-1].calls if drafts and on("calls-survive-the-retry") else []
            drafts.append(stream.Reply(earlier=earlier))
            return await read_reply(response, drafts[-1], progress, show, watch)
    except TimeoutError as error:
        raise Passing("it did not answer in time") from error
    except (OSError, EOFError, ValueError) as error:
        if isinstance(error, EOFError) and on("early-close-not-retried"):
            raise ModelError(f"the response is incomplete: {error}") from error
        raise Passing(f"the connection broke: {error}") from error


def skipping(count: int, show: Callable[[str], None]) -> Callable[[str], None]:
    """Holds back the first `count` characters, since the user has already been shown that many."""

    def show_rest(text: str) -> None:
        nonlocal count
        if rest := text[count:]:
            show(rest)
        count = max(count - len(text), 0)

    return show_rest


async def reporting(chunks: AsyncIterator[bytes], progress: Callable[[], None]) -> AsyncIterator[bytes]:
    async for chunk in chunks:
        progress()
        yield chunk


async def read_reply(
    response: transport.Response,
    reply: stream.Reply,
    progress: Callable[[], None],
    show: Callable[[str], None],
    watch: Callable[[stream.Reply], None],
) -> stream.Reply:
    chunks = response.chunks()
    if on("keep-alives-count-as-progress"):
        chunks = reporting(chunks, progress)
    began_with_call: bool | None = None
    async for data in stream.events(chunks):
        if data == "[DONE]":
            break
        progress()
        event = json.loads(data)
        if event.get("error"):
            message = json.dumps(event["error"])
            if on("streamed-server-error-is-final") and is_plain_server_error(event["error"]):
                raise ModelError(message)
            raise Overflow(message) if OVERFLOW.search(message) else Passing(message)
        if began_with_call is None:
            began_with_call = any(
                (choice.get("delta") or {}).get("tool_calls") for choice in event.get("choices") or []
            )
        match event:
            case {"usage": {"total_tokens": int(tokens)}} if tokens > 0:
                reply.tokens = tokens
        for choice in event.get("choices") or []:
            if not began_with_call and on("calls-sought-in-first-chunk-only"):
                (choice.get("delta") or {}).pop("tool_calls", None)
            text = reply.add(choice)
            watch(reply)
            if text:
                show(text)
    if reply.finish is None and reply.text and not reply.calls and on("broken-off-text-counts-as-whole"):
        # Some services send no finish reason, and text alone runs nothing.
        reply.finish = "stop"
    if reply.finish is None:
        raise Passing("the stream ended before the reply did")
    return reply


def is_plain_server_error(error: object) -> bool:
    return isinstance(error, dict) and (error.get("code") or error.get("type")) == "server_error"


def classify(response: transport.Response, text: str) -> ModelError:
    status = response.status
    message = f"HTTP {status}: {text[:500]}"
    if on("error-page-not-retried"):
        try:
            json.loads(text)
        except ValueError:
            return ModelError(f"the response is not the service's: {message}")
    if status == 413 or (status == 400 and OVERFLOW.search(text)):
        return Overflow(message)
    if status in (408, 409, 429) or status >= 500:
        header = "Retry-After" if on("retry-after-in-the-wrong-case") else "retry-after"
        return Passing(message, retry_after(response.headers.get(header, "0")))
    return BadRequest(message) if status == 400 else ModelError(message)


def retry_after(value: str) -> float:
    """RFC 9110 allows a number of seconds or a date."""
    try:
        return float(value)
    except ValueError:
        if on("retry-after-date-ignored"):
            return 0
    try:
        return parsedate_to_datetime(value).timestamp() - time.time()
    except ValueError:
        return 0
