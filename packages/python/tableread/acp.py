"""Serves an asyncio agent over the Agent Client Protocol on stdio. It needs only the standard library."""

import asyncio
import inspect
import itertools
import json
import sys
import threading
import traceback
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import AbstractAsyncContextManager, asynccontextmanager, redirect_stdout
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, version
from typing import Any

Json = dict[str, Any]
Turn = Callable[[str], Awaitable[str]]
"""Takes the user's text and returns the answer. `session/cancel` cancels its task."""
Conversation = Callable[["Session"], AbstractAsyncContextManager[Turn]]
"""Entered for each new session and left at the end of input. It holds the connections and the history."""
AgentFunction = Callable[[str, "Session"], str | Awaitable[str]]
"""Takes the user's text and the session, and returns the answer."""

MAX_LINE_BYTES = 2**26
OPTIONS = [
    {"optionId": "allow", "name": "Allow", "kind": "allow_once"},
    {"optionId": "reject", "name": "Reject", "kind": "reject_once"},
]


@dataclass
class Server:
    """How to start an MCP server on stdio."""

    command: str
    args: list[str]
    env: dict[str, str]


class Session:
    def __init__(self, connection: "Connection", session_id: str, params: Json) -> None:
        self._connection = connection
        self._loop = asyncio.get_running_loop()
        self._thread = threading.current_thread()
        self.id = session_id
        self.history: list[Any] = []
        """Yours to fill: it lasts from turn to turn."""
        self.servers = [
            Server(server["command"], server["args"], {entry["name"]: entry["value"] for entry in server["env"]})
            for server in params["mcpServers"]
        ]

    async def approve(self, call_id: str, tool: str, args: object) -> bool:
        """Asks the user about the call to which the model gave `call_id`. Any event loop may await it."""
        asking = self._ask(call_id, tool, args)
        if threading.current_thread() is self._thread:
            return await asking
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(asking, self._loop))

    def approve_blocking(self, call_id: str, tool: str, args: object) -> bool:
        """The same, for an agent function that is not async."""
        if threading.current_thread() is self._thread:
            raise RuntimeError("in async code, use `await session.approve(...)`: blocking would keep the answer out")
        return asyncio.run_coroutine_threadsafe(self._ask(call_id, tool, args), self._loop).result()

    async def _ask(self, call_id: str, tool: str, args: object) -> bool:
        # A thread can outlive the input, and no answer would come.
        if self._connection.closed.is_set():
            return False
        call = {"toolCallId": call_id, "title": tool, "rawInput": args}
        reply = await self._connection.request(
            "session/request_permission", sessionId=self.id, toolCall=call, options=OPTIONS
        )
        return bool(reply.get("result", {}).get("outcome", {}).get("optionId") == "allow")


