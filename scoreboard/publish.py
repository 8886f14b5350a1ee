#!/usr/bin/env python3
"""Stores the finished agents' results, and writes the page and docs/results.md from them."""

import argparse
import gzip
import hashlib
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import roster
from roster import ROOT

STORED = ROOT / "scoreboard/results"
BUILDS = STORED / "builds.json"
NOTES = ["--notes", str(ROOT / "scoreboard/notes")]
DOCS = ROOT / "docs/results.md"
MARK = "<!-- The rest is written by scoreboard/publish.py. -->\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=roster.DEFAULT_FOLDER, help="that of run.py")
    parser.add_argument("--kit", type=Path, help="the kit that draws the page; by default, that of the run")
    options = parser.parse_args()
    kit = options.kit or roster.kit_in(options.folder)
    builds: dict[str, str] = json.loads(BUILDS.read_text()) if BUILDS.exists() else {}
    if roster.kit_in(options.folder).exists():
        builds |= store(options.folder)
        BUILDS.write_text(json.dumps(builds, indent=2, sort_keys=True) + "\n")

    by_build: dict[str, list[str]] = {}
    for name in roster.agents():
        by_build.setdefault(builds.get(name, "no result"), []).append(name)
    if len(by_build) > 1 or "no result" in by_build:
        lines = [f"  {build}: {' '.join(names)}" for build, names in by_build.items()]
        sys.exit("\n".join(["the page is written only when all results come from one build of the kit:", *lines]))
    write_pages(kit)


def store(folder: Path) -> dict[str, str]:
    """Gives the build of the kit for each agent that it has stored."""
    if (folder / "selection").read_text() != "all":
        sys.exit(f"{folder} holds a trial run, and only the whole suite is published")
    ran = roster.kit_in(folder)
    commit, digest = (ran.parent / "commit").read_text().strip(), hashlib.sha256(ran.read_bytes()).hexdigest()
    STORED.mkdir(exist_ok=True)
    builds = {}
    for name, agent in roster.agents().items():
        report = agent.results(folder) / "report.json"
        if report.exists():
            (STORED / f"{name}.json.gz").write_bytes(gzip.compress(report.read_bytes(), mtime=0))
            builds[name] = f"commit {commit}, sha256 {digest[:16]}"
    return builds


def write_pages(kit: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        summary = Path(scratch, "summary.md")
        outputs = ["--html", str(ROOT / "scoreboard/index.html"), "--markdown", str(summary)]
        subprocess.run([kit, "compare", *unpack(Path(scratch)), *NOTES, "--public", *outputs], check=True)
        introduction, _ = DOCS.read_text().split(MARK)
        DOCS.write_text(f"{introduction}{MARK}\n{summary.read_text()}")


def unpack(folder: Path) -> list[Path]:
    reports = [folder / f"{name}.json" for name in roster.agents()]
    for report in reports:
        report.write_bytes(gzip.decompress((STORED / f"{report.name}.gz").read_bytes()))
    return reports


if __name__ == "__main__":
    main()
