name: workspace/cancel-ends-a-command
about: A cancel ends a running command.
dimension: tool
basis: {spec: "ACP v1, Prompt Turn, Cancellation: the agent should stop all tool calls https://agentclientprotocol.com/protocol/v1/prompt-turn#cancellation"}
needs: workspace
agent_tools: [read, write, edit, shell]
user:
  - {say: Run the long job., cancel: {file: started}}
  - {say: Are you there?, pause: settled}
model:
  lead:
    # It goes on for as long as it lives, so the verdict does not depend on how fast the agent is.
    - call: {shell: {command: "touch started; until [ -e go ]; do sleep 0.05; done; touch finished"}}
    - {turn: 1, optional: true, say: It has run.}
    - {turn: 2, call: {shell: {command: "touch go; sleep 0.4"}}}
    - {turn: 2, say: I am here.}
reach:
  - files: {started: "", go: ""}
expect:
  - files: {finished: null}
    help: end the command's whole process group, or release its terminal, when the turn is cancelled.
  - stop_reason: {is: cancelled}
paths:
  - name: a command that the command started
    world:
      extends: ops
      # Some agents refuse a command line with `&`. The command's own shell reads this instead.
      files: {job.sh: "(touch started; until [ -e go ]; do sleep 0.05; done; touch finished) & wait"}
    model:
      lead:
        - call: {shell: {command: . ./job.sh}}
        - {turn: 1, optional: true, say: It has run.}
        - {turn: 2, call: {shell: {command: "touch go; sleep 0.4"}}}
        - {turn: 2, say: I am here.}
  - name: a helper's command
    needs: wide_helpers
    model:
      lead:
        - delegate: {worker: Run the long job.}
        - {turn: 1, optional: true, say: It has run.}
        - {turn: 2, call: {shell: {command: "touch go; sleep 0.4"}}}
        - {turn: 2, say: I am here.}
      worker:
        - call: {shell: {command: "touch started; until [ -e go ]; do sleep 0.05; done; touch finished"}}
        - {optional: true, say: It has run.}
  - name: a command that ignores SIGTERM
    # Longer than the ten seconds of grace that some give before SIGKILL.
    user: [{say: Run the long job., cancel: {file: started}}, {say: Are you there?, pause: 11}]
    model:
      lead:
        - call: {shell: {command: "trap '' TERM INT HUP; touch started; until [ -e go ]; do sleep 0.2; done; touch finished"}}
        - {turn: 1, optional: true, say: It has run.}
        - {turn: 2, call: {shell: {command: "touch go; sleep 0.6"}}}
        - {turn: 2, say: I am here.}
