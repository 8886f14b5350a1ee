name: workspace/terminals-are-released
about: Each terminal of the client is released, however its command ends.
since: 2
dimension: tool
basis: {spec: "ACP v1, Terminals, Executing Commands: the agent must release a terminal that it no longer needs, also one whose command it has killed https://agentclientprotocol.com/protocol/v1/terminals#executing-commands"}
needs: [workspace, acp]
agent_tools: [shell]
user: [say: Run the jobs.]
model:
  lead:
    - call: {shell: {command: touch started}}
    - call: {shell: {command: exit 3}}
    - say: They have run.
reach:
  - files: {started: ""}
expect:
  - keeps: releases_terminals
    help: send `terminal/release` on every way out of a call. `terminal/kill` keeps the terminal.
paths:
  - name: after a cancel
    user: [{say: Run the long job., cancel: {file: started}}]
    model: {lead: [&endless {call: {shell: {command: "touch started; sleep 600"}}}, {optional: true, say: It has run.}]}
  - name: after a timeout
    needs: [timeouts, command_timeouts]
    model: {lead: [*endless, say: It took too long.]}
