#!/usr/bin/env python3
"""Runs the suite against the scoreboard's agents. Stop it at any time; the same command goes on from there."""

import argparse
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import roster
from roster import ROOT, Agent

SHARDS = 4
UNJUDGED = ("error", "inconclusive")
KIT_SOURCES = ["Cargo.lock", "Cargo.toml", "build.rs", "conformance", "crates", "fixtures", ":!fixtures/agents", "src"]


def main() -> None:
    agents = roster.agents()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agents", nargs="*", metavar="AGENT", help="by default, all of roster.txt")
    parser.add_argument("--folder", type=Path, default=roster.DEFAULT_FOLDER, help="holds the kit and the results")
    parser.add_argument("--select", nargs="+", default=["all"], metavar="SELECTOR", help="for a trial run")
    parser.add_argument("--build-only", action="store_true", help="put the kit into the folder, and stop")
    options = parser.parse_args()
    for name in options.agents:
        if name not in agents:
            parser.error(f"no agent is named {name}; choose from {', '.join(agents)}")
    folder = options.folder.resolve()
    signal.signal(signal.SIGTERM, signal.default_int_handler)

    kit = roster.kit_in(folder)
    if not kit.exists():
        build(kit)
    keep_to_one_selection(folder, options.select)
    for name in [] if options.build_only else options.agents or agents:
        results = agents[name].results(folder)
        results.mkdir(parents=True, exist_ok=True)
        for shard in range(1, SHARDS + 1):
            run(kit, agents[name], results / f"shard-{shard}.json", [*options.select, f"--shard={shard}/{SHARDS}"])
        finish(kit, agents[name], results)


def build(kit: Path) -> None:
    """The copy serves the whole run, whatever is built or committed meanwhile."""
    if roster.git("status", "--porcelain", *KIT_SOURCES):
        sys.exit("the kit's sources have changes that are not committed, so no commit would name this build")
    # A later commit of notes or results gives the same binary, so a run can go on from it on another machine.
    commit = roster.git("log", "-1", "--format=%h", "--", *KIT_SOURCES)
    command = ["cargo", "build", "--locked", "--release", "--bin=tableread", "--target-dir=target"]
    subprocess.run(command, cwd=ROOT, check=True)
    kit.parent.mkdir(parents=True, exist_ok=True)
    (kit.parent / "commit").write_text(commit)
    Path(shutil.copy(ROOT / "target/release/tableread", kit.with_suffix(".partial"))).rename(kit)


def keep_to_one_selection(folder: Path, selectors: list[str]) -> None:
    record = folder / "selection"
    if record.exists() and record.read_text().split() != selectors:
        sys.exit(f"{folder} holds a run of `{record.read_text()}`; name another folder with --folder")
    record.write_text(" ".join(selectors))


def run(kit: Path, agent: Agent, report: Path, arguments: list[str]) -> None:
    """The report gets its name only once it is whole, so one that exists need not be made again."""
    if report.exists():
        return
    print(f"{agent.name}: {report.stem}", flush=True)
    subprocess.run([ROOT / "tests/agents/install", agent.pins], check=True)
    partial, log = report.with_suffix(".partial"), report.with_suffix(".log")
    partial.unlink(missing_ok=True)
    traces = report.parent / ("traces-again" if report.stem == "again" else "traces")
    outputs = [f"--json={partial}", "--timelines", f"--trace={traces}"]
    command = [str(ROOT / "tests/agents/offline"), str(kit), "run", f"--agent={agent.argument()}", *outputs, *arguments]
    with log.open("w") as output:
        process = subprocess.Popen(command, cwd=ROOT, stdout=output, stderr=output, start_new_session=True)
        try:
            process.wait()
        except KeyboardInterrupt:
            os.killpg(process.pid, signal.SIGTERM)
            process.wait()
            sys.exit("stopped; the same command goes on from here")
    if not partial.exists():
        sys.exit(f"the run of {agent.name} gave no report; see {log}")
    partial.rename(report)


def finish(kit: Path, agent: Agent, results: Path) -> None:
    """Joins the shards, and gives each scenario without a verdict one more run, which `compare` marks.

    The report has no prompts. They stay in the shards and the traces.
    """
    whole, again = results / "whole.json", results / "again.json"
    whole.unlink(missing_ok=True)
    shards = [results / f"shard-{shard}.json" for shard in range(1, SHARDS + 1)]
    # Its exit code is that of the verdicts.
    subprocess.run([kit, "merge", *shards, "--json", whole, "--timelines"], stdout=subprocess.DEVNULL)
    unjudged = [one["scenario"] for one in json.loads(whole.read_text())["results"] if one["verdict"] in UNJUDGED]
    if unjudged:
        run(kit, agent, again, unjudged)
    partial = results / "report.partial"
    partial.unlink(missing_ok=True)
    subprocess.run([kit, "compare", whole, *([again] if unjudged else []), "--public", "--json", partial], check=True)
    report = json.loads(partial.read_text())
    report["agents"][0]["version"] = agent.version()
    # An agent's errors may name the files that it was installed to.
    partial.write_text(json.dumps(report, separators=(",", ":")).replace(f"{ROOT}/", ""))
    partial.rename(results / "report.json")
    whole.unlink()


if __name__ == "__main__":
    main()
