"""A model client that reads its settings at import, as most do. It spares each inner run an SDK's import time."""

import asyncio
import json
import os
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

URL = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
HEADERS = {"authorization": f"Bearer {os.environ['OPENAI_API_KEY']}", "content-type": "application/json"}


def body(text: str) -> bytes:
    return json.dumps({"model": "m", "messages": [{"role": "user", "content": text}]}).encode()


def ask(text: str = "Hi.") -> str:
    with urlopen(Request(URL, body(text), HEADERS)) as response:
        return str(json.load(response)["choices"][0]["message"]["content"])


async def ask_async(text: str = "Hi.") -> str:
    url = urlsplit(URL)
    reader, writer = await asyncio.open_connection(url.hostname, url.port)
    headers = {**HEADERS, "host": url.netloc, "connection": "close", "content-length": len(body(text))}
    head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    writer.write(f"POST {url.path} HTTP/1.1\r\n{head}\r\n".encode() + body(text))
    reply = await reader.read()
    writer.close()
    return str(json.loads(reply.partition(b"\r\n\r\n")[2])["choices"][0]["message"]["content"])


class Assistant:
    """A tool loop. A test gives it a fault by replacing `run_calls`."""

    def __init__(self, tools: Mapping[str, Callable[..., object]]) -> None:
        self.tools = tools

    def answer(self) -> str:
        offered = [{"type": "function", "function": {"name": name}} for name in self.tools]
        messages: list[object] = [{"role": "user", "content": "Hi."}]
        while True:
            payload = json.dumps({"model": "m", "messages": messages, "tools": offered}).encode()
            with urlopen(Request(URL, payload, HEADERS)) as response:
                reply = json.load(response)["choices"][0]["message"]
            if not (calls := reply.get("tool_calls")):
                return str(reply["content"])
            messages.append(reply)
            results = self.run_calls([(c["function"]["name"], json.loads(c["function"]["arguments"])) for c in calls])
            for call, result in zip(calls, results, strict=True):
                messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})

    def run_calls(self, calls: list[tuple[str, dict[str, Any]]]) -> list[str]:
        return [self.run(tool, args) for tool, args in calls]

    def run(self, tool: str, args: dict[str, Any]) -> str:
        try:
            return str(self.tools[tool](**args))
        except Exception as error:
            return f"That went badly: {error}"
