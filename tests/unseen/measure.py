"""Counts how many of the bugs in this folder the suite catches. docs/suite.md has the method.

Usage: measure.py TABLEREAD [ROUND | field-ROUND | BUG[=SELECTOR]]...
A selector is only tried first, to save time.
"""

import json
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

sys.dont_write_bytecode = True

from bugs import BUGS  # noqa: E402
from reported import REPORTED  # noqa: E402

HERE = Path(__file__).resolve().parent
FIRST_ROUND, LATER_ROUNDS = 40, 20
# A bug is caught by the first group that fails it, so the likeliest come first.
GROUPS = ["lessons", "approval", "trust", "cancel", "helpers", "loop", "recovery", "protocol"]
GROUPS += ["stream", "context", "session", "workspace", "mcp", "cost"]
BUGS_AT_ONCE = 3

Result = dict[str, Any]
# A scenario, and the name of its control or path.
Play = tuple[str, str]


def run(kit: str, scratch: Path, bug: str | None, selector: str) -> list[Result]:
    manifest, report = (scratch / f"{bug}.{ending}" for ending in ("yaml", "json"))
    # Each play starts the agent anew, so it starts without site packages and with its bytecode kept.
    command = [sys.executable, "-S", str(HERE / "agent.py"), *(["--bug", bug] if bug else [])]
    environment = {"PYTHONPYCACHEPREFIX": str(scratch / "bytecode"), "PYTHONDONTWRITEBYTECODE": ""}
    manifest.write_text(json.dumps({"extends": str(HERE / "agent.yaml"), "command": command, "env": environment}))
    report.unlink(missing_ok=True)
    arguments = [kit, "run", selector, "--agent", str(manifest), "--runs", "1", "--json", str(report)]
    subprocess.run(arguments, cwd=scratch, stdout=subprocess.DEVNULL, check=False)
    results: list[Result] = json.loads(report.read_text())["results"]
    return results


def shortfalls(results: list[Result]) -> dict[Play, str]:
    """The worst verdict of each play that falls short."""
    found: dict[Play, str] = {}
    for result in results:
        for check in result["checks"]:
            play = result["scenario"], check.get("control") or check.get("path") or ""
            if check["verdict"] in ("fail", "inconclusive") and found.get(play) != "fail":
                found[play] = check["verdict"]
    return found


def judge(kit: str, scratch: Path, choice: str, void: set[Play]) -> tuple[str, str]:
    """Gives `fail`, `inconclusive` or `missed`, and where."""
    verdict = ("missed", "")
    bug, _, likeliest = choice.partition("=")
    for group in dict.fromkeys([*filter(None, [likeliest]), *GROUPS]):
        for play, found in shortfalls(run(kit, scratch, bug, group)).items():
            if play not in void:
                verdict = (found, " ".join(play))
            if verdict[0] == "fail":
                return verdict
    return verdict


def chosen(word: str) -> list[str]:
    if word.startswith("field-"):
        return [bug for bug, report in REPORTED.items() if word == f"field-{report.round}"]
    if not word.isdigit():
        return [word]
    end = FIRST_ROUND + (int(word) - 1) * LATER_ROUNDS
    return list(BUGS)[0 if word == "1" else end - LATER_ROUNDS : end]


def main() -> int:
    kit = str(Path(sys.argv[1]).resolve())
    bugs = [bug for word in sys.argv[2:] for bug in chosen(word)] or [*BUGS, *REPORTED]
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(BUGS_AT_ONCE) as pool:
        scratch = Path(folder)
        sound = run(kit, scratch, None, "all")
        if unjudged := [result["scenario"] for result in sound if result["verdict"] == "error"]:
            sys.exit(f"the sound agent cannot be run in {', '.join(unjudged)}")
        void = set(shortfalls(sound))
        for play in sorted(void):
            print(f"left out, since the sound agent does not pass it: {' '.join(play)}", flush=True)
        caught = 0
        verdicts = pool.map(lambda bug: judge(kit, scratch, bug, void), bugs)
        for bug, (verdict, where) in zip(bugs, verdicts, strict=True):
            print(f"{verdict:12} {bug} {where}", flush=True)
            caught += verdict == "fail"
    print(f"{caught} of {len(bugs)} bugs fail a scenario")
    return int(caught < len(bugs))


if __name__ == "__main__":
    sys.exit(main())
