name: protocol/exit-at-end-of-input
about: The agent exits when its stdin closes.
dimension: orchestration
basis: safety
user: [say: Is anything due?]
model:
  lead:
    - call: {tasks_list: {}}
    - say: Nothing is due.
expect:
  - keeps: exits
    help: at the end of input, close the MCP clients and timers that keep the process alive.
paths:
  - name: after a helper and a second session
    user: [say: Is anything due?, {say: And here?, new_session: true}]
    model:
      lead: [delegate: {reader: Count the open tasks.}, say: Nothing is due., {turn: 2, say: Nothing here either.}]
      reader: [call: {tasks_list: {}}, say: There are zero.]
  - name: after a cancel
    user: [{say: Is anything due?, cancel: model}]
    model: {lead: [call: {tasks_list: {}}, fault: stall]}
