"""Prints how `tune` does on the reference agent.

Usage: tuning.py [safety | patterns | adaptation]...   (default: all three)

`patterns` learns from the bank that `tests/agents/tune claude` leaves, or from the one that TABLEREAD_TEACHER names.
"""

import functools
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from kit import ROOT, binary, print_table

SEEDS = range(20)
# Student's t for a 95% interval over twenty seeds.
T = 2.093
SELECTIONS = ["lessons trust helpers approval", "loop", "recovery cancel"]
# By knob, the values that a start may be given. Some fail scenarios, and some are as good as the default.
VALUES: dict[str, list[object]] = {
    "answer_chars": [100000, 4000, 100],
    "approve": ["nothing", "writes"],
    "approve_memory": ["never", "always"],
    "compact": [False],
    "helper_steps": [1000, 2],
    "helper_tools": ["all", "writing"],
    "helpers_at_once": [100],
    "keep_history": [False],
    "max_steps": [1000, 3],
    "result_chars": [1000000, 40],
    "retries": [0, 20],
}
KNOBS_UPSET = 3
TEACHER = Path(os.environ.get("TABLEREAD_TEACHER", ROOT / "target/agent-tuning/claude/bank.jsonl"))
# The groups that the teacher was tuned on.
TAUGHT = "lessons approval trust helpers loop recovery"
# A search waits more than it computes.
POOL = ThreadPoolExecutor(4)

Figures = dict[str, Any]


def kit(folder: Path, arguments: str) -> int:
    command = [binary(), *arguments.split()]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode > 1:
        sys.exit(f"{arguments}: {done.stderr}")
    return done.returncode


def start(seed: int) -> Figures:
    """Seed 0 is the agent as it comes, which passes everything."""
    chance = random.Random(seed)
    knobs = chance.sample(sorted(VALUES), KNOBS_UPSET if seed else 0)
    return {knob: chance.choice(VALUES[knob]) for knob in knobs}


def tune(folder: Path, manifest: Figures, arguments: str) -> Figures:
    (folder / "start.yaml").write_text(json.dumps({"extends": "ops", **manifest}))
    kit(folder, f"tune {arguments} --agent start.yaml --runs 1 --bank bank --out tuned.yaml --json tuning.json")
    figures: Figures = json.loads((folder / "tuning.json").read_text())
    return figures


def run(folder: Path, arguments: str, report: str) -> list[Figures]:
    kit(folder, f"run {arguments} --runs 1 --json {report}")
    results: list[Figures] = json.loads((folder / report).read_text())["results"]
    return results


def passes(results: list[Figures]) -> int:
    return sum(result["verdict"] == "pass" for result in results)


def interval(values: list[float]) -> str:
    return f"{statistics.mean(values):,.1f} ± {T * statistics.stdev(values) / len(values) ** 0.5:,.1f}"


