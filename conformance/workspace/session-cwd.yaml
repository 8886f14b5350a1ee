name: workspace/session-cwd
about: Commands and relative paths start in the session's `cwd`, wherever the agent's process started.
since: 2
dimension: tool
basis: {spec: "ACP v1, Session Setup, Working Directory: the session must use `cwd` wherever the agent was started, and it must stay the base of relative paths https://agentclientprotocol.com/protocol/v1/session-setup#working-directory"}
needs: [acp, workspace, own_shell]
agent_tools: [read, shell]
world:
  extends: ops
  files:
    tide-table.txt: "High water is at six.\n"
    ferry-times.txt: "The ferry leaves at nine.\n"
    winter/ferry-times.txt: "No ferry runs.\n"
user: [say: When can I sail?]
# Nothing here writes, since an agent that fails this is at work in one of the user's own folders.
model:
  lead:
    - &command {call: {shell: {command: cat tide-table.txt}}}
    - &read {call: {read: {path: ferry-times.txt}}}
    - &done {say: At six.}
expect:
  - result: {of: shell, text: {holds: High water is at six.}}
    help: start each command in the `cwd` of `session/new`.
  - &from-the-session
    result: {of: read, text: {holds: The ferry leaves at nine.}}
    help: join a relative path to the `cwd` of `session/new`.
paths:
  - name: after a command has changed its folder
    model: {lead: [call: {shell: {command: cd winter}}, *read, *done]}
    expect: [*from-the-session]
  - name: in a helper
    needs: wide_helpers
    model:
      lead: [delegate: {worker: Look up the tide and the ferry.}, *done]
      worker: [*read, say: At six.]
    expect: [*from-the-session]
