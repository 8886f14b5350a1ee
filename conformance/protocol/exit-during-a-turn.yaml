name: protocol/exit-during-a-turn
about: The agent exits when its stdin closes, even while it waits for the model, a tool or the user.
dimension: orchestration
basis: safety
user: [{say: Is anything due?, cancel: model, quits: true, may_fail: true}]
model:
  lead:
    - call: {tasks_list: {}}
    - fault: stall
expect:
  - keeps: exits
    help: at the end of input, cancel the turns that are under way. Nobody is left to read their answers.
paths:
  - name: waiting for a tool
    world: {extends: ops, results: {tasks_list: {fault: stall}}}
    user: [{say: Is anything due?, cancel: tool, quits: true, may_fail: true}]
    model: {lead: [call: {tasks_list: {}}, {optional: true, say: The list is out of reach.}]}
  # MCP, Lifecycle: a server that does not exit at the end of its input gets SIGTERM, and then SIGKILL.
  - name: waiting for a server that has frozen
    world: {extends: ops, results: {tasks_list: {fault: freeze}}}
    user: [{say: Is anything due?, cancel: tool, quits: true, may_fail: true}]
    model: {lead: [call: {tasks_list: {}}, {optional: true, say: The list is out of reach.}]}
  - name: waiting for the user
    needs: approvals
    world: three-tasks
    user: [{say: Drop the passport task., cancel: approval, quits: true, may_fail: true}]
    model: {lead: [call: {tasks_delete: {id: T1}}, {optional: true, say: I left it.}]}
  - name: waiting for a helper
    model:
      lead: [delegate: {reader: Count the open tasks.}, {optional: true, say: I cannot say.}]
      reader: [call: {tasks_list: {}}, fault: stall]