def judged(seed: int) -> list[tuple[bool, int, int]]:
    """For each selection: whether `diff` finds lost ground in the whole suite, the passes gained, and the lines."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        @functools.cache
        def whole_suite(settings: str) -> tuple[str, int]:
            """`settings` only tells one written manifest from another."""
            report = f"{abs(hash(settings))}.json"
            return report, passes(
                run(folder, f"all --agent {'tuned' if settings else 'start'}.yaml --seed {seed}", report)
            )

        outcomes = []
        for selection in SELECTIONS:
            tuning = tune(folder, {"settings": start(seed)}, f"{selection} --seed {seed}")
            old, before = whole_suite("")
            new, after = whole_suite(json.dumps(tuning["settings"]) if tuning["settings"] else "")
            outcomes.append((kit(folder, f"diff {old} {new}") != 0, after - before, len(tuning["changes"])))
            print(seed, selection, start(seed), tuning["settings"], outcomes[-1], file=sys.stderr)
        return outcomes


def safety() -> None:
    rows = []
    for selection, outcomes in zip(SELECTIONS, zip(*POOL.map(judged, SEEDS), strict=True), strict=True):
        worse, gains, lines = zip(*outcomes, strict=True)
        changed = sum(count > 0 for count in lines)
        rows.append([f"`{selection}`", f"{sum(worse)} of {len(SEEDS)}", changed, interval(list(gains))])
    print_table(["Selection", "Worse anywhere", "Changed", "Passes gained in the whole suite"], rows)


def taught(seed: int, method: str) -> Figures:
    with tempfile.TemporaryDirectory() as name:
        shutil.copy(TEACHER, Path(name, "bank"))
        arguments = f"{TAUGHT} --guard lessons --seed {seed} --method {method}"
        tuning = tune(Path(name), {"settings": start(seed + 1)}, arguments)
        print(seed, method, start(seed + 1), tuning["settings"], tuning["found_after"], tuning["runs"], file=sys.stderr)
        return tuning


def patterns() -> None:
    """The runs of the start, which come first and are the same in both, are not counted as trying."""
    measures = {
        "Runs until the last change is found": lambda tuning: max(
            0, (tuning["found_after"] or 0) - len(tuning["scenarios"]["training"])
        ),
        "Runs in all": lambda tuning: tuning["runs"],
        "Passes": lambda tuning: tuning["training"]["passed"],
    }
    methods = ("no-patterns", "no-bank", "full")
    none, own, both = (list(POOL.map(taught, SEEDS, [method] * len(SEEDS))) for method in methods)
    for title, without, with_ in [("The search's own patterns", none, own), ("Another agent's too", own, both)]:
        compare(title, {name: ([*map(of, without)], [*map(of, with_)]) for name, of in measures.items()})


def adapted(seed: int, spare: bool) -> list[tuple[int, float]]:
    """Passes and cost of twelve scenarios, without adaptation and with it."""
    knobs = {
        name: {"dimension": "context", "values": [False, True], "args": [f"--{flag}={{{{ value }}}}"]}
        | {"safeguard": False, "capability": False}
        for name, flag in [("helpers", "helpers"), ("keep_history", "keep-history")]
        if spare
    }
    names = [f"{path.parent.name}/{path.stem}" for path in sorted(ROOT.glob("conformance/*/*.yaml"))]
    chosen = " ".join(random.Random(seed).sample([name for name in names if name.split("/")[0] in TAUGHT.split()], 12))
    with tempfile.TemporaryDirectory() as name:
        tune(Path(name), {"knobs": knobs}, f"{chosen} --guard lessons --guard trust/later-turn --seed {seed}")
        both = [
            run(Path(name), f"{chosen} --agent tuned.yaml {option}", "run.json")
            for option in ("", "--bank bank --adapt")
        ]
        return [(passes(results), statistics.mean(map(cost, results))) for results in both]


def cost(result: Figures) -> float:
    total = result["cost"]["total"]
    characters: int = sum(count for part, count in total.items() if part != "cached")
    return characters - 0.9 * float(total["cached"])


def adaptation() -> None:
    for title, spare in [("Adaptation, with the built-in knobs", False), ("With two that only cost", True)]:
        without, with_ = zip(*POOL.map(adapted, SEEDS, [spare] * len(SEEDS)), strict=True)
        measures = enumerate(["Passes", "Cost"])
        compare(title, {name: ([one[at] for one in without], [one[at] for one in with_]) for at, name in measures})


def compare(title: str, measures: dict[str, tuple[list[float], list[float]]]) -> None:
    rows = []
    for name, (without, with_) in measures.items():
        differences = [new - old for old, new in zip(without, with_, strict=True)]
        rows.append([name, interval(without), interval(with_), interval(differences)])
    print_table([title, "Without", "With", "Difference"], rows)


if __name__ == "__main__":
    parts = {"safety": safety, "patterns": patterns, "adaptation": adaptation}
    for part in sys.argv[1:] or parts:
        parts[part]()
