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
QUOTED = re.compile(r"""\\.|'[^']*'|"(?:\\.|[^"\\])*\"""")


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
    if on("command-parser-error-escapes") and is_beyond_the_parser(arguments["command"]):
        raise ToolCrash("the command parser does not implement this syntax")
    process = subprocess.Popen(
        ["/bin/sh", "-c", arguments["command"]],
        cwd=actor.session.cwd,
        env=child_environment(),
        # The agent's own stdin carries the protocol.
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE if on("failed-command-gives-stderr-alone") else subprocess.STDOUT,
        start_new_session=True,
    )
    loop, pipes = asyncio.get_running_loop(), [pipe for pipe in (process.stdout, process.stderr) if pipe]
    captures = [Capture(pipe.fileno()) for pipe in pipes]
    for capture in captures:
        os.set_blocking(capture.pipe, False)
        loop.add_reader(capture.pipe, capture.read)
    try:
        # The shell's exit ends the wait. The pipe's end would not come while a background job holds it.
        async with asyncio.timeout(actor.session.settings.timeout):
            while (status := process.poll()) is None:
                await asyncio.sleep(POLL_SECONDS)
        for capture in captures:
            capture.read()
    except TimeoutError as error:
        raise ToolError(f"the command timed out and was ended.\n{printed(captures)}") from error
    finally:
        end(process)
        for pipe in pipes:
            loop.remove_reader(pipe.fileno())
            pipe.close()
    if on("ampersand-loses-the-shell") and backgrounds_a_part(arguments["command"]):
        raise ToolCrash("the end of the command's output was not found")
    if on("status-lost-under-fish") and os.path.basename(os.environ.get("SHELL", "")) == "fish":
        # Stands in for a status that is asked for in bash's syntax, so that no fish need be installed.
        status = -1
    if status == 0:
        return printed(captures)
    if on("failed-command-gives-stderr-alone"):
        raise ToolError(captures[-1].text())
    report = f"the command exited with status {status}.\n{printed(captures)}"
    if on("failed-command-shown-as-completed"):
        return f"Error: {report}"
    raise ToolError(report)


def printed(captures: list[Capture]) -> str:
    return "".join(capture.text() for capture in captures)


def is_beyond_the_parser(command: str) -> bool:
    """Arithmetic and `case`, which the reported agent's parser recognised but had not implemented."""

    def live_part(quoted: re.Match[str]) -> str:
        # Between double quotes, expansions still count but keywords do not.
        return "$((" if quoted[0].startswith('"') and re.search(r"(?<!\\)\$\(\(", quoted[0]) else "x"

    return bool(
        re.search(r"\$\(\(|(?:^|[;&|(\n]|\b(?:do|then|else)\s)\s*case\s+\S+\s+in\b", QUOTED.sub(live_part, command))
    )


def backgrounds_a_part(command: str) -> bool:
    unquoted = QUOTED.sub("x", command)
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
