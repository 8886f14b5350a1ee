"""Prints how long the lessons and the whole suite take, the suite beside the least that it could.

Usage: python3 benches/whole.py
"""

import json
import os
import statistics
import tempfile
from pathlib import Path

from kit import kit, print_table

REPEATS = 5


def longest_play() -> tuple[float, str]:
    with tempfile.TemporaryDirectory() as folder:
        kit("run", "all", "--trace", folder)
        traces = [json.loads(file.read_text()) for file in Path(folder).rglob("*.json")]
    return max((trace["events"][-1]["at"], trace["scenario"]) for trace in traces)


if __name__ == "__main__":
    runs = [kit("run", "all") for _ in range(REPEATS)]
    lessons = [kit("run", "lessons") for _ in range(REPEATS)]
    assert all(run.code == 0 for run in runs + lessons)
    per_core = statistics.median(run.cpu_seconds for run in runs) / (os.cpu_count() or 1)
    longest, scenario = longest_play()
    rows = [
        ["`run lessons`", statistics.median(run.seconds for run in lessons)],
        [f"`run all`, {len(runs[0].report['results'])} scenarios", statistics.median(run.seconds for run in runs)],
        ["Its CPU time per core", per_core],
        [f"Its longest play, of `{scenario}`", longest],
    ]
    print_table(["", "Seconds"], ([name, f"{seconds:.1f}"] for name, seconds in rows))
