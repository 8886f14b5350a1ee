"""Projects that `init` writes: the commands that it prints pass, and so does its workflow."""

import re
import shutil

import github
import pytest
from machine import NODES, TOP, Machine

WHOLE = "34 scenarios: 31 pass, 3 unsupported"
SAMPLE = "2 scenarios: 2 pass"
WHEEL = "../dist/*linux*_x86_64.whl"
TARBALLS = "../dist/tableread-[0-9]*.tgz ../dist/tableread-linux-x64-*.tgz"


def init(machine, command):
    """Gives the commands that `init` says to run next."""
    return re.search("^next: (.*)$", machine.run(command), re.MULTILINE)[1]


def take_a_sample(machine):
    machine.replace("tableread.yaml", "[scenarios, loop, approval]", "[scenarios, approval/mixed-answers]")


def assert_reported(job, count):
    assert job.has_passed
    assert count in job.log
    assert "my-agent" in job.summary
    assert set(job.artifacts["tableread-reports"]) == {"report.html", "report.json"}


@pytest.mark.release
def test_the_python_starter_passes_both_groups(machine):
    machine.with_python().run(f"pip install {WHEEL}")
    assert WHOLE in machine.run(init(machine, "tableread init python"))


def test_the_python_starter(machine):
    machine.with_python().run(f"pip install {WHEEL}")
    commands = init(machine, "tableread init python")
    take_a_sample(machine)
    output = machine.run(commands)
    assert "2 passed" in output
    assert SAMPLE in output

    machine.write(".gitignore", machine.read(".gitignore") + "*.whl\n")
    assert_reported(github.push(machine), SAMPLE)

    machine.replace("shop.py", 'NEEDS_APPROVAL = {"cancel_order"}', "NEEDS_APPROVAL = set()")
    assert "2 failed" in machine.attempt("pytest")[1]
    assert "2 scenarios: 2 fail" in machine.attempt("tableread run")[1]


@pytest.mark.parametrize("node", [22, *(pytest.param(node, marks=pytest.mark.release) for node in (20, 24))])
def test_the_typescript_starter(machine, node):
    machine.with_node(node).run(f"npm install --save-dev {TARBALLS}")
    output = machine.run(init(machine, "npx tableread init typescript"))
    assert "2 passed" in output
    assert WHOLE in output
    machine.run(f"{NODES[24]}/node {TOP}/target/external/sdk/node/node_modules/.bin/tsc")


def test_the_typescript_starters_workflow(machine):
    machine.with_kit().run("tableread init typescript --kit ../dist")
    take_a_sample(machine)
    assert_reported(github.push(machine), SAMPLE)

    # The reports matter most when the run fails.
    machine.replace("shop.ts", "    needsApproval: true,\n", "")
    machine.replace(".github/workflows/tableread.yml", "      - run: npm test\n", "")
    job = github.push(machine)
    assert not job.has_passed
    assert "unsafe" in job.summary
    assert "unsafe" in job.artifacts["tableread-reports"]["report.json"]


@pytest.mark.parametrize("language", ["rust", "python", "typescript"])
def test_every_kind_of_workflow_is_valid(machine, language):
    machine.with_kit().run(
        "mkdir -p '../my kit'/{conformance,packages/python} && cd '../my kit' && touch Cargo.toml && git init --quiet"
        " && git commit --quiet --allow-empty --message Test && git remote add origin git@example.com:a/kit.git"
        " && cd ../project"
    )
    kits = ["'../my kit'", "inside", "https://example.com/kit.git"] + ([] if language == "rust" else ["../dist"])
    code = "mkdir src && touch app.py app.ts src/main.rs && echo 'package.name = \"app\"' >Cargo.toml"
    for kit in kits:
        for existing in ["true", code]:
            shutil.rmtree(machine.folder)
            shutil.copytree(machine.top / "my kit", machine.folder / "inside")
            machine.run(f"{existing} && tableread init {language} --kit {kit}")
            github.lint(machine.read(".github/workflows/tableread.yml"), machine)


@pytest.mark.release
@pytest.mark.parametrize("language", ["rust", "python", "typescript"])
@pytest.mark.parametrize("source", ["clone", "git URL"])
def test_a_starter_that_builds_the_kit(machine, language, source):
    machine.run(f"git clone --quiet {TOP} ../tableread")
    kit = "../tableread" if source == "clone" else f"file://{machine.top}/tableread"
    commands = init(machine.with_kit(), f"tableread init {language} --kit {kit}")
    take_a_sample(machine)
    # From here on, the project has only the kit that it depends on.
    machine.variables["PATH"] = str(machine.system)
    output = machine.with_rust().with_python().with_node().run(commands)
    assert ("31 passed" if language == "rust" else SAMPLE) in output
    assert github.push(machine, prepare=Machine.with_rust).has_passed
