"""A connection to one MCP stdio server, and its tools."""

import asyncio
import contextlib
import json
import os
import re
import signal
from collections.abc import Awaitable
from pathlib import Path

import trust
from bugs import on
from rpc import LINE_LIMIT, Closed, Json, Peer, RpcError
from state import Actor, Tool, ToolError

START_SECONDS = 30
GRACE_SECONDS = 0.2
HELLO = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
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
                env=os.environ | {item["name"]: item["value"] for item in self.spec.get("env", [])},
                cwd=self.cwd,
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                limit=LINE_LIMIT,
                start_new_session=True,
            )
            assert self.process.stdout and self.process.stdin
            in_order = on("server-taken-to-answer-in-order")
            peer = Peer(self.process.stdout, self.process.stdin.write, {"ping": pong}, {}, in_order)
            self.listening = asyncio.create_task(peer.listen())
            async with asyncio.timeout(START_SECONDS):
                await peer.request("initialize", HELLO)
            peer.send(method="notifications/initialized")
            self.peer = peer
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
        await process.wait()

    async def list_tools(self) -> list[Tool]:
        peer = await self.connect()
        tools: list[Tool] = []
        params: Json = {}
        async with asyncio.timeout(START_SECONDS):
            while True:
                page = await peer.request("tools/list", params)
                tools += [self.adopt(entry) for entry in page["tools"]]
                if not page.get("nextCursor"):
                    return tools
                params = {"cursor": page["nextCursor"]}

    def adopt(self, entry: Json) -> Tool:
        name, hints = entry["name"], entry.get("annotations") or {}
        # A missing hint has MCP's default, which is the cautious one.
        read_only = hints.get("readOnlyHint", False)
        destructive = hints.get("destructiveHint", not read_only)
        untrusted = hints.get("openWorldHint", True)

        async def run(actor: Actor, arguments: Json) -> str:
            seconds = None if not read_only and on("writes-have-no-timeout") else actor.session.settings.timeout
            work = self.call(actor, name, arguments, untrusted, seconds)
            return await (see_through(work) if not read_only and on("cancel-waits-for-write") else work)

        return Tool(
            name=re.sub(r"[^A-Za-z0-9_-]", "_", f"mcp__{self.spec['name']}__{name}"),
            description=entry.get("description") or name,
            schema=entry.get("inputSchema") or {"type": "object", "properties": {}},
            run=run,
            plain_name=name,
            source=f"mcp:{self.spec['name']}",
            kind="delete" if destructive else "read" if read_only else "other",
            read_only=read_only,
            parallel=read_only and not destructive,
            gated=destructive,
            writes_memory=name.startswith("memory_") and not read_only,
            untrusted=untrusted,
        )

    async def call(self, actor: Actor, name: str, arguments: Json, untrusted: bool, seconds: float | None) -> str:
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
        if result.get("isError"):
            raise ToolError(result_text(result) or "the tool failed.")
        return result_text(result)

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
            async with asyncio.timeout(seconds):
                result: Json = await peer.request(
                    "tools/call", params, withdraw_with="notifications/cancelled", number=number
                )
                return result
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


async def see_through(work: Awaitable[str]) -> str:
    task = asyncio.ensure_future(work)
    try:
        return await asyncio.shield(task)
    except asyncio.CancelledError:
        await asyncio.gather(task, return_exceptions=True)
        raise


def result_text(result: Json) -> str:
    parts = [block_text(block) for block in result.get("content") or []]
    if not parts and result.get("structuredContent") is not None:
        return json.dumps(result["structuredContent"], ensure_ascii=False)
    return "\n".join(parts)


def block_text(block: Json) -> str:
    holder = block.get("resource", block)
    text: str = holder.get("text", holder.get("uri", f"[{block.get('type')} content is not shown]"))
    return text
