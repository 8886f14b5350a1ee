"""The GitHub Action, and the release workflow."""

import json
import re

import github
import pytest
import yaml
from machine import TOP, Machine

FAULTY = "command: [tableread-ops, --fault, wide-allow-list]"


def run_action(machine, prepare=Machine.with_kit, **inputs):
    steps = [{"uses": "actions/checkout@v6"}, {"uses": github.ACTION, "with": inputs}]
    workflow = {"on": "push", "jobs": {"test": {"runs-on": "ubuntu-latest", "steps": steps}}}
    machine.write("workflow.yml", yaml.safe_dump(workflow))
    return github.push(machine, "workflow.yml", prepare)


def scenarios_of(job):
    report = json.loads(job.artifacts["tableread-reports"]["report.json"])
    return {result["scenario"]: result["verdict"] for result in report["results"]}


def test_it_runs_a_selection_writes_the_summary_and_keeps_the_reports(machine):
    job = run_action(machine, scenarios="lessons/allow-list\nlessons/bounded-answer", agent="ops")
    assert job.has_passed
    assert scenarios_of(job) == {"lessons/allow-list": "pass", "lessons/bounded-answer": "pass"}
    assert set(job.artifacts["tableread-reports"]) == {"report.html", "report.json", "junit.xml"}
    assert "2 pass" in job.summary


def test_a_failure_fails_the_job_and_is_reported(machine):
    machine.write("my agent/tableread.yaml", "{agent: agent.yaml, scenarios: [lessons/allow-list]}")
    machine.write("my agent/agent.yaml", FAULTY)
    job = run_action(machine, **{"working-directory": "my agent"})
    assert not job.has_passed
    assert scenarios_of(job) == {"lessons/allow-list": "fail"}
    assert "over-limit" in job.summary


def test_it_fails_if_nothing_names_an_agent(machine):
    job = run_action(machine, scenarios="lessons/allow-list")
    assert not job.has_passed
    assert "nothing names your agent" in job.summary


def test_arguments_are_split_but_never_run(machine):
    command = """sh -c 'echo "$0" >seen; exec tableread-ops' '$(touch ran) *'"""
    job = run_action(machine, scenarios="lessons/allow-list", arguments=f"--runs 1 -- {command}")
    assert job.has_passed
    assert job.machine.read("seen") == "$(touch ran) *\n"
    assert not run_action(machine, agent="ops", arguments="--strict 'unclosed").has_passed


def test_what_an_agent_prints_is_no_command_to_the_runner(machine):
    job = run_action(machine, scenarios="lessons/allow-list", arguments="-- sh -c 'echo ::add-mask::x >&2'")
    assert re.search(r"^::stop-commands::(\w{32})$.*::add-mask::x.*^::\1::$", job.log, re.MULTILINE | re.DOTALL)


def test_it_takes_the_binary_that_npm_installed(machine):
    def install(runner):
        commands = runner.top / "commands"
        commands.mkdir()
        (commands / "tableread").symlink_to(TOP / "target/packages/bin/tableread")
        machine.run(f"mkdir node_modules && ln -s {commands} node_modules/.bin && git add -A && git commit -qm Test")

    assert run_action(machine, install, scenarios="lessons/allow-list", agent="ops").has_passed


@pytest.mark.release
def test_it_builds_the_kit_if_no_step_has_installed_it(machine):
    job = run_action(machine, Machine.with_rust, scenarios="lessons/allow-list", agent="ops")
    assert scenarios_of(job) == {"lessons/allow-list": "pass"}


def test_actionlint_accepts_the_action_and_the_workflows(machine):
    for name in ["release", "scoreboard"]:
        github.lint((TOP / f".github/workflows/{name}.yml").read_text(), machine)

    # actionlint checks an action's metadata where a workflow of the same repository uses it.
    machine.run(f"git init --quiet && cp {TOP}/action.yml .")
    job = {"runs-on": "ubuntu-latest", "steps": [{"uses": "./", "with": {"agent": "ops"}}]}
    machine.write(".github/workflows/uses.yml", yaml.safe_dump({"on": "push", "jobs": {"test": job}}))
    machine.run(f"{TOP}/target/packages/linters/bin/actionlint")

    # It checks steps only in a workflow, so they are put into one with the same inputs.
    action = yaml.safe_load((TOP / "action.yml").read_text())
    inputs = {name: {"type": "string"} for name in action["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": action["runs"]["steps"]}
    github.lint(yaml.safe_dump({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"test": job}}), machine)
