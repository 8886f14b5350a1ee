# Builds the packages and tries each on its own platform. For a tag such as v0.1.0, it then publishes them.
# docs/releasing.md says what the registries need first.
name: release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with: {python-version: "3.13"}
      - uses: actions/setup-node@v6
        with: {node-version: 24}
      - name: The tag names this version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(node --print 'require("./package.json").version')"
      - run: rustup target add aarch64-unknown-linux-gnu x86_64-apple-darwin aarch64-apple-darwin
      - run: python3 packages/build.py --all
      - uses: actions/upload-artifact@v6
        with: {name: packages, path: dist}

  check:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-latest, ubuntu-24.04-arm, macos-15-intel, macos-latest]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with: {python-version: "3.13"}
      - uses: actions/setup-node@v6
        with: {node-version: 24}
      - uses: actions/download-artifact@v7
        with: {name: packages, path: dist}
      - run: packages/check dist

  publish:
    needs: check
    if: github.ref_type == 'tag'
    runs-on: ubuntu-latest
    environment: release
    permissions:
      contents: read
      # All three registries take GitHub's word for who publishes, so no token is stored.
      id-token: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with: {node-version: 24}
      - uses: actions/download-artifact@v7
        with: {name: packages, path: dist}
      - run: mkdir dist/wheels && mv dist/*.whl dist/wheels
      - uses: pypa/gh-action-pypi-publish@release/v1
        with: {packages-dir: dist/wheels, skip-existing: true}
      - name: Publish to npm, the binaries before the package that needs them
        run: for file in dist/tableread-[a-z]*.tgz dist/tableread-[0-9]*.tgz; do npm publish "./$file" --access public; done
      - uses: rust-lang/crates-io-auth-action@v1
        id: crates
      - run: cargo publish --locked --workspace --exclude pantry
        env:
          CARGO_REGISTRY_TOKEN: ${{ steps.crates.outputs.token }}
