"""Runs the mutants that cargo-mutants makes of some files against the unit tests, with one build for all of them.

Usage: python3 tests/mutants.py CRATE GLOB [OTHER_CRATE...]

The mutants are of the files that GLOB names in crates/CRATE/src. The tests are that crate's and the other crates'.

In a copy of the tree, each mutant becomes an arm of a `match` around its function's body, and a variable picks the arm.
An arm that does not compile is unviable. Where arms cannot stand side by side, cargo-mutants itself is left to do it.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
COPY = ROOT / "target" / "mutants"
BUILD = ["cargo", "test", "--lib", "--no-run", "--message-format=json"]
PICKER = """
fn mutant() -> usize {
    static PICKED: std::sync::OnceLock<usize> = std::sync::OnceLock::new();
    *PICKED.get_or_init(|| std::env::var("MUTANT").unwrap().parse().unwrap())
}
"""
TIMEOUT_SECONDS = 60


@dataclass
class Mutant:
    number: int
    name: str
    file: str
    body: tuple[int, int]
    mutated: str


@dataclass
class Test:
    binary: str
    name: str


def offset(text: str, place: dict[str, int]) -> int:
    return sum(map(len, text.splitlines(keepends=True)[: place["line"] - 1])) + place["column"] - 1


def as_arm(number: int, listed: dict[str, Any]) -> Mutant | None:
    """None outside a function, and in one whose result has a type that each arm would make anew."""
    function = listed["function"]
    if not function or "impl " in function["return_type"]:
        return None
    text = (ROOT / listed["file"]).read_text()
    first, end = (offset(text, function["span"][side]) for side in ("start", "end"))
    body = text.index("{\n", text.index("fn ", first))
    start, stop = (offset(text, listed["span"][side]) for side in ("start", "end"))
    mutated = text[body:start] + listed["replacement"] + text[stop:end]
    return Mutant(number, listed["name"], listed["file"], (body, end), mutated)


def write_arms(mutants: list[Mutant], files: set[str]) -> dict[tuple[str, int], int]:
    """Gives the mutant on each line of each file."""
    owners: dict[tuple[str, int], int] = {}
    for file in files:
        by_body: dict[tuple[int, int], list[Mutant]] = defaultdict(list)
        for mutant in mutants:
            by_body[mutant.body] += [mutant] if mutant.file == file else []
        text, written, done = (ROOT / file).read_text(), "", 0
        for (start, end), arms in sorted(item for item in by_body.items() if item[1]):
            written += text[done:start] + "{ match crate::mutant() {\n"
            for arm in arms:
                line = written.count("\n") + 1
                owners |= {(file, line + more): arm.number for more in range(arm.mutated.count("\n") + 1)}
                written += f"{arm.number} => {arm.mutated},\n"
            written, done = f"{written}_ => {text[start:end]} }} }}", end
        (COPY / file).write_text(written + text[done:] + (PICKER if file.endswith("/lib.rs") else ""))
    return owners


def build(mutants: list[Mutant], packages: list[str]) -> tuple[list[Mutant], list[str]]:
    """Gives the viable mutants, and the test binaries."""
    files = {mutant.file for mutant in mutants}
    while True:
        owners = write_arms(mutants, files)
        built = subprocess.run([*BUILD, *packages], cwd=COPY, capture_output=True, text=True, check=False)
        records = [json.loads(line) for line in built.stdout.splitlines()]
        if built.returncode == 0:
            return mutants, [record["executable"] for record in records if record.get("executable")]
        errors = [record["message"] for record in records if record.get("message", {}).get("level") == "error"]
        places = (re.search(r"--> (\S+):(\d+):", error["rendered"]) for error in errors)
        broken = {owners.get((place[1], int(place[2]))) for place in places if place} - {None}
        if not broken:
            sys.exit("".join(error["rendered"] for error in errors))
        mutants = [mutant for mutant in mutants if mutant.number not in broken]


def outcome(number: int, tests: list[Test]) -> str:
    """Stops at the first test that fails, and moves it to the front, since it is likely to catch the next one too."""
    env = os.environ | {"MUTANT": str(number), "CI": "true", "INSTA_WORKSPACE_ROOT": str(COPY), "RUST_BACKTRACE": "0"}
    command = ["timeout", str(TIMEOUT_SECONDS), "sh", "-c", 'ulimit -d 2000000; exec "$@"', "sh"]
    for test in tests:
        arguments = [*command, test.binary, "--exact", test.name]
        if subprocess.run(arguments, cwd=COPY, env=env, capture_output=True, check=False).returncode:
            tests.insert(0, tests.pop(tests.index(test)))
            return "caught"
    return "missed"


def main() -> None:
    crate, pattern, *others = sys.argv[1:]
    glob, root_file = f"crates/{crate}/src/{pattern}", f"crates/{crate}/src/lib.rs"
    packages = [f"--package=tableread-{name}" for name in (crate, *others)]
    tracked = subprocess.check_output(["git", "ls-files", "-co", "--exclude-standard"], cwd=ROOT, text=True)
    for file in tracked.splitlines():
        (COPY / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / file, COPY / file)
    (COPY / root_file).write_text((ROOT / root_file).read_text() + PICKER)

    listing = ["cargo", "mutants", "--list", "--json", packages[0], "-f", glob]
    listed = json.loads(subprocess.check_output(listing, cwd=ROOT))
    arms = [as_arm(number, each) for number, each in enumerate(listed, 1)]
    viable, binaries = build([arm for arm in arms if arm], packages)
    tests = []
    for binary in binaries:
        names = re.findall(r"(\S+): test", subprocess.check_output([binary, "--list"], text=True))
        tests += [Test(binary, name) for name in names]
    if outcome(0, tests) != "missed":
        sys.exit("the tests fail with no mutant")
    counts = Counter({"unviable": sum(arm is not None for arm in arms) - len(viable)})
    for mutant in viable:
        counts[result := outcome(mutant.number, tests)] += 1
        if result == "missed":
            print("MISSED", mutant.name, flush=True)
    print(dict(counts), flush=True)

    if rest := [re.escape(each["name"]).replace("\\ ", " ") for each, arm in zip(listed, arms, strict=True) if not arm]:
        for file in {mutant.file for mutant in viable} | {each["file"] for each in listed}:
            shutil.copy(ROOT / file, COPY / file)
        options = ["--in-place", "--baseline=skip", "--timeout", str(TIMEOUT_SECONDS), "--cargo-arg=--lib"]
        options += [f"--test-package=tableread-{name}" for name in (crate, *others)]
        chosen = [packages[0], "-f", glob, "--re", "|".join(rest)]
        subprocess.run(["cargo", "mutants", *options, *chosen], cwd=COPY, check=False)


if __name__ == "__main__":
    main()
