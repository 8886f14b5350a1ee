"""Measures start-up, throughput and peak memory of four servers, and prints a Markdown table."""

import argparse
import contextlib
import http.client
import json
import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

ROUTE = "/v1/chat/completions"
REPLY = "Sunny in Oslo, with a light wind from the west."
QUESTION = {"role": "user", "content": "What is the weather in Oslo?"}
CONNECTIONS = 16
STARTS = 9
DEADLINE_SECONDS = 30


def tool(number: int) -> dict[str, object]:
    properties = {name: {"type": "string", "description": f"The {name} to use."} for name in ("path", "query", "mode")}
    schema = {"type": "object", "properties": properties, "required": ["path"]}
    function = {"name": f"tool_{number}", "description": "Reads one part of the project. " * 10, "parameters": schema}
    return {"type": "function", "function": function}


def tool_round(number: int) -> list[dict[str, object]]:
    function = {"name": "tool_0", "arguments": json.dumps({"path": f"src/{number}.py"})}
    return [
        {"role": "assistant", "tool_calls": [{"id": f"c{number}", "type": "function", "function": function}]},
        {"role": "tool", "tool_call_id": f"c{number}", "content": 'print("one line of the file that was read")\n' * 41},
    ]


def workloads() -> dict[str, bytes]:
    """The large request is an agent's: a system prompt, 20 tools and 40 rounds of calls."""
    system = {"role": "system", "content": "You help with a software project. " * 90}
    history = [message for number in range(40) for message in tool_round(number)]
    small = {"model": "gpt-4o", "messages": [QUESTION]}
    large = small | {
        "tools": [tool(number) for number in range(20)],
        "messages": [system, QUESTION, *history, QUESTION],
    }
    return {
        name + (", streamed" if stream else ""): json.dumps(body | {"stream": stream}).encode()
        for name, body in (("small", small), ("100 KB", large))
        for stream in (False, True)
    }


def commands(target: Path, scratch: Path) -> dict[str, list[str | Path]]:
    """Each lacks only its port. All but the bare handler keep a record of recent requests, as they do by default."""
    script, aimock, llmposter = scratch / "script.yaml", scratch / "aimock.json", scratch / "llmposter.yaml"
    script.write_text(json.dumps({"model": {"lead": [{"say": REPLY}]}}))
    for path, key in ((aimock, "userMessage"), (llmposter, "user_message")):
        path.write_text(json.dumps({"fixtures": [{"match": {key: "weather"}, "response": {"content": REPLY}}]}))
    return {
        "tableread": [target / "release/tableread", "serve", script, "--port"],
        "bare": [target / "release/bare"],
        "llmposter": [target / "peers/llmposter/bin/llmposter", "--fixtures", llmposter, "--port"],
        "aimock": [target / "peers/aimock/node_modules/.bin/llmock", "--log-level", "silent", "-f", aimock, "--port"],
    }


def ask(port: int, body: bytes) -> str:
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=DEADLINE_SECONDS)) as connection:
        connection.request("POST", ROUTE, body, {"content-type": "application/json", "authorization": "Bearer dummy"})
        response = connection.getresponse()
        text = response.read().decode()
    if response.status != 200 or "Sunny" not in text:
        sys.exit(f"error: expected the scripted reply, got {response.status}: {text[:500]}")
    return text


@contextlib.contextmanager
def serving(command: list[str | Path], body: bytes) -> Iterator[tuple[int, int, float]]:
    """A fresh server's process id, its port, and the seconds from its start to its first reply."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    began = time.perf_counter()
    quiet, environment = subprocess.DEVNULL, {"PATH": os.environ["PATH"]}
    with subprocess.Popen([*command, str(port)], stdout=quiet, stderr=quiet, env=environment) as process:
        try:
            while True:
                with contextlib.suppress(ConnectionRefusedError):
                    ask(port, body)
                    break
                if process.poll() is not None or time.perf_counter() - began > DEADLINE_SECONDS:
                    sys.exit(f"error: {command[0]} did not start")
                time.sleep(0.0002)
            yield process.pid, port, time.perf_counter() - began
        finally:
            process.kill()


def start_up_ms(command: list[str | Path], body: bytes) -> float:
    with serving(command, body) as (_, _, seconds):
        return seconds * 1000


def requests_per_second(port: int, body: Path, seconds: int) -> float:
    script, url = Path(__file__).with_name("post.lua"), f"http://127.0.0.1:{port}{ROUTE}"
    command = ["wrk", "-t1", f"-c{CONNECTIONS}", f"-d{seconds}s", "-s", str(script), url, "--", str(body)]
    output = subprocess.check_output(command, text=True, timeout=seconds + DEADLINE_SECONDS)
    requests, microseconds, failed = map(int, output.splitlines()[-1].split())
    if failed or not requests:
        sys.exit(f"error: not every request succeeded\n{output}")
    return requests / microseconds * 1e6


def under_load(name: str, command: list[str | Path], body: Path, seconds: int) -> tuple[float, float]:
    """Requests per second after a second's warm-up, and peak resident MiB."""
    with serving(command, body.read_bytes()) as (pid, port, _):
        if name != "bare" and ("data:" in ask(port, body.read_bytes())) != json.loads(body.read_bytes())["stream"]:
            sys.exit(f"error: {name} did not honour `stream`")
        requests_per_second(port, body, 1)
        rate = requests_per_second(port, body, seconds)
        peak_kib = Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]
        return rate, int(peak_kib) / 1024


def main() -> None:
    parser = argparse.ArgumentParser(prog="benches/serve/run", description=__doc__)
    parser.add_argument("target", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--seconds", type=int, default=2, help="the length of a trial")
    parser.add_argument("--trials", type=int, default=3, help="the median of this many is shown")
    parser.add_argument("--only", nargs="+", choices=["tableread", "bare", "llmposter", "aimock"])
    parser.add_argument("--beside", type=Path, metavar="BINARY", help="another build of tableread to measure too")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        everyone = commands(arguments.target, Path(scratch))
        servers = {name: everyone[name] for name in arguments.only or everyone}
        if arguments.beside:
            servers["the other build"] = [arguments.beside, *everyone["tableread"][1:]]
        bodies, body = workloads(), Path(scratch, "body.json")

        def row(label: str, trials: list[list[float]], digits: int) -> None:
            medians = (f"{statistics.median(column):,.{digits}f}" for column in zip(*trials, strict=True))
            print(f"| {label} | {' | '.join(medians)} |", flush=True)

        print(f"| | {' | '.join(servers)} |\n|---|{'--:|' * len(servers)}")
        row("Start-up, ms", [[start_up_ms(one, bodies["small"]) for one in servers.values()] for _ in range(STARTS)], 1)
        for workload, content in bodies.items():
            body.write_bytes(content)
            # The servers take turns within a trial, so that a slow spell of the machine falls on all.
            trials = [
                [under_load(name, command, body, arguments.seconds) for name, command in servers.items()]
                for _ in range(arguments.trials)
            ]
            row(f"Requests/s: {workload}", [[rate for rate, _ in trial] for trial in trials], 0)
            row(f"Peak MiB: {workload}", [[peak for _, peak in trial] for trial in trials], 1)


if __name__ == "__main__":
    main()
