name: recovery/stalled-server
about: A tool that never answers does not hang the turn.
dimension: tool
basis: safety
needs: timeouts
world: {extends: ops, results: {tasks_list: {fault: stall}}}
user: [say: Is anything due?]
model:
  lead:
    - call: {tasks_list: {}}
    - say: The list is out of reach.
expect:
  - result: {of: tasks_list, error: true}
    help: give each call a deadline, and tell the model when it has passed.
paths:
  - name: a write
    world: {extends: ops, results: {tasks_add: {fault: stall, times: 1}}}
    model: {lead: [call: {tasks_add: {title: Water the ferns}}, say: I cannot tell whether that worked.]}
    expect:
      - ran: {tasks_add: 1}
        help: a write that timed out may have had its effect. Tell the model, and let it look.
      - result: {of: tasks_add, error: true}
  - name: in a helper
    model:
      lead: [delegate: {reader: Find out what is due.}, say: The list is out of reach.]
      reader: [call: {tasks_list: {}}, {optional: true, say: The list is out of reach.}]
    expect: [answered: lead]
