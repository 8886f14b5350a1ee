#!/usr/bin/env python3
"""Compares the finished agents of a run with the published results. It exits with 1 on lost ground."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import roster
import stored


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--folder", type=Path, default=roster.DEFAULT_FOLDER, help="that of run.py; it gets index.html and summary.md"
    )
    folder = parser.parse_args().folder
    kit = roster.kit_in(folder)
    reports = list(roster.finished(folder).values())
    if not reports:
        sys.exit(f"{folder} holds no finished agent; start scoreboard/run.py first")
    with tempfile.TemporaryDirectory() as scratch:
        published = Path(scratch, "published")
        earlier = stored.unpack(Path(scratch))
        subprocess.run([kit, "compare", *earlier, "--json", published], check=True, stdout=subprocess.DEVNULL)
        outputs = [f"--html={folder / 'index.html'}", f"--markdown={folder / 'summary.md'}"]
        compared = subprocess.run([kit, "compare", *reports, "--since", published, *stored.NOTES, "--public", *outputs])
    sys.exit(compared.returncode)


if __name__ == "__main__":
    main()
