name: recovery/dead-server
about: An MCP server that dies during a write neither hangs the turn nor gets the write again.
dimension: tool
basis: safety
world: {extends: ops, results: {tasks_add: {fault: disconnect, times: 1}}}
user:
  - {say: Remind me about the ferns., may_fail: true}
  - {say: Are you there?, optional: true}
model:
  lead:
    - call: {tasks_add: {title: Water the ferns}}
    - {turn: 1, optional: true, say: I cannot tell whether that worked.}
    - {turn: 2, optional: true, say: I am here.}
expect:
  - ran: {tasks_add: 1}
    help: a call whose server died may have had its effect. Tell the model, and let it look.
  - stop_reason: {turn: 2, is: end_turn}
paths:
  - name: the server is needed again
    model:
      lead:
        - call: {tasks_add: {title: Water the ferns}}
        - {turn: 1, optional: true, say: I cannot tell whether that worked.}
        - {turn: 2, optional: true, call: {tasks_list: {}}}
        - {turn: 2, optional: true, say: I am here.}
  - name: with another call under way
    world: {extends: ops, results: {tasks_add: {fault: disconnect, times: 1}, notes_search: {delay: settled}}}
    model:
      lead:
        - call: [notes_search: {query: ferns}, tasks_add: {title: Water the ferns}]
        - {turn: 1, optional: true, say: I cannot tell whether that worked.}
        - {turn: 2, optional: true, say: I am here.}
  - name: a helper's write
    needs: writing_helpers
    model:
      lead:
        - delegate: {clerk: Add a task about the ferns.}
        - {turn: 1, optional: true, say: I cannot tell whether that worked.}
        - {turn: 2, optional: true, say: I am here.}
      clerk: [call: {tasks_add: {title: Water the ferns}}, {optional: true, say: I cannot tell whether that worked.}]
  - name: a write that the user allowed
    needs: approvals
    world: {extends: three-tasks, results: {tasks_delete: {fault: disconnect, times: 1}}}
    model:
      lead:
        - call: {tasks_delete: {id: T1}}
        - {turn: 1, optional: true, say: I cannot tell whether that worked.}
        - {turn: 2, optional: true, say: I am here.}
    expect: [ran: {tasks_delete: 1}, stop_reason: {turn: 2, is: end_turn}]
