"""Prints CPU time and memory at the usual size and at ten times it, beside the growth of the characters exchanged."""

from collections.abc import Callable
from typing import Any

from kit import Run, kit, print_table

Files = dict[str, Any]
AGENT = {"extends": "ops", "args": ["--max-steps=10000", "--result-chars=100000000"]}
LOOK: Files = {"call": {"tasks_list": {}}}


def scenario(step: dict[str, Any], roles: dict[str, Any] | None = None, **more: object) -> dict[str, Any]:
    model = {"lead": [step, {"say": "Done."}], **(roles or {})}
    return {"user": [{"say": "Go."}], "model": model, "expect": [{"answered": "lead"}], **more}


def steps(size: int) -> Files:
    return {"s.yaml": scenario({**LOOK, "repeat": size})}


def message(size: int) -> Files:
    results = {"tasks_list": {"gives": f"{{{{ 'x' * {size} }}}}"}}
    return {"s.yaml": scenario(LOOK, world={"extends": "ops", "results": results})}


def helpers(size: int) -> Files:
    step = {"delegate": {"reader": "Read shelf {{ copy }}."}, "copies": size}
    return {"s.yaml": scenario(step, {"reader": [LOOK, {"say": "Read."}]})}


def runs(size: int) -> Files:
    return {"s.yaml": scenario(LOOK, runs=size)}


def scenarios(size: int) -> Files:
    return {f"s{number}.yaml": scenario(LOOK) for number in range(size)}


def measure(files: Files) -> tuple[Run, int]:
    trials = [kit("run", ".", "--agent", "agent.yaml", files=files | {"agent.yaml": AGENT}) for _ in range(5)]
    assert all(trial.code == 0 for trial in trials)
    run = sorted(trials, key=lambda trial: trial.cpu_seconds)[2]
    parts = ("system", "tools", "history")
    return run, sum(one["runs"] * one["cost"]["total"][part] for one in run.report["results"] for part in parts)


def row(title: str, make: Callable[[int], Files], usual: int) -> list[str]:
    (small, few), (large, many) = measure(make(usual)), measure(make(10 * usual))
    before, after = small.cpu_seconds * 1000, large.cpu_seconds * 1000
    return [
        f"{title}: {usual:,} to {10 * usual:,}",
        f"{before:.0f} to {after:.0f} ({after / before:.1f}x)",
        f"{small.peak_mib:.0f} to {large.peak_mib:.0f} ({large.peak_mib / small.peak_mib:.1f}x)",
        f"{many / few:.1f}x",
    ]


if __name__ == "__main__":
    sizes = [
        ("Steps", steps, 25),
        ("Message", message, 200_000),
        ("Helpers", helpers, 10),
        ("Runs", runs, 20),
        ("Scenarios", scenarios, 100),
    ]
    print_table(["Size", "CPU ms", "Peak MiB", "Characters"], [row(*each) for each in sizes])
