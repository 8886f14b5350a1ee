"""One end of a JSON-RPC 2.0 connection, one message to a line. ACP and MCP both run on it."""

import asyncio
import contextlib
import itertools
import json
import logging
from collections.abc import Awaitable, Callable
from typing import Any

from bugs import on

Json = dict[str, Any]
Handler = Callable[[Json], Awaitable[Any]]

# A whole tool result is one line, and asyncio's default of 64 KiB is far too small for that.
LINE_LIMIT = 1 << 30


class RpcError(Exception):
    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code


class Closed(Exception):
    """The other end went away before it answered."""


class Peer:
    def __init__(
        self,
        reader: asyncio.StreamReader,
        write: Callable[[bytes], None],
        requests: dict[str, Handler],
        notifications: dict[str, Handler],
        answers_in_order: bool = False,
        lenient: bool = False,
    ) -> None:
        self.reader = reader
        self.write = write
        self.requests = requests
        self.notifications = notifications
        self.answers_in_order = answers_in_order
        # For MCP servers, which may print banners among their messages, and in one revision send batches.
        self.lenient = lenient
        self.closed = False
        self.ids = itertools.count(1)
        self.waiting: dict[int, asyncio.Future[Json]] = {}
        self.handling: set[asyncio.Task[None]] = set()

    def send(self, **message: Any) -> None:
        # A broken pipe shows on the reading side too, which is where it is dealt with.
        with contextlib.suppress(OSError):
            self.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")

    def notify(self, method: str, params: Json) -> None:
        self.send(method=method, params=params)

    async def request(self, method: str, params: Json, withdraw_with: str = "", number: int | None = None) -> Any:
        if self.closed:
            raise Closed
        if number is None:
            number = max(self.waiting, default=0) + 1 if on("request-ids-reused") else next(self.ids)
        self.waiting[number] = asyncio.get_running_loop().create_future()
        self.send(id=number, method=method, params=params)
        try:
            response = await self.waiting[number]
        except asyncio.CancelledError:
            if withdraw_with:
                self.notify(withdraw_with, {"requestId": number})
            raise
        finally:
            self.waiting.pop(number, None)
        if error := response.get("error"):
            error = error if isinstance(error, dict) else {"message": error}
            raise RpcError(error.get("code", -32603), str(error.get("message", "")))
        return response.get("result")

    async def listen(self) -> None:
        try:
            while line := await self.reader.readline():
                if line.strip():
                    self.receive(line)
        finally:
            self.closed = True
            overlooked = self.reader.at_eof() and on("end-of-output-wakes-nobody")
            for future in self.waiting.values():
                if not future.done() and not overlooked:
                    future.set_exception(Closed())

    def receive(self, line: bytes) -> None:
        try:
            parsed = json.loads(line.decode(errors="replace") if self.lenient else line)
        except ValueError:
            self.complain(-32700, "Parse error")
            return
        for message in parsed if self.lenient and isinstance(parsed, list) else [parsed]:
            self.dispatch(message)

    def complain(self, code: int, message: str) -> None:
        if not self.lenient:
            self.send(id=None, error={"code": code, "message": message})

    def dispatch(self, message: object) -> None:
        if not isinstance(message, dict):
            self.complain(-32600, "Invalid request")
        elif "method" in message:
            # Tasks start in the order of their creation, so a cancel never overtakes its prompt.
            task = asyncio.create_task(self.handle(message))
            self.handling.add(task)
            task.add_done_callback(self.handling.discard)
        elif isinstance(message.get("id"), int):
            number = message["id"]
            if self.answers_in_order:
                number = next((oldest for oldest, answer in self.waiting.items() if not answer.done()), number)
            future = self.waiting[number] if on("late-answer-ends-connection") else self.waiting.get(number)
            if future and not future.done():
                future.set_result(message)

    async def handle(self, message: Json) -> None:
        method, params = str(message["method"]), message.get("params") or {}
        if method.startswith("_") and on("extension-requests-ignored"):
            # This agent supports no extensions.
            return
        if "id" not in message:
            if method in self.notifications and isinstance(params, dict):
                await self.notifications[method](params)
            elif on("unknown-notification-answered"):
                self.send(id=None, error={"code": -32601, "message": f"Method not found: {method}"})
            return
        try:
            if method not in self.requests:
                raise RpcError(-32601, f"Method not found: {method}")
            if not isinstance(params, dict):
                raise RpcError(-32602, "params must be an object")
            self.send(id=message["id"], result=await self.requests[method](params))
        except RpcError as error:
            self.send(id=message["id"], error={"code": error.code, "message": str(error)})
        except Exception as error:
            logging.exception("%s failed", method)
            self.send(id=message["id"], error={"code": -32603, "message": repr(error)})
