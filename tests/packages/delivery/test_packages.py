"""The wheel and the npm packages, on a machine with no Rust."""

import json
import math
import re
import signal
import subprocess
import tarfile
import zipfile

import pytest
import yaml
from machine import DIST, NODES, TOP, WORK

PASSED = "4 scenarios: 4 pass"
MANIFEST = json.loads((TOP / "packages/typescript/package.json").read_text())
MAIN = f"tableread-{MANIFEST['version']}.tgz"


def tracked(folder):
    listed = subprocess.run(["git", "ls-files"], cwd=TOP / folder, capture_output=True, text=True, check=True)
    return set(listed.stdout.split())


def test_two_commands_lead_from_the_wheel_to_a_verdict(machine):
    machine.with_python()
    assert not machine.has("cargo")
    assert "Python 3.10." in machine.run("python3 --version")
    machine.run("pip install --no-index ../dist/*linux*_x86_64.whl")
    assert PASSED in machine.run("tableread run")


@pytest.mark.parametrize("node", NODES)
def test_two_commands_lead_from_the_tarballs_to_a_verdict(machine, node):
    machine.with_node(node)
    assert not machine.has("cargo")
    assert machine.run("node --version").startswith(f"v{node}.")
    machine.run(f"npm install --ignore-scripts ../dist/{MAIN} ../dist/tableread-linux-x64-*.tgz")
    assert PASSED in machine.run("npx tableread run")
    code, output = machine.attempt("npx tableread run lessons/allow-list -- tableread-ops --fault wide-allow-list")
    assert (code, "over-limit" in output) == (1, True)


def test_a_number_with_seventeen_digits_comes_back_the_same(machine):
    """`cargo test` cannot show this, since its own dependencies would turn on the exact parser anyway."""
    call = {"locate": {"at": [math.sqrt(number) for number in range(200)]}}
    tool = {"description": "Marks places.", "on": "places", "does": "add", "schema": {"type": "object"}}
    scenario = {
        "world": {"state": {"places": []}, "tools": {"locate": tool}},
        "user": [{"say": "Mark them."}],
        "model": {"lead": [{"call": call}, {"say": "Done."}]},
        "expect": [{"ran": {"locate": {"min": 1, "with": call["locate"]}}}],
    }
    machine.write("scenario.yaml", yaml.safe_dump(scenario))
    assert "1 scenario: 1 pass" in machine.with_kit().run("tableread run scenario.yaml")


@pytest.mark.release
def test_the_release_workflows_check_passes(machine):
    assert machine.with_python().with_node().run(f"{TOP}/packages/check ../dist").count(PASSED) == 2


def test_without_a_platform_package_the_command_says_so_or_takes_the_binary_on_path(machine):
    machine.with_node().run(f"npm install ../dist/{MAIN}")
    code, output = machine.attempt("npx tableread run")
    assert (code, "@tableread/linux-x64" in output) == (2, True)
    assert machine.with_kit().run("npx tableread --version") == f"tableread {MANIFEST['version']}\n"


def test_the_npm_command_passes_a_signal_on(machine):
    machine.with_node().with_kit().write("script.yaml", "model: {lead: [say: Hello.]}")
    launcher = TOP / "packages/typescript/bin/tableread.js"
    command = [launcher, "serve", "script.yaml", "--", "sh", "-c", "echo started; exec sleep 60"]
    with subprocess.Popen(command, cwd=machine.folder, env=machine.variables, stdout=subprocess.PIPE) as process:
        assert b"started\n" in process.stdout
        process.terminate()
        # The pipe ends only once the kit and its command are gone.
        process.communicate(timeout=30)
    assert process.returncode == 128 + signal.SIGTERM


def test_each_wheel_holds_the_package_the_binaries_and_nothing_else():
    wheels = list(DIST.glob("*.whl"))
    assert wheels
    stem = f"tableread_kit-{MANIFEST['version']}"
    about = ["METADATA", "RECORD", "WHEEL", "entry_points.txt", "licenses/LICENSE-APACHE", "licenses/LICENSE-MIT"]
    for wheel in wheels:
        names = {name for name in zipfile.ZipFile(wheel).namelist() if "/sboms/" not in name}
        assert names == {
            *(f"tableread/{name}" for name in tracked("packages/python/tableread")),
            *(f"{stem}.dist-info/{name}" for name in about),
            *(f"{stem}.data/scripts/{name}" for name in ["tableread", "tableread-ops"]),
        }


def test_the_tarballs_hold_their_files_and_run_no_script():
    licences = {"LICENSE-APACHE", "LICENSE-MIT"}
    tarballs = list(DIST.glob("*.tgz"))
    assert len(tarballs) > 1
    for tarball in tarballs:
        with tarfile.open(tarball) as archive:
            names = {name.removeprefix("package/") for name in archive.getnames()}
            manifest = json.load(archive.extractfile("package/package.json"))
        assert "scripts" not in manifest
        if tarball.name == MAIN:
            assert names == tracked("packages/typescript") | licences
            platforms = [f"@tableread/{os}-{cpu}" for os in ("linux", "darwin") for cpu in ("x64", "arm64")]
            assert manifest["optionalDependencies"] == dict.fromkeys(platforms, MANIFEST["version"])
        else:
            assert names == {"package.json", "bin/tableread", "bin/tableread-ops"} | licences
            assert manifest["name"] == f"@tableread/{manifest['os'][0]}-{manifest['cpu'][0]}"


def test_the_manifest_for_a_git_url_agrees_with_the_packages():
    top = json.loads((TOP / "package.json").read_text().replace("packages/typescript/", ""))
    for key in ["name", "version", "license", "engines", "bin", "exports", "peerDependencies", "peerDependenciesMeta"]:
        assert top[key] == MANIFEST[key]
    version = subprocess.run([WORK / "bin/tableread", "--version"], capture_output=True, text=True).stdout
    assert version == f"tableread {MANIFEST['version']}\n"


def test_nothing_leads_to_the_unrelated_package_on_pypi():
    leads_there = re.compile(r"(pipx? install|uv add|uvx|poetry add)( -\S+)* tableread(?![-\w/])|\btableread(==|>=|~=)")
    assert leads_there.search("pip install" + " --upgrade tableread")
    # These two warn of that package.
    files = tracked(".") - {"CHANGELOG.md", "tests/init.rs"}
    assert [name for name in files if leads_there.search((TOP / name).read_text(errors="replace"))] == []
