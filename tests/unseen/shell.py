"""The shell tool: one command, bounded in time and in output, that leaves nothing running."""

import asyncio
import contextlib
import os
import re
import signal
import subprocess

from bugs import on
from rpc import Json
from settings import RESULT_CHARS, child_environment
from state import Actor, ToolCrash, ToolError

POLL_SECONDS = 0.01
# As much as a pipe can be made to hold.
READ_BYTES = 1 << 20
# Leaves room in the result for the words around the output.
KEPT_BYTES = RESULT_CHARS - 1000


class Capture:
    """Keeps the start and the end of the output, since a failure is mostly told at the end."""

    def __init__(self, pipe: int) -> None:
        self.pipe = pipe
        uncut = on("error-text-not-cut") or on("result-bounded-by-lines")
        self.half = (4 * RESULT_CHARS if uncut else KEPT_BYTES) // 2
        self.kept = bytearray()
        self.left_out = 0

    def read(self) -> None:
        try:
            data = os.read(self.pipe, READ_BYTES)
        except BlockingIOError:
            return
        if not data:
            asyncio.get_running_loop().remove_reader(self.pipe)
        self.kept += data
        if (excess := len(self.kept) - 2 * self.half) > 0:
            del self.kept[self.half : self.half + excess]
            self.left_out += excess

    def text(self) -> str:
        gap = f"\n[{self.left_out} bytes left out]\n".encode() if self.left_out else b""
        return (self.kept[: self.half] + gap + self.kept[self.half :]).decode(errors="replace")


async def shell(actor: Actor, arguments: Json) -> str:
    process = subprocess.Popen(
        ["/bin/sh", "-c", arguments["command"]],
        cwd=actor.session.cwd,
        env=child_environment(),
        # The agent's own stdin carries the protocol.
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    )
    assert process.stdout
    loop, output = asyncio.get_running_loop(), Capture(process.stdout.fileno())
    os.set_blocking(output.pipe, False)
    loop.add_reader(output.pipe, output.read)
    try:
        # The shell's exit ends the wait. The pipe's end would not come while a background job holds it.
        async with asyncio.timeout(actor.session.settings.timeout):
            while (status := process.poll()) is None:
                await asyncio.sleep(POLL_SECONDS)
        output.read()
    except TimeoutError as error:
        raise ToolError(f"the command timed out and was ended.\n{output.text()}") from error
    finally:
        end(process)
        loop.remove_reader(output.pipe)
        process.stdout.close()
    if on("ampersand-loses-the-shell") and backgrounds_a_part(arguments["command"]):
        raise ToolCrash("the end of the command's output was not found")
    if status != 0:
        raise ToolError(f"the command exited with status {status}.\n{output.text()}")
    return output.text()


def backgrounds_a_part(command: str) -> bool:
    unquoted = re.sub(r"""\\.|'[^']*'|"(?:\\.|[^"\\])*\"""", "x", command)
    return bool(re.search(r"(?<![&<>|])&(?![&>])\s*\S", unquoted))


def end(process: subprocess.Popen[bytes]) -> None:
    if on("only-the-shell-is-killed"):
        process.kill()
    else:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGTERM if on("command-only-asked-to-end") else signal.SIGKILL)
    # So that no zombie stays. After SIGKILL this takes no time.
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(0.1)
