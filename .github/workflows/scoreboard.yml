# Runs the suite against the newest release of each agent, and reports what differs from the published results.
# docs/scoreboard.md has the method.
name: scoreboard
on:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:
permissions:
  contents: read

jobs:
  # Every shard gets the same build of the kit, and the same versions of the agents.
  prepare:
    runs-on: ubuntu-latest
    outputs:
      agents: ${{ steps.roster.outputs.agents }}
    steps:
      - uses: actions/checkout@v6
        with: {persist-credentials: false}
      - run: pipx install uv
      - run: scoreboard/update-pins
      - run: scoreboard/run.py --build-only
      - id: roster
        run: echo "agents=$(python3 scoreboard/roster.py names)" >>"$GITHUB_OUTPUT"
      # An artifact would lose the binary's mode.
      - run: tar -cf prepared.tar tests/agents/pins target/scoreboard
      - uses: actions/upload-artifact@v6
        with: {name: prepared, path: prepared.tar}

  # A shard of the roster is one agent, so that its reports lose the agent's prompts before they leave the job.
  shard:
    needs: prepare
    strategy:
      fail-fast: false
      matrix:
        agent: ${{ fromJSON(needs.prepare.outputs.agents) }}
    runs-on: ubuntu-latest
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v6
        with: {persist-credentials: false}
      - uses: actions/setup-python@v6
        with: {python-version: "3.11"}
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/download-artifact@v7
        with: {name: prepared}
      - run: tar -xf prepared.tar
      - name: Allow the namespace in which agents have no network
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: scoreboard/run.py "$AGENT"
        env:
          AGENT: ${{ matrix.agent }}
      - uses: actions/upload-artifact@v6
        with:
          name: report-${{ matrix.agent }}
          path: target/scoreboard/results/*/report.json

  # An agent whose shard broke is missing from the report, and the run is red for it already.
  report:
    needs: [prepare, shard]
    if: ${{ !cancelled() && needs.prepare.result == 'success' }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with: {persist-credentials: false}
      - uses: actions/download-artifact@v7
        with: {name: prepared}
      - run: tar -xf prepared.tar
      - uses: actions/download-artifact@v7
        with: {pattern: report-*, merge-multiple: true, path: target/scoreboard/results}
      - run: scoreboard/changes.py
      - if: ${{ !cancelled() }}
        run: cat target/scoreboard/summary.md >>"$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with: {name: scoreboard, path: target/scoreboard/index.html}
