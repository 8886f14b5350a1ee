"""The scoreboard's agents, and where the results of each are kept."""

import hashlib
import json
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DEFAULT_FOLDER = ROOT / "target/scoreboard"
BUILT_IN = "fixtures/manifests/"
# What a framework agent is made of, beside its own folder.
ADAPTERS = ["fixtures/agents/shared", "packages/python/tableread/acp.py", "packages/typescript/src/acp.js"]


@dataclass(frozen=True)
class Agent:
    name: str
    package: str
    pins: str
    manifest: str

    def argument(self) -> str:
        """A built-in agent goes by its name, so that its makers can replay a failure without this repository."""
        return self.name if self.manifest.startswith(BUILT_IN) else self.manifest

    def version(self) -> str:
        """That of the pinned package. An agent may give none, or only that of its ACP adapter."""
        pins = ROOT / "tests/agents/pins" / self.pins
        if (pins / "package.json").exists():
            return str(json.loads((pins / "package.json").read_text())["dependencies"][self.package])
        [version] = re.findall(rf"(?im)^{re.escape(self.package)}==(\S+)", (pins / "requirements.txt").read_text())
        return str(version)

    def results(self, folder: Path) -> Path:
        """Its name changes with the kit and with the agent, so that results of different builds never mix."""
        sources = [f"tests/agents/pins/{self.pins}"]
        if not self.manifest.startswith(BUILT_IN):
            sources += [str(Path(self.manifest).parent), *ADAPTERS]
        digest = hashlib.sha256(kit_in(folder).read_bytes())
        for name in git("ls-files", *sources).splitlines():
            digest.update((ROOT / name).read_bytes())
        return folder / "results" / f"{self.name}-{digest.hexdigest()[:8]}"


def kit_in(folder: Path) -> Path:
    return folder / "kit/tableread"


def git(*arguments: str) -> str:
    return subprocess.run(["git", *arguments], cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout


def rows(path: str) -> list[list[str]]:
    return [line.split() for line in (ROOT / path).read_text().splitlines() if not line.startswith("#")]


def agents() -> dict[str, Agent]:
    known = {name: (pins, manifest) for name, pins, manifest in rows("tests/agents/agents.txt")}
    return {name: Agent(name, package, *known[name]) for name, package in rows("scoreboard/roster.txt")}


def finished(folder: Path) -> dict[str, Path]:
    """By agent, its whole report from the folder's kit."""
    if not kit_in(folder).exists():
        return {}
    reports = {name: agent.results(folder) / "report.json" for name, agent in agents().items()}
    return {name: report for name, report in reports.items() if report.exists()}


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["names"]:
            print(json.dumps(list(agents())))
        case ["pins"]:
            print(*sorted({agent.pins for agent in agents().values()}), sep="\n")
        case _:
            sys.exit("usage: roster.py names | pins")
