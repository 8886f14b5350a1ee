"""Runs a workflow as GitHub would, with stand-ins for GitHub's own actions. Any other key or action is an error."""

import re
import shutil
from dataclasses import dataclass, field

import yaml
from machine import TOP, Machine

ACTION = "OWNER/tableread@main"
"""How the manual names this repository's action."""


@dataclass
class Job:
    machine: Machine
    repository: str
    has_passed: bool = True
    log: str = ""
    artifacts: dict = field(default_factory=dict)

    @property
    def summary(self):
        return (self.machine.top / "summary").read_text()

    def take(self, steps, context):
        for step in steps:
            assert set(step) <= {"id", "if", "name", "uses", "with", "run", "shell", "env", "working-directory"}
            if not (holds(step["if"], context) if "if" in step else self.has_passed):
                continue
            if "run" in step:
                self.run(step, context)
            else:
                self.use(step["uses"], {name: fill(value, context) for name, value in step.get("with", {}).items()})

    def run(self, step, context):
        outputs = self.machine.top / "outputs"
        outputs.write_text("")
        folder, variables = self.machine.folder, self.machine.variables
        self.machine.folder = folder / fill(step.get("working-directory", "."), context)
        own = {name: fill(value, context) for name, value in step.get("env", {}).items()}
        self.machine.variables = {**variables, **own, "GITHUB_OUTPUT": str(outputs)}
        code, output = self.machine.attempt(step["run"])
        self.machine.folder, self.machine.variables = folder, variables
        self.log += output
        self.has_passed &= code == 0
        for name, value in re.findall(r"^(\w+)=(.*)$", outputs.read_text(), re.MULTILINE):
            context[f"steps.{step['id']}.outputs.{name}"] = value

    def use(self, action, inputs):
        if action == ACTION:
            definition = yaml.safe_load((TOP / "action.yml").read_text())
            assert set(inputs) <= set(definition["inputs"])
            values = {name: about["default"] for name, about in definition["inputs"].items()} | inputs
            self.machine.variables["GITHUB_ACTION_PATH"] = str(TOP)
            return self.take(definition["runs"]["steps"], {f"inputs.{name}": value for name, value in values.items()})
        match action.partition("@")[0]:
            case "actions/checkout":
                self.machine.run(f"git clone --quiet {self.repository} .")
            case "actions/setup-python":
                self.machine.with_python()
            case "actions/setup-node":
                self.machine.with_node(int(inputs["node-version"]))
            case "actions/upload-artifact":
                folder = self.machine.folder / inputs["path"]
                self.artifacts[inputs["name"]] = {file.name: file.read_text() for file in folder.glob("*")}
            case _:
                raise AssertionError(f"no stand-in for {action}")


def fill(value, context):
    return re.sub(r"\$\{\{ (\S+) \}\}", lambda found: context.get(found[1], ""), str(value))


def holds(condition, context):
    found = re.fullmatch(r"\$\{\{ !cancelled\(\)(?: && (\S+) != '')? \}\}", condition)
    assert found, f"cannot tell whether {condition} holds"
    return found[1] is None or found[1] in context


def push(author, workflow=".github/workflows/tableread.yml", prepare=lambda runner: None):
    """Commits the author's project, and runs the workflow's one job on a fresh machine."""
    lint(author.read(workflow), author)
    author.run("git init --quiet && git add --all && git commit --quiet --allow-empty --message Test")
    shutil.rmtree(author.top / "runner", ignore_errors=True)
    runner = Machine(author.top / "runner")
    # A runner has only what was committed.
    (runner.top / "dist").unlink()
    (runner.top / "summary").touch()
    runner.variables |= {"CI": "true", "RUNNER_TEMP": str(runner.top), "GITHUB_STEP_SUMMARY": f"{runner.top}/summary"}
    prepare(runner)
    [steps] = [job["steps"] for job in yaml.safe_load(author.read(workflow))["jobs"].values()]
    job = Job(runner, str(author.folder))
    job.take(steps, {})
    return job


def lint(workflow, machine):
    (machine.top / "linted.yml").write_text(workflow)
    linters = TOP / "target/packages/linters/bin"
    machine.run(f"{linters}/actionlint -shellcheck {linters}/shellcheck {machine.top}/linted.yml")