class Connection:
    def __init__(self, info: Json, conversation: Conversation) -> None:
        self.stdout = sys.stdout
        self.info = info
        self.conversation = conversation
        self.ids = itertools.count(1)
        self.replies: dict[int, asyncio.Future[Json]] = {}
        self.sessions: dict[str, Turn] = {}
        self.turns: dict[str, asyncio.Future[str]] = {}
        self.tasks: set[asyncio.Task[None]] = set()
        self.closed = asyncio.Event()

    def send(self, **message: object) -> None:
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self.stdout, flush=True)

    def refuse(self, request_id: object, code: int, message: str) -> None:
        self.send(id=request_id, error={"code": code, "message": message})

    def request(self, method: str, **params: object) -> asyncio.Future[Json]:
        request_id = next(self.ids)
        self.replies[request_id] = asyncio.Future()
        self.send(id=request_id, method=method, params=params)
        return self.replies[request_id]

    async def listen(self) -> None:
        lines = asyncio.StreamReader(MAX_LINE_BYTES)
        await asyncio.get_running_loop().connect_read_pipe(lambda: asyncio.StreamReaderProtocol(lines), sys.stdin)
        async for line in lines:
            try:
                self.receive(json.loads(line))
            except ValueError as error:
                self.refuse(None, -32700, str(error))
        for turn in self.turns.values():
            turn.cancel()
        self.closed.set()
        await asyncio.gather(*self.tasks)

    def receive(self, message: Json) -> None:
        match message:
            case {"method": "initialize", "id": request_id}:
                self.send(id=request_id, result={"protocolVersion": 1, "agentInfo": self.info})
            case {"method": "session/new", "id": request_id, "params": params}:
                self.start(request_id, self.hold_session(request_id, params))
            case {"method": "session/prompt", "id": request_id, "params": {"sessionId": name, "prompt": [*blocks]}}:
                if name not in self.sessions or name in self.turns:
                    return self.refuse(request_id, -32602, f"session {name} is unknown or busy")
                # Begun here, so that a cancel on the very next line finds it.
                text = "\n".join(block.get("text") or block.get("uri", "") for block in blocks)
                self.turns[name] = asyncio.ensure_future(self.sessions[name](text))
                self.start(request_id, self.finish_turn(request_id, name))
            case {"method": "session/cancel", "params": {"sessionId": name}} if name in self.turns:
                self.turns[name].cancel()
            case {"method": "session/new" | "session/prompt", "id": request_id}:
                self.refuse(request_id, -32602, "parameters are missing")
            case {"method": method, "id": request_id}:
                self.refuse(request_id, -32601, f"unknown method {method}")
            case {"id": request_id}:
                if (waiting := self.replies.pop(request_id, None)) and not waiting.cancelled():
                    waiting.set_result(message)

    def start(self, request_id: object, work: Coroutine[None, None, None]) -> None:
        async def report_errors() -> None:
            try:
                await work
            except Exception as error:
                traceback.print_exc()
                if not self.closed.is_set():
                    self.refuse(request_id, -32603, f"{type(error).__name__}: {error}")

        task = asyncio.create_task(report_errors())
        self.tasks.add(task)
        task.add_done_callback(self.tasks.discard)

    async def hold_session(self, request_id: object, params: Json) -> None:
        """MCP clients must be closed by the task that opened them, so this one lasts as long as the session."""
        session = Session(self, f"session-{next(self.ids)}", params)
        async with self.conversation(session) as turn:
            self.sessions[session.id] = turn
            self.send(id=request_id, result={"sessionId": session.id})
            await self.closed.wait()

    async def finish_turn(self, request_id: object, session_id: str) -> None:
        try:
            answer = await self.turns[session_id]
        except asyncio.CancelledError:
            return self.send(id=request_id, result={"stopReason": "cancelled"})
        finally:
            del self.turns[session_id]
        update = {"sessionUpdate": "agent_message_chunk", "content": {"type": "text", "text": answer}}
        self.send(method="session/update", params={"sessionId": session_id, "update": update})
        self.send(id=request_id, result={"stopReason": "end_turn"})


def serve(name: str, conversation: Conversation) -> None:
    """Runs until stdin closes. If `name` is an installed package, the agent reports that package's version."""
    asyncio.run(Connection(_info(name), conversation).listen())


def serve_function(name: str, agent: AgentFunction) -> None:
    """Like `serve`, for an agent that is one function, async or not. What it prints goes to stderr."""

    @asynccontextmanager
    async def conversation(session: Session) -> AsyncIterator[Turn]:
        async def turn(text: str) -> str:
            # On a thread, so that a function that blocks or starts its own event loop leaves ours free.
            answer = await asyncio.to_thread(agent, text, session)
            return await answer if inspect.isawaitable(answer) else answer

        yield turn

    connection = Connection(_info(name), conversation)
    with redirect_stdout(sys.stderr):
        asyncio.run(connection.listen())


def _info(name: str) -> Json:
    try:
        return {"name": name, "version": version(name)}
    except PackageNotFoundError:
        return {"name": name, "version": "0"}
