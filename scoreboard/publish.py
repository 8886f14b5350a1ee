#!/usr/bin/env python3
"""Stores the finished agents' results, and writes the page and docs/results.md from them."""

import argparse
import hashlib
import subprocess
import sys
import tempfile
from pathlib import Path

import roster
import stored
from roster import ROOT

DOCS = ROOT / "docs/results.md"
MARK = "<!-- The rest is written by scoreboard/publish.py. -->\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=roster.DEFAULT_FOLDER, help="that of run.py")
    parser.add_argument("--kit", type=Path, help="the kit that draws the page; by default, that of the run")
    options = parser.parse_args()
    if roster.kit_in(options.folder).exists():
        store(options.folder)
    elif not options.kit:
        sys.exit(f"{options.folder} holds no run; to draw the page from the stored results, name a kit with --kit")
    write_pages(options.kit or roster.kit_in(options.folder))


def store(folder: Path) -> None:
    if (folder / "selection").read_text() != "all":
        sys.exit(f"{folder} holds a trial run, and only the whole suite is published")
    kit = roster.kit_in(folder)
    commit, digest = (kit.parent / "commit").read_text().strip(), hashlib.sha256(kit.read_bytes()).hexdigest()
    for name, report in roster.finished(folder).items():
        stored.store(name, report, f"commit {commit}, sha256 {digest[:16]}")


def write_pages(kit: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        summary = Path(scratch, "summary.md")
        outputs = ["--html", str(ROOT / "scoreboard/index.html"), "--markdown", str(summary)]
        subprocess.run([kit, "compare", *stored.unpack(Path(scratch)), *stored.NOTES, "--public", *outputs], check=True)
        introduction, _ = DOCS.read_text().split(MARK)
        DOCS.write_text(f"{introduction}{MARK}\n{summary.read_text()}")


if __name__ == "__main__":
    main()
