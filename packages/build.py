"""Builds the packages that carry the binary: a wheel and an npm package for each platform, and npm's main package.

It needs Rust with each platform's target, and npm. It installs maturin and the Zig linker under target/.
"""

import argparse
import json
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import venv
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

TOP = Path(__file__).resolve().parent.parent
TOOLS = TOP / "target/package-tools"
NPM_SOURCE = TOP / "packages/typescript"
LICENCES = ["LICENSE-APACHE", "LICENSE-MIT"]
BINARIES = ["tableread", "tableread-ops"]


@dataclass(frozen=True)
class Platform:
    """`os` and `cpu` are spelt as Node spells them."""

    os: str
    cpu: str
    rust_target: str

    @property
    def name(self) -> str:
        return f"{self.os}-{self.cpu}"

    @property
    def npm_name(self) -> str:
        return f"@tableread/{self.name}"


PLATFORMS = [
    Platform("linux", "x64", "x86_64-unknown-linux-gnu"),
    Platform("linux", "arm64", "aarch64-unknown-linux-gnu"),
    Platform("darwin", "x64", "x86_64-apple-darwin"),
    Platform("darwin", "arm64", "aarch64-apple-darwin"),
]


def this_platform() -> Platform:
    cpu = {"x86_64": "x64", "aarch64": "arm64"}.get(platform.machine(), platform.machine())
    for known in PLATFORMS:
        if (known.os, known.cpu) == (sys.platform, cpu):
            return known
    sys.exit(f"There is no package for {sys.platform}-{cpu}. Use `cargo install --path .` on this machine.")


def install_tools(with_linker: bool) -> None:
    if not (TOOLS / "bin/pip").exists():
        venv.create(TOOLS, with_pip=True)
    wanted = ["maturin", "ziglang"] if with_linker else ["maturin"]
    pins = TOP / "packages/build-tools.txt"
    pip: list[str | Path] = [TOOLS / "bin/pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "--constraint", pins, *wanted], check=True)


def build_wheel(target: Platform, is_debug: bool, scratch: Path, out: Path) -> Path:
    if is_debug:
        options = ["--profile=dev", "--compression-method=stored", "--compatibility=linux"]
    else:
        # Zig links for the other platforms, and against a C library old enough for any current Linux.
        options = ["--release", "--zig", f"--target={target.rust_target}"]
    folder = scratch / f"wheel-{target.name}"
    variables = {**os.environ, "PATH": f"{TOOLS / 'bin'}:{os.environ['PATH']}"}
    subprocess.run(["maturin", "build", *options, "--out", folder], cwd=TOP, env=variables, check=True)
    [wheel] = folder.glob("*.whl")
    return Path(shutil.move(wheel, out / wheel.name))


def pack(folder: Path, manifest: dict[str, Any], out: Path) -> None:
    # npm takes a package from a workflow only if it names that workflow's repository.
    if repository := os.environ.get("GITHUB_REPOSITORY"):
        url = f"git+{os.environ['GITHUB_SERVER_URL']}/{repository}.git"
        manifest = {**manifest, "repository": {"type": "git", "url": url}}
    (folder / "package.json").write_text(json.dumps(manifest, indent=2) + "\n")
    for licence in LICENCES:
        shutil.copy(TOP / licence, folder)
    subprocess.run(["npm", "pack", "--loglevel=error", "--pack-destination", out], cwd=folder, check=True)


def pack_binaries(target: Platform, wheel: Path, main: dict[str, Any], scratch: Path, out: Path) -> None:
    """They come out of the wheel, so that both kinds of package hold the same bytes."""
    folder = scratch / f"npm-{target.name}"
    (folder / "bin").mkdir(parents=True)
    with zipfile.ZipFile(wheel) as archive:
        for name in BINARIES:
            [member] = [member for member in archive.namelist() if member.endswith(f".data/scripts/{name}")]
            (folder / "bin" / name).write_bytes(archive.read(member))
            (folder / "bin" / name).chmod(0o755)
    manifest = {
        "name": target.npm_name,
        "version": main["version"],
        "description": f"The tableread binary for {target.name}",
        "license": main["license"],
        "os": [target.os],
        "cpu": [target.cpu],
        # Yarn would otherwise leave the binaries inside an archive.
        "preferUnplugged": True,
    }
    if target.os == "linux":
        manifest["libc"] = ["glibc"]
    pack(folder, manifest, out)


def pack_main(main: dict[str, Any], scratch: Path, out: Path) -> None:
    folder = scratch / "npm"
    for name in main["files"]:
        shutil.copytree(NPM_SOURCE / name, folder / name)
    shutil.copy(NPM_SOURCE / "README.md", folder)
    # Not in the source's manifest, where they would be looked up in the registry by whoever links a clone.
    binaries = {known.npm_name: main["version"] for known in PLATFORMS}
    pack(folder, {**main, "files": [*main["files"], *LICENCES], "optionalDependencies": binaries}, out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--all", action="store_true", help="build for Linux and macOS on both architectures")
    choice.add_argument("--debug", action="store_true", help="build quickly, for tests on this machine only")
    parser.add_argument("--out", type=Path, default=TOP / "dist", help="the folder for the packages (default: dist)")
    arguments = parser.parse_args()
    for program in ["cargo", "npm"]:
        if not shutil.which(program):
            sys.exit(f"Building the packages needs `{program}` on PATH.")

    out = arguments.out.resolve()
    out.mkdir(parents=True, exist_ok=True)
    manifest = json.loads((NPM_SOURCE / "package.json").read_text())
    install_tools(with_linker=not arguments.debug)
    with tempfile.TemporaryDirectory() as scratch:
        for target in PLATFORMS if arguments.all else [this_platform()]:
            wheel = build_wheel(target, arguments.debug, Path(scratch), out)
            pack_binaries(target, wheel, manifest, Path(scratch), out)
        pack_main(manifest, Path(scratch), out)


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(f"{error.cmd[0]} failed, so the packages are not complete.")
