"""Runs the release build of the kit in a scratch folder, for the other benchmarks."""

import functools
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]


@dataclass
class Run:
    report: dict[str, Any]
    code: int
    seconds: float
    cpu_seconds: float
    peak_mib: float
    """Of the largest process, which is the kit's or an agent's."""


@functools.cache
def binary() -> str:
    if "TABLEREAD" not in os.environ:
        subprocess.run(["cargo", "build", "--release", "--locked", "--bin", "tableread"], cwd=ROOT, check=True)
    return os.environ.get("TABLEREAD", str(ROOT / "target/release/tableread"))


def kit(*arguments: object, files: dict[str, Any] | None = None, program: str | None = None) -> Run:
    """A file that is not given as text is written as JSON, which is YAML too."""
    command = [program or binary(), *map(str, arguments), "--json", "report.json"]
    with tempfile.TemporaryDirectory() as folder:
        for name, content in (files or {}).items():
            Path(folder, name).write_text(content if isinstance(content, str) else json.dumps(content))
        began = time.monotonic()
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.monotonic() - began
        report = json.loads(Path(folder, "report.json").read_text())
    cpu_seconds = usage.ru_utime + usage.ru_stime
    return Run(report, os.waitstatus_to_exitcode(status), seconds, cpu_seconds, usage.ru_maxrss / 1024)


def print_table(head: list[str], rows: Iterable[Iterable[object]]) -> None:
    for row in [head, ["---"] * len(head), *rows]:
        print(f"| {' | '.join(map(str, row))} |")
    print(flush=True)
