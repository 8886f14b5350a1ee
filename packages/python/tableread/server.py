"""Runs `tableread serve` and talks to its control routes."""

import json
import os
import shutil
import subprocess
from contextlib import closing, suppress
from http.client import HTTPConnection
from importlib import metadata
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from .errors import KitError

NO_SCRIPT = Path(__file__).with_name("no-script.yaml")
TEST_PATH = "/_test/"
TRACE_MIB = 512
CONTROL_SECONDS = 60


def find_binary() -> str:
    """`TABLEREAD` comes first, then the wheel's own binary, which need not be on PATH."""
    if chosen := os.environ.get("TABLEREAD"):
        return chosen
    with suppress(metadata.PackageNotFoundError):
        for file in metadata.files("tableread-kit") or []:
            if file.name == "tableread":
                return str(file.locate())
    return shutil.which("tableread") or "tableread"


class Server:
    """It ends when its stdin closes, so it cannot outlive this process."""

    def __init__(self) -> None:
        binary = find_binary()
        command = [binary, "serve", str(NO_SCRIPT), "--until-stdin-closes", f"--trace-limit={TRACE_MIB}"]
        try:
            # In a session of its own, so that Ctrl-C in a debugger leaves it up.
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True
            )
        except OSError as error:
            raise KitError(f"cannot start {binary}: {error}. Install tableread-kit, or set TABLEREAD to it.") from None
        assert self._process.stdout
        self.url = self._process.stdout.readline().decode().strip()
        if not self.url.startswith("http://"):
            raise KitError(f"`{binary} serve` gave no URL. Is it of this package's version?\n{self.stop()}")
        parts = urlsplit(self.url)
        self.address = (parts.hostname or "", parts.port or 0)

    def url_of(self, test: str) -> str:
        return f"{self.url}{TEST_PATH}{test}"

    def control(self, route: str, body: object = None, *, test: str | None = None) -> Any:
        """Posts `body`, or gets the route if there is none. It is refused if `test` does not hold the model."""
        __tracebackhide__ = True
        prefix = "" if test is None else TEST_PATH + test
        # Not urllib, which would go through a proxy.
        with closing(HTTPConnection(*self.address, timeout=CONTROL_SECONDS)) as connection:
            payload = None if body is None else json.dumps(body)
            connection.request("GET" if body is None else "POST", f"{prefix}/_tableread/{route}", payload)
            answer = json.load(connection.getresponse())
        if "error" in answer:
            raise KitError(answer["error"]["message"])
        return answer

    def hand_over(self, test: str | None) -> None:
        """Gives the model to this test or to none, with no script and an empty trace."""
        # In this order, so that nothing sent before the hand-over is in the new trace.
        self.control("holder", {"test": test})
        self.control("load", {"file": str(NO_SCRIPT)})

    def stop(self) -> str:
        """Gives what the server wrote to stderr."""
        # A forked child may hold stdin open, so closing it is not enough.
        self._process.terminate()
        return self._process.communicate()[1].decode(errors="replace")
