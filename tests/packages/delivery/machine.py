"""A user's machine: an empty folder, and a PATH that holds only the languages that a test asks for."""

import os
import re
import shutil
import subprocess
from pathlib import Path

TOP = Path(__file__).resolve().parents[3]
WORK = TOP / "target/packages"
DIST = Path(os.environ.get("TABLEREAD_DIST", WORK / "dist"))
NODES = {20: WORK / "node20/bin", 22: WORK / "node22/bin", 24: TOP / "target/external/node/bin"}
OLDEST_PYTHON = WORK / "python310/bin/python3"
LANGUAGE_TOOLS = re.compile(r"cargo|rust|node|np[mx]|corepack|python|pip|pytest|tableread")


class Machine:
    def __init__(self, top):
        self.top = top
        self.folder = top / "project"
        self.folder.mkdir(parents=True)
        self.system = top / "bin"
        self.system.mkdir()
        for program in Path("/usr/bin").iterdir():
            if not LANGUAGE_TOOLS.match(program.name):
                (self.system / program.name).symlink_to(program)
        (top / "dist").symlink_to(DIST)
        self.variables = {name: value for name, value in os.environ.items() if name not in ("CI", "TABLEREAD")}
        self.variables |= {
            "PATH": str(self.system),
            "NO_COLOR": "1",
            # What the starters' ranges resolve to is pinned.
            "PIP_CONSTRAINT": str(Path(__file__).with_name("constraints.txt")),
            "npm_config_before": "2027-01-01",
            **{f"GIT_{who}_NAME": "Test" for who in ("AUTHOR", "COMMITTER")},
            **{f"GIT_{who}_EMAIL": "test@example.com" for who in ("AUTHOR", "COMMITTER")},
        }

    def add_to_path(self, folder):
        self.variables["PATH"] = f"{folder}:{self.variables['PATH']}"
        return self

    def has(self, program):
        return shutil.which(program, path=self.variables["PATH"]) is not None

    def with_python(self):
        """An empty virtual environment of the oldest Python, already activated."""
        subprocess.run([OLDEST_PYTHON, "-m", "venv", self.top / "venv"], check=True)
        return self.add_to_path(self.top / "venv/bin")

    def with_node(self, version=24):
        return self.add_to_path(NODES[version])

    def with_rust(self):
        """Its builds share their dependencies with other tests', and are debug builds, which take minutes less."""
        cargo = Path(shutil.which("cargo"))
        shim = self.top / "rust/cargo"
        shim.parent.mkdir()
        shim.write_text(f'#!/bin/sh\n[ "$1" != install ] || set -- "$@" --debug\nexec "{cargo}" "$@"\n')
        shim.chmod(0o755)
        self.variables |= {"CARGO_TARGET_DIR": str(TOP / "target/users"), "CARGO_PROFILE_DEV_DEBUG": "false"}
        return self.add_to_path(cargo.parent).add_to_path(shim.parent)

    def with_kit(self):
        """Just the binaries."""
        return self.add_to_path(WORK / "bin")

    def attempt(self, command):
        """Gives the exit code, and stdout with stderr. A change of folder or of PATH lasts, as in a terminal."""
        state = self.top / "state"
        keep_state = f"""trap 'printf "%s\\n" "$PWD" "$PATH" >{state}' EXIT"""
        done = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", f"{keep_state}\n{command}"],
            cwd=self.folder,
            env=self.variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=1200,
        )
        print(f"$ {command}\n{done.stdout}")
        folder, self.variables["PATH"] = state.read_text().splitlines()
        self.folder = Path(folder)
        return done.returncode, done.stdout

    def run(self, command):
        code, output = self.attempt(command)
        assert code == 0, f"`{command}` exited with {code}"
        return output

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)

    def read(self, name):
        return (self.folder / name).read_text()

    def replace(self, name, old, new):
        assert self.read(name).count(old) == 1, f"{name} does not hold this once:\n{old}"
        self.write(name, self.read(name).replace(old, new))
