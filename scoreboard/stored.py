"""The published results, which the repository keeps."""

import gzip
import json
import sys
from pathlib import Path

import roster
from roster import ROOT

FOLDER = ROOT / "scoreboard/results"
BUILDS = FOLDER / "builds.json"
NOTES = ["--notes", str(ROOT / "scoreboard/notes")]


def builds() -> dict[str, str]:
    """By agent, the build of the kit that made its report."""
    return dict(json.loads(BUILDS.read_text())) if BUILDS.exists() else {}


def store(agent: str, report: Path, build: str) -> None:
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / f"{agent}.json.gz").write_bytes(gzip.compress(report.read_bytes(), mtime=0))
    BUILDS.write_text(json.dumps(builds() | {agent: build}, indent=2, sort_keys=True) + "\n")


def unpack(folder: Path) -> list[Path]:
    """Ends the program unless every agent has a report, and one build made them all."""
    known = builds()
    by_build: dict[str, list[str]] = {}
    for name in roster.agents():
        by_build.setdefault(known.get(name, "no result"), []).append(name)
    if len(by_build) > 1 or "no result" in by_build:
        lines = [f"  {build}: {' '.join(names)}" for build, names in by_build.items()]
        sys.exit("\n".join(["the stored results must all come from one build of the kit:", *lines]))
    reports = [folder / f"{name}.json" for name in roster.agents()]
    for report in reports:
        report.write_bytes(gzip.decompress((FOLDER / f"{report.name}.gz").read_bytes()))
    return reports
