"""Every command in the README and the tutorials, with the output that they show."""

import re
import shlex

import github
import pytest
import tutorial
from machine import TOP, Machine

PAGES = ["cargo-test", "python", "snapshots", "third-party-agent", "typescript"]
# Their projects have one name and share a target folder, so they take turns.
builds_my_agent = pytest.mark.xdist_group("cargo")


def with_a_clone(machine):
    """The checkout stands for the clone, and its lock file pins the project's dependencies."""
    (machine.top / "tableread").symlink_to(TOP)
    return lambda command: f"{command} && cp {TOP}/Cargo.lock ." if "init rust" in command else command


def test_every_tutorial_is_followed_here():
    assert sorted(page.stem for page in (TOP / "docs/tutorials").iterdir()) == PAGES


def test_the_readme(machine):
    shown = [(mark, text) for mark, text in tutorial.blocks("README.md") if mark.startswith("console")]
    assert len(shown) == 2
    for mark, text in shown:
        command, output = text.removeprefix("$ ").split("\n", 1)
        assert machine.with_kit().attempt(f"{command} 2>/dev/null") == (int(mark == "console fails"), output)


def test_install(machine):
    tutorial.follow("docs/install.md", machine.with_python().with_node())


def test_the_actions_page(machine):
    tutorial.follow("docs/github-action.md", machine)
    machine.write("agent.yaml", "command: [tableread-ops]")
    job = github.push(machine, prepare=Machine.with_kit)
    assert job.has_passed
    assert "2 scenarios: 2 pass" in job.log


@builds_my_agent
def test_cargo_test(machine):
    tutorial.follow("docs/tutorials/cargo-test.md", machine.with_kit().with_rust(), with_a_clone(machine))
    github.lint(machine.read(".github/workflows/tableread.yml"), machine)
    # The runner gets the checkout as it is, where a user's would be cloned.
    machine.write("Cargo.toml", re.sub('path = "[^"]*"', f'path = "{TOP}"', machine.read("Cargo.toml")))
    workflow = machine.read(".github/workflows/tableread.yml")
    machine.write(".github/workflows/tableread.yml", re.sub(r".*git clone.*\n", "", workflow))
    job = github.push(machine, prepare=Machine.with_rust)
    assert job.has_passed
    assert "32 passed" in job.log


@builds_my_agent
def test_snapshots(machine):
    machine.with_python().with_rust().run("pip install ../dist/*linux*_x86_64.whl")
    tutorial.follow("docs/tutorials/snapshots.md", machine, with_a_clone(machine))


@pytest.mark.release
def test_third_party_agent(machine):
    def offline(command):
        if not command.startswith("tableread"):
            return command
        return f"TABLEREAD_AGENTS=none {TOP}/tests/agents/offline bash -c {shlex.quote(command)}"

    tutorial.follow("docs/tutorials/third-party-agent.md", machine.with_kit().with_node(22), offline)


@pytest.mark.parametrize("language", ["python", "typescript"])
def test_own_agent(machine, language):
    machine.with_python() if language == "python" else machine.with_node(20)
    assert not machine.has("cargo")
    tutorial.follow(f"docs/tutorials/{language}.md", machine)
    job = github.push(machine)
    assert job.has_passed
    assert "1 passed" in job.log
    assert "1 scenario: 1 pass" in job.log


@pytest.mark.parametrize("language", ["python", "typescript"])
def test_an_adapter_that_is_not_connected_says_where_to_connect_it(machine, language):
    machine.write("app.py", "")
    machine.write("app.ts", "")
    machine.with_kit().with_python() if language == "python" else machine.with_kit().with_node()
    output = machine.run(f"tableread init {language} --kit ../dist")
    code, output = machine.attempt(re.search("^next: (.*)$", output, re.MULTILINE)[1])
    assert (code, "call your agent in tests/serve" in output) == (1, True)
