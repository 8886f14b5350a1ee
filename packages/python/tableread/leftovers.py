"""Keeps the tasks, threads and processes of a test that has ended away from the model.

The server refuses a test's own URL once that test is over, and each child process is given that URL. A client in this
process often serves many tests, so it has the shared URL, and the server cannot tell whose its requests are. But each
request takes a new connection, which work that has outlived its test is not allowed to open.
"""

import functools
import inspect
import os
import subprocess
import sys
from collections.abc import Callable
from typing import Any

import pytest

from .owners import Owner, current_owner
from .server import TEST_PATH, Server

# The audit event has the host as the caller wrote it.
LOOPBACK = ("127.0.0.1", "localhost", "::ffff:127.0.0.1", "0.0.0.0", "")


def refuse_late_connections(port: int, on_refusal: Callable[[str], None]) -> None:
    """It watches sockets, and not an HTTP client, because SDKs differ in the one they use."""

    def on_event(event: str, args: tuple[Any, ...]) -> None:
        if event != "socket.connect":
            return
        owner, address = current_owner(), args[1]
        if owner and owner.has_ended and isinstance(address, tuple) and address[0] in LOOPBACK and address[1] == port:
            message = (
                f"tableread refused a request from work that {owner.test} left running."
                " Work that serves several tests must start in a fixture of wider scope."
            )
            on_refusal(message)
            raise ConnectionAbortedError(message)

    sys.addaudithook(on_event)


def give_children_their_tests_url(patch: pytest.MonkeyPatch, server: Server, key: str) -> None:
    """This is a patch because the audit event of `Popen` cannot replace the environment."""
    start = subprocess.Popen.__init__
    signature = inspect.signature(start)

    def for_child(value: object, owner: Owner) -> object:
        # The key names the test too, for a child that takes the shared URL from a file or an argument.
        if value == key:
            return f"{key}.of-{owner.name}"
        if isinstance(value, str) and f"{value}/".startswith(f"{server.url}/") and TEST_PATH not in value:
            return server.url_of(owner.name) + value.removeprefix(server.url)
        return value

    @functools.wraps(start)
    def start_owned(*args: Any, **kwargs: Any) -> None:
        call = signature.bind(*args, **kwargs)
        if owner := current_owner():
            given = call.arguments.get("env")
            variables = os.environ if given is None else given
            call.arguments["env"] = {name: for_child(value, owner) for name, value in variables.items()}
        start(*call.args, **call.kwargs)

    patch.setattr(subprocess.Popen, "__init__", start_owned)
