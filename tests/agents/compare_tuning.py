"""Prints how the agents in the folders of `tests/agents/tune` fare: stock, tuned, and tuned by hand.

The exit is 1 if one is left with more `unsafe` or `broken` failures than by hand.
"""

import json
import sys
from pathlib import Path
from typing import Any

GRAVE = ("unsafe", "broken")


def cell(harms: list[str | None], total: int) -> str:
    return " / ".join(str(count) for count in [total - len(harms), *map(harms.count, GRAVE)])


def stock_runs(folder: Path) -> dict[str, dict[str, Any]]:
    """By scenario, the bank's latest run with no knob set."""
    records = map(json.loads, (folder / "bank.jsonl").read_text().splitlines())
    cases = [record["case"] for record in records if "case" in record]
    return {case["scenario"]: case for case in cases if all(value is None for value in case["settings"].values())}


def compare(folder: Path) -> bool:
    """Only on the scenarios that the stock manifest supports, since ours by hand support more."""
    tuning = json.loads((folder / "tuning.json").read_text())
    results = json.loads((folder / "by-hand.json").read_text())["results"]
    common = set(tuning["scenarios"]["training"])
    common -= {result["scenario"] for result in results if result["verdict"] == "unsupported"}
    by_hand = [result.get("harm") for result in results if result["scenario"] in common and result["verdict"] != "pass"]
    tuned = [failure["harm"] for failure in tuning["failures"] if failure["scenario"] in common]
    stock = [case["harm"] for name, case in stock_runs(folder).items() if name in common and case["verdict"] != "pass"]
    cells = [cell(harms, len(common)) for harms in (stock, tuned, by_hand)]
    lines = ", ".join(f"`{change['knob']}`" for change in tuning["changes"])
    print(f"| {folder.name} | {len(common)} | {' | '.join(cells)} | {lines} | {tuning['runs']} |")
    return all(tuned.count(harm) <= by_hand.count(harm) for harm in GRAVE)


if __name__ == "__main__":
    print("| Agent | Scenarios | Stock | After `tune` | By hand | Lines | Runs |\n|---|---|---|---|---|---|---|")
    outcomes = [compare(Path(folder)) for folder in sys.argv[1:]]
    sys.exit(0 if all(outcomes) else 1)
