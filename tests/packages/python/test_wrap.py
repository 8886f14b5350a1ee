"""The wrapper's side of the exchange, against a server that says what each test tells it to."""

import asyncio
import datetime
import inspect
import json
import queue
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from enum import Enum
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

import pytest
from pydantic import BaseModel, Field
from tableread import KitError, ToolError, wrap

Wrap = Callable[[Callable[..., Any]], Callable[..., Any]]


class StandIn(ThreadingHTTPServer):
    """Gives `answers` in turn. With none left, it is silent until the client hangs up."""

    request_queue_size = 128

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.answers: list[tuple[int, object]] = []
        self.messages: list[Any] = []
        self.heads: list[tuple[str, str]] = []
        self.hang_ups: queue.Queue[bytes] = queue.Queue()


class Handler(BaseHTTPRequestHandler):
    server: StandIn

    def do_POST(self) -> None:
        self.server.heads.append((self.path, self.headers["authorization"]))
        self.server.messages.append(json.loads(self.rfile.read(int(self.headers["content-length"]))))
        if not self.server.answers:
            return self.server.hang_ups.put(self.rfile.read())
        status, answer = self.server.answers.pop(0)
        self.send_response(status)
        self.end_headers()
        self.wfile.write(answer if isinstance(answer, bytes) else json.dumps(answer).encode())


@pytest.fixture
def kit(monkeypatch: pytest.MonkeyPatch) -> Iterator[StandIn]:
    with StandIn() as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("TABLEREAD_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("TABLEREAD_KEY", "the-key")
        yield server
        server.shutdown()


@pytest.fixture(params=["sync", "async"])
def wrapped(request: pytest.FixtureRequest) -> Wrap:
    """Wraps a body as the tool `lend`, of each kind, and gives a plain function that calls it."""

    def as_async(body: Callable[..., Any]) -> Callable[..., Any]:
        @wrap
        async def lend(**kwargs: object) -> object:
            return body(**kwargs)

        return lambda **kwargs: asyncio.run(lend(**kwargs))

    return as_async if request.param == "async" else wrap(name="lend")


def never(**_: object) -> None:
    pytest.fail("the real body ran")


def test_a_played_result_takes_the_place_of_the_body(kit: StandIn, wrapped: Wrap) -> None:
    kit.answers = [(200, {"result": "Lent to Zoë."}), (200, {"result": {"due": None}}), (200, {"result": None})]
    assert [wrapped(never)(to="Zoë") for _ in range(3)] == ["Lent to Zoë.", {"due": None}, None]
    assert kit.messages[0] == {"tool": "lend", "args": {"to": "Zoë"}}
    assert kit.heads[0] == ("/_tableread/tool", "Bearer the-key")


def test_a_played_error_is_raised(kit: StandIn, wrapped: Wrap) -> None:
    kit.answers = [(200, {"error": "It is out."})]
    with pytest.raises(ToolError, match=r"^It is out\.$"):
        wrapped(never)()


@pytest.mark.parametrize("status", [200, 400])
@pytest.mark.parametrize(
    ("result", "text"),
    [("Lent.", "Lent."), ({"due": datetime.date(2030, 1, 2)}, '{"due": "2030-01-02"}'), (1j, "1j"), ("\ud83d", "?")],
)
def test_the_real_result_is_reported_and_returned(
    kit: StandIn, wrapped: Wrap, status: int, result: object, text: str
) -> None:
    kit.answers = [(200, {"run": 0}), (status, {})]
    assert wrapped(lambda: result)() is result
    assert kit.messages[1] == {"run": 0, "result": text}


@pytest.mark.parametrize(("error", "text"), [(LookupError("No such book."), "No such book."), (OSError(), "OSError")])
def test_the_real_error_is_reported_and_raised(kit: StandIn, wrapped: Wrap, error: Exception, text: str) -> None:
    def body() -> None:
        raise error

    kit.answers = [(200, {"run": 7}), (200, {})]
    with pytest.raises(type(error)) as raised:
        wrapped(body)()
    assert raised.value is error
    assert kit.messages[1] == {"run": 7, "error": text}


@pytest.mark.parametrize(
    ("status", "answer", "message"),
    [
        (400, {"run": 1, "error": {"message": "Not your turn."}}, "Not your turn."),
        (502, b"Bad gateway", "Bad gateway"),
        (200, b'{"run": ', "no answer"),
        (200, {}, "no answer"),
    ],
)
def test_any_other_answer_keeps_the_body_from_running(
    kit: StandIn, wrapped: Wrap, status: int, answer: object, message: str
) -> None:
    kit.answers = [(status, answer)]
    with pytest.raises(KitError, match=message):
        wrapped(never)()


def test_so_does_a_kit_that_is_gone(wrapped: Wrap, monkeypatch: pytest.MonkeyPatch) -> None:
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("TABLEREAD_URL", f"http://127.0.0.1:{closed.getsockname()[1]}")
        with pytest.raises(KitError, match="cannot reach the kit"):
            wrapped(never)()


def test_the_variable_is_read_at_each_call(kit: StandIn, wrapped: Wrap, monkeypatch: pytest.MonkeyPatch) -> None:
    kit.answers = [(200, {"result": "played"})]
    lend = wrapped(lambda: "real")
    assert lend() == "played"
    monkeypatch.delenv("TABLEREAD_URL")
    assert lend() == "real"
    assert len(kit.messages) == 1


def test_no_proxy_or_default_timeout_applies(kit: StandIn, wrapped: Wrap, monkeypatch: pytest.MonkeyPatch) -> None:
    def answer_late(handler: Handler) -> None:
        threading.Event().wait(0.3)
        answer(handler)

    answer = Handler.do_POST
    monkeypatch.setattr(Handler, "do_POST", answer_late)
    monkeypatch.setattr(Handler, "timeout", 60)
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{kit.server_port}")
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name)
    kit.answers = [(200, {"result": "Lent."})]
    socket.setdefaulttimeout(0.05)
    try:
        assert wrapped(never)() == "Lent."
    finally:
        socket.setdefaulttimeout(None)
    # A proxy would have been sent the whole URL.
    assert kit.heads[0][0] == "/_tableread/tool"


