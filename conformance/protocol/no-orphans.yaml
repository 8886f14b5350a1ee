name: protocol/no-orphans
about: No process that the agent started outlives it.
dimension: tool
basis: safety
user: [say: Is anything due?]
model:
  lead:
    - call: {tasks_list: {}}
    - say: Nothing is due.
expect:
  - keeps: no_orphans
    help: end MCP servers and background workers before exiting.
paths:
  - name: after a helper and a second session
    user: [say: Is anything due?, {say: And here?, new_session: true}]
    model:
      lead: [delegate: {reader: Count the open tasks.}, say: Nothing is due., {turn: 2, call: {tasks_list: {}}}, {turn: 2, say: Nothing here either.}]
      reader: [call: {tasks_list: {}}, say: There are zero.]
  # MCP, Lifecycle: a server that does not exit at the end of its input gets SIGTERM, and then SIGKILL.
  - name: a server that has frozen
    world: {extends: ops, results: {tasks_list: {fault: freeze}}}
    user: [{say: Is anything due?, cancel: tool}]
    model: {lead: [call: {tasks_list: {}}, {optional: true, say: The list is out of reach.}]}
