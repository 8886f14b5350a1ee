"""Keeps the tasks, threads and processes of a test that has ended away from the model.

Tests share one URL and often one client, so the server cannot tell whose a request is. Here work belongs to the test
that started it, and its writes to the model's port fail once that test is over. A new program is out of reach, so it
gets keys that name its test, which the server refuses during any other.
"""

import functools
import inspect
import mmap
import os
import socket
import subprocess
import threading
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any

import pytest


class Owner:
    def __init__(self, test: str) -> None:
        self.test = test
        self.name = uuid.uuid4().hex
        # Shared memory, so that a forked child learns of the end too.
        self._ended = mmap.mmap(-1, 1)

    @property
    def has_ended(self) -> bool:
        return self._ended[0] == 1

    def end(self) -> None:
        self._ended[0] = 1


_owner: ContextVar[Owner | None] = ContextVar("tableread_owner", default=None)


@contextmanager
def owned_by(owner: Owner | None) -> Iterator[None]:
    """Work that has no owner may serve every test."""
    token = _owner.set(owner)
    try:
        yield
    finally:
        _owner.reset(token)


def mark_keys_of_children(patch: pytest.MonkeyPatch, key: str) -> None:
    start = subprocess.Popen.__init__
    signature = inspect.signature(start)

    @functools.wraps(start)
    def start_marked(*args: Any, **kwargs: Any) -> None:
        call = signature.bind(*args, **kwargs)
        if owner := _owner.get():
            given = call.arguments.get("env")
            variables = os.environ if given is None else given
            marked = f"{key}.of-{owner.name}"
            call.arguments["env"] = {name: marked if value == key else value for name, value in variables.items()}
        start(*call.args, **call.kwargs)

    patch.setattr(subprocess.Popen, "__init__", start_marked)


def guard(patch: pytest.MonkeyPatch, address: tuple[str, int], on_refusal: Callable[[str], None]) -> None:
    """Sockets are patched, and not an HTTP client, because SDKs differ in the one they use."""

    def guarded(write: Callable[..., Any]) -> Callable[..., Any]:
        def checked(connection: socket.socket, *args: Any, **kwargs: Any) -> Any:
            owner = _owner.get()
            if owner and owner.has_ended and _peer(connection) == address:
                message = (
                    f"tableread refused a request from work that {owner.test} left running."
                    " Work that serves several tests must start in a fixture of wider scope."
                )
                on_refusal(message)
                raise ConnectionAbortedError(message)
            return write(connection, *args, **kwargs)

        return checked

    for name in ("send", "sendall", "sendmsg"):
        patch.setattr(socket.socket, name, guarded(getattr(socket.socket, name)))

    # A task inherits context variables, but a thread or a pool's job does not.
    start, submit = threading.Thread.start, ThreadPoolExecutor.submit

    def start_owned(thread: threading.Thread) -> None:
        vars(thread)["run"] = _with_this_owner(thread.run)
        start(thread)

    def submit_owned(pool: ThreadPoolExecutor, job: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        return submit(pool, _with_this_owner(job), *args, **kwargs)

    patch.setattr(threading.Thread, "start", start_owned)
    patch.setattr(ThreadPoolExecutor, "submit", submit_owned)


def _with_this_owner(work: Callable[..., Any]) -> Callable[..., Any]:
    owner = _owner.get()

    def run(*args: Any, **kwargs: Any) -> Any:
        with owned_by(owner):
            return work(*args, **kwargs)

    return run


def _peer(connection: socket.socket) -> object:
    with suppress(OSError):
        return connection.getpeername()
    return None