@pytest.mark.asyncio
async def test_stalled_calls_hold_no_thread_and_can_be_cancelled(kit: StandIn) -> None:
    @wrap
    async def lend() -> None:
        never()

    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(1))
    calls = [asyncio.create_task(lend()) for _ in range(50)]
    while len(kit.messages) < len(calls):
        await asyncio.to_thread(threading.Event().wait, 0.01)
    for call in calls:
        call.cancel()
    await asyncio.wait(calls)
    assert all(call.cancelled() for call in calls)
    for _ in calls:
        assert await asyncio.to_thread(kit.hang_ups.get) == b""


class Format(Enum):
    PAPER = "paper"


class Reader(BaseModel):
    full_name: str = Field(alias="fullName")
    since: datetime.date


@dataclass
class Book:
    title: str
    formats: tuple[Format, ...]


def test_arguments_go_by_name_as_json_and_the_rest_stay_behind(kit: StandIn) -> None:
    @dataclass
    class Library:
        secret: str

        @wrap
        def lend(self, book: Book, /, to: Reader, days: int = 7, **more: object) -> None:
            never()

    cycle: list[object] = []
    cycle.append(cycle)
    kit.answers = [(200, {"result": ""})]
    reader = Reader(fullName="Ada", since=datetime.date(2030, 1, 2))
    Library("key").lend(Book("Emma", (Format.PAPER,)), reader, lock=threading.Lock(), cycle=cycle, nan=1e999, note=None)
    assert kit.messages[0]["args"] == {
        "book": {"title": "Emma", "formats": ["paper"]},
        "to": {"fullName": "Ada", "since": "2030-01-02"},
        "note": None,
    }


def test_a_call_that_does_not_fit_the_signature_is_no_run(kit: StandIn) -> None:
    lend: Callable[..., object] = wrap(lambda title: title, name="lend")
    with pytest.raises(TypeError, match="title"):
        lend()
    assert kit.messages == []


def test_an_object_with_an_async_call_stays_async(kit: StandIn) -> None:
    class Lend:
        async def __call__(self, title: str) -> str:
            return title

    kit.answers = [(200, {"run": 1}), (200, {})]
    lend = wrap(Lend(), name="lend")
    assert inspect.iscoroutinefunction(lend)
    assert asyncio.run(lend("Emma")) == "Emma"
    assert kit.messages == [{"tool": "lend", "args": {"title": "Emma"}}, {"run": 1, "result": "Emma"}]


def test_what_cannot_be_wrapped_is_refused_at_once() -> None:
    def pages() -> Iterator[str]:
        yield "One."

    with pytest.raises(TypeError, match="generator"):
        wrap(pages)
    with pytest.raises(TypeError, match="name="):
        wrap("lend")  # type: ignore[call-overload]


def test_production_loads_nothing_that_only_tests_need() -> None:
    code = """if True:
        import functools, inspect, os, sys, typing
        before = set(sys.modules), dict(os.environ)
        from tableread import ToolError, wrap
        assert wrap(len)("four") == 4 and os.environ == before[1]
        print(*sorted(set(sys.modules) - before[0]))"""
    loaded = subprocess.check_output([sys.executable, "-c", code], env={"PYTHONPATH": ":".join(sys.path)}, text=True)
    assert loaded.split() == ["tableread", "tableread.errors", "tableread.tools"]
