"""Prints the time, memory and trace size of this build beside those of another.

Usage: python3 benches/beside.py OTHER_BINARY
"""

import statistics
import sys
import tempfile
from pathlib import Path

from kit import Run, binary, kit, print_table
from scale import AGENT, steps

REPEATS = 5
STEPS = 500


def in_turns(programs: list[str], *arguments: object) -> list[list[Run]]:
    """By program. They take turns, so that a slow spell of the machine falls on both."""
    trials = [[kit(*arguments, program=program) for program in programs] for _ in range(REPEATS)]
    assert all(run.code == 0 for trial in trials for run in trial)
    return [list(runs) for runs in zip(*trials, strict=True)]


def times(programs: list[str], selector: str) -> list[list[str]]:
    columns = in_turns(programs, "run", selector)
    wall = [statistics.median(run.seconds for run in runs) for runs in columns]
    cpu = [statistics.median(run.cpu_seconds for run in runs) for runs in columns]
    return [
        [f"`run {selector}`, seconds", *(f"{seconds:.2f}" for seconds in wall)],
        [f"`run {selector}`, CPU seconds", *(f"{seconds:.2f}" for seconds in cpu)],
    ]


def long_conversation(programs: list[str]) -> list[list[str]]:
    memory, size = [f"{STEPS} steps, peak MiB"], [f"{STEPS} steps, MiB of trace"]
    for program in programs:
        with tempfile.TemporaryDirectory() as traces:
            files = steps(STEPS) | {"agent.yaml": AGENT}
            run = kit("run", "s.yaml", "--agent", "agent.yaml", "--trace", traces, files=files, program=program)
            assert run.code == 0
            memory.append(f"{run.peak_mib:.0f}")
            size.append(f"{sum(file.stat().st_size for file in Path(traces).rglob('*.json')) / 2**20:.1f}")
    return [memory, size]


if __name__ == "__main__":
    both = [binary(), str(Path(sys.argv[1]).resolve())]
    print_table(["", "This build", "The other"], times(both, "lessons") + long_conversation(both))
