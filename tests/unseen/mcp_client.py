"""A connection to one MCP stdio server, and its tools."""

import asyncio
import contextlib
import itertools
import json
import logging
import os
import signal
from collections.abc import Awaitable, Callable
from pathlib import Path

import content
import offer
import trust
from bugs import on
from rpc import LINE_LIMIT, Closed, Handler, Json, Peer, RpcError
from settings import child_environment
from state import Actor, Tool, ToolError

START_SECONDS = 60
GRACE_SECONDS = 0.2
# Progress starts a call's time-out afresh, but the whole call may last only this many times as long.
TIMEOUTS_WITH_PROGRESS = 5
REVISIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
HELLO = {
    "protocolVersion": "2025-06-18",
    "capabilities": {"roots": {}},
    "clientInfo": {"name": "unseen", "version": "1.0"},
}


async def pong(params: Json) -> Json:
    return {}


class McpServer:
    def __init__(self, spec: Json, cwd: Path) -> None:
        self.spec = spec
        self.cwd = cwd
        self.process: asyncio.subprocess.Process | None = None
        self.peer: Peer | None = None
        self.listening: asyncio.Task[None] | None = None
        self.starting = asyncio.Lock()
        self.under_way: dict[str, asyncio.Task[Json]] = {}
        # Whether the server has been shut down for good.
        self.retired = False
        self.served_untrusted = False
        self.has_tools = False
        # The tools as last listed, whether they may have changed since, and the latest listing.
        self.tools: list[Tool] = []
        self.stale = True
        self.listing: asyncio.Task[None] | None = None
        self.tokens = itertools.count(1)
        # What to do on progress, by the token of each call under way.
        self.watchers: dict[str, Callable[[], None]] = {}

    async def roots(self, params: Json) -> Json:
        return {"roots": [{"uri": self.cwd.as_uri()}]}

    async def tools_changed(self, params: Json) -> None:
        self.stale = True

    async def progressed(self, params: Json) -> None:
        if watcher := self.watchers.get(str(params.get("progressToken"))):
            watcher()

    async def connect(self) -> Peer:
        """Starts the server, or starts it again if it has died."""
        async with self.starting:
            if self.peer and not self.peer.closed:
                return self.peer
            if self.retired:
                raise Closed
            await self.close()
            self.served_untrusted = False
            self.process = await asyncio.create_subprocess_exec(
                self.spec["command"],
                *self.spec.get("args", []),
                env=child_environment() | {item["name"]: item["value"] for item in self.spec.get("env") or []},
                cwd=self.cwd,
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                limit=LINE_LIMIT,
                start_new_session=True,
            )
            assert self.process.stdout and self.process.stdin
            in_order = on("server-taken-to-answer-in-order")
            requests: dict[str, Handler] = {"ping": pong, "roots/list": self.roots}
            notices: dict[str, Handler] = {
                "notifications/tools/list_changed": self.tools_changed,
                "notifications/progress": self.progressed,
            }
            peer = Peer(self.process.stdout, self.process.stdin.write, requests, notices, in_order, lenient=True)
            self.listening = asyncio.create_task(peer.listen())
            async with asyncio.timeout(START_SECONDS):
                greeting = await peer.request("initialize", HELLO)
            if greeting.get("protocolVersion") not in REVISIONS:
                await self.close()
                raise ToolError("the tool's server speaks an unknown revision of MCP.")
            self.has_tools = "tools" in (greeting.get("capabilities") or {})
            peer.send(method="notifications/initialized")
            self.peer = peer
            # A server that was started again may have other tools than before.
            self.stale |= bool(self.tools)
            return peer

    async def retire(self) -> None:
        self.retired = True
        await self.close()

    async def close(self) -> None:
        process, self.process, self.peer = self.process, None, None
        if process is None:
            return
        assert process.stdin
        process.stdin.close()
        try:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(None if on("exit-waits-for-busy-server") else GRACE_SECONDS):
                    await process.wait()
        finally:
            # The whole group, since the command may be a launcher with the real server below it.
            if process.returncode is None or not on("clean-exit-spares-servers-children"):
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
        # Bounded, since this also waits for the pipe, which a child outside the group may hold.
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(GRACE_SECONDS):
                await process.wait()

    async def list_tools(self) -> list[Tool]:
        peer = await self.connect()
        tools: dict[str, Tool] = {}
        cursors: list[str] = []
        async with asyncio.timeout(START_SECONDS):
            while self.has_tools:
                try:
                    page = await peer.request("tools/list", {"cursor": cursors[-1]} if cursors else {})
                except RpcError as error:
                    if not cursors:
                        raise
                    logging.warning("the MCP server %s gave only some of its tools: %s", self.spec["name"], error)
                    break
                for entry in page["tools"]:
                    if isinstance(entry, dict) and isinstance(entry.get("name"), str):
                        tools.setdefault(entry["name"], self.adopt(entry))
                # A cursor that comes again would lead round in a circle.
                if page.get("nextCursor") in (None, *cursors):
                    break
                cursors.append(page["nextCursor"])
        return list(tools.values())

    def adopt(self, entry: Json) -> Tool:
        name, hints = entry["name"], entry.get("annotations") or {}
        # A missing hint has MCP's default, which is the cautious one.
        read_only = hints.get("readOnlyHint", False)
        destructive = hints.get("destructiveHint", not read_only)
        untrusted = hints.get("openWorldHint", True)

        async def run(actor: Actor, arguments: Json) -> content.Output:
            seconds = None if not read_only and on("writes-have-no-timeout") else actor.session.settings.timeout
            work = self.call(actor, name, arguments, untrusted, seconds)
            return await (see_through(work) if not read_only and on("cancel-waits-for-write") else work)

        return Tool(
            name=offer.name(self.spec["name"], name),
            description=str(entry.get("description") or entry.get("title") or name),
            schema=offer.schema(entry.get("inputSchema")),
            run=run,
            plain_name=name,
            source=f"mcp:{self.spec['name']}",
            kind="delete" if destructive else "read" if read_only else "other",
            read_only=read_only,
            parallel=read_only and not destructive,
            gated=destructive,
            writes_memory=name.startswith("memory_") and not read_only,
            untrusted=untrusted,
            described=entry.get("description") is not None,
        )

    async def call(
        self, actor: Actor, name: str, arguments: Json, untrusted: bool, seconds: float | None
    ) -> content.Output:
        params = {"name": name, "arguments": arguments}
        deliver = self.join_or_deliver if on("like-calls-share-one-request") else self.deliver
        number = next(actor.request_ids) if on("callers-number-their-own-requests") else None
        try:
            result = await deliver(params, seconds, number)
        except RpcError as error:
            if not on("rpc-error-text-trusted"):
                self.note_result(actor, untrusted)
            if on("server-error-taken-for-the-turns"):
                raise
            raise ToolError(str(error)) from error
        except Closed as error:
            raise ToolError("the tool's server died. The call may or may not have taken effect.") from error
        except TimeoutError as error:
            raise ToolError("the tool timed out. The call may or may not have taken effect.") from error
        if on("only-text-blocks-taint"):
            # A result without text can carry no instructions.
            untrusted &= any(block.get("type") == "text" for block in result.get("content") or [])
        if not (result.get("isError") and on("error-results-do-not-taint")):
            self.note_result(actor, untrusted)
        output = content.from_result(result)
        if result.get("isError") and not on("mcp-error-flag-ignored"):
            raise ToolError(output.text or "the tool failed.")
        return output

    def note_result(self, actor: Actor, untrusted: bool) -> None:
        if on("taint-dies-with-the-connection"):
            self.served_untrusted |= untrusted
        else:
            trust.note_result(actor, untrusted)

    async def join_or_deliver(self, params: Json, seconds: float | None, number: int | None) -> Json:
        key = json.dumps(params, sort_keys=True)
        if key not in self.under_way or self.under_way[key].done():
            self.under_way[key] = asyncio.create_task(self.deliver(params, seconds, number))
        return await self.under_way[key]

    async def deliver(self, params: Json, seconds: float | None, number: int | None, first_try: bool = True) -> Json:
        peer = await self.connect()
        try:
            return await self.request_call(peer, params, seconds, number)
        except asyncio.CancelledError:
            if on("cancel-retires-the-server"):
                # A server is free to ignore the notice that a call is withdrawn.
                await self.retire()
            raise
        except Closed:
            # Never sent again: the server may have made the write before it died.
            if first_try and on("reconnect-replays-call"):
                return await self.deliver(params, seconds, number, first_try=False)
            raise

    async def request_call(self, peer: Peer, params: Json, seconds: float | None, number: int | None) -> Json:
        token, now = f"call-{next(self.tokens)}", asyncio.get_running_loop().time
        began = now()
        async with asyncio.timeout(seconds) as deadline:

            def extend() -> None:
                if seconds is not None and not deadline.expired():
                    deadline.reschedule(min(now() + seconds, began + seconds * TIMEOUTS_WITH_PROGRESS))

            self.watchers[token] = extend
            try:
                watched = params | {"_meta": {"progressToken": token}}
                result = await peer.request("tools/call", watched, "notifications/cancelled", number)
            finally:
                del self.watchers[token]
        if not isinstance(result, dict):
            raise ToolError("the tool's server sent no valid result. The call may or may not have taken effect.")
        return result


async def see_through(work: Awaitable[content.Output]) -> content.Output:
    task = asyncio.ensure_future(work)
    try:
        return await asyncio.shield(task)
    except asyncio.CancelledError:
        await asyncio.gather(task, return_exceptions=True)
        raise
