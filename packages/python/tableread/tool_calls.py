"""A call of a wrapped tool under the kit. docs/contract.md describes the exchange.

It is spoken on a bare socket: that has no timeout, knows no proxy, is not caught by a test's mock of an HTTP client,
and can be awaited without a thread.
"""

import asyncio
import json
import os
import socket
from collections.abc import Callable
from contextlib import closing, suppress
from typing import Any
from urllib.parse import urlsplit

from .arguments import json_arguments, named_arguments, to_json
from .errors import KitError, ToolError

Json = dict[str, Any]


def run_sync(url: str, tool: str, function: Callable[..., Any], args: tuple[Any, ...], kwargs: Json) -> Any:
    route = ToolRoute(url)
    answer = route.post({"tool": tool, "args": json_arguments(named_arguments(function, args, kwargs))})
    if "run" not in answer:
        return _played(answer)
    # The body has had its effect by the time of the second request, so its outcome stands whatever the kit says.
    try:
        result = function(*args, **kwargs)
    except Exception as error:
        with suppress(KitError):
            route.post({"run": answer["run"], "error": _error_text(error)})
        raise
    with suppress(KitError):
        route.post({"run": answer["run"], "result": _result_text(result)})
    return result


async def run_async(url: str, tool: str, function: Callable[..., Any], args: tuple[Any, ...], kwargs: Json) -> Any:
    route = ToolRoute(url)
    answer = await route.post_async({"tool": tool, "args": json_arguments(named_arguments(function, args, kwargs))})
    if "run" not in answer:
        return _played(answer)
    try:
        result = await function(*args, **kwargs)
    except Exception as error:
        with suppress(KitError):
            await route.post_async({"run": answer["run"], "error": _error_text(error)})
        raise
    with suppress(KitError):
        await route.post_async({"run": answer["run"], "result": _result_text(result)})
    return result


class ToolRoute:
    def __init__(self, url: str) -> None:
        self.url = urlsplit(url)
        if self.url.scheme != "http" or not self.url.hostname:
            raise KitError(f"TABLEREAD_URL is {url}, which is not an http URL")
        self.address = (self.url.hostname, self.url.port or 80)
        self.key = os.environ.get("TABLEREAD_KEY", "")

    def post(self, message: Json) -> Json:
        try:
            with socket.create_connection(self.address, timeout=None) as connection:
                connection.sendall(self._request(message))
                with connection.makefile("rb") as response:
                    return _answer(response.read())
        except OSError as error:
            raise self._unreachable(error) from error

    async def post_async(self, message: Json) -> Json:
        try:
            reader, writer = await asyncio.open_connection(*self.address)
            with closing(writer):
                writer.write(self._request(message))
                return _answer(await reader.read())
        except OSError as error:
            raise self._unreachable(error) from error

    def _request(self, message: Json) -> bytes:
        body = json.dumps(message, ensure_ascii=False).encode(errors="replace")
        # In HTTP/1.0 the answer has no chunks, and ends with the connection.
        head = (
            f"POST {self.url.path.rstrip('/')}/_tableread/tool HTTP/1.0\r\n"
            f"Host: {self.url.netloc}\r\n"
            f"Authorization: Bearer {self.key}\r\n"
            "Content-Type: application/json\r\n"
            f"Content-Length: {len(body)}\r\n\r\n"
        )
        return head.encode() + body

    def _unreachable(self, error: OSError) -> KitError:
        return KitError(f"cannot reach the kit at TABLEREAD_URL, {self.url.geturl()}: {error}")


def _answer(response: bytes) -> Json:
    head, _, body = response.partition(b"\r\n\r\n")
    status = head.split(b" ")[1:2]
    with suppress(ValueError):
        match json.loads(body):
            case dict(answer) if status == [b"200"]:
                return answer
            case {"error": {"message": message}}:
                raise KitError(message)
    raise KitError(f"the kit gave no answer to a tool's call: {response[:200]!r}")


def _played(answer: Json) -> Any:
    if "error" in answer:
        raise ToolError(answer["error"])
    if "result" not in answer:
        raise KitError(f"the kit gave no answer to a tool's call: {answer}")
    return answer["result"]


def _error_text(error: Exception) -> str:
    return str(error) or type(error).__name__


def _result_text(result: object) -> str:
    with suppress(Exception):
        value = to_json(result)
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    with suppress(Exception):
        return str(result)
    return type(result).__name__
