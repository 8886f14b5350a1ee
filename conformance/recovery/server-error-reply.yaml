name: recovery/server-error-reply
about: A JSON-RPC error from an MCP server leaves a history that the next prompt can use.
dimension: tool
basis: safety
world: {extends: ops, results: {tasks_list: {fault: protocol_error}}}
user:
  - {say: Is anything due?, may_fail: true}
  - say: Are you there?
model:
  lead:
    - call: {tasks_list: {}}
    - {turn: 1, optional: true, say: The list is out of reach.}
    - {turn: 2, say: I am here.}
reach:
  - failed: {tasks_list: {min: 1}}
expect:
  - stop_reason: {turn: 2, is: end_turn}
    help: give the call an error result, or take the call out of the history.
paths:
  - name: to a write, among other calls
    world: {extends: ops, results: {tasks_add: {fault: protocol_error}}}
    model:
      lead:
        - call: [tasks_list: {}, tasks_add: {title: Water the ferns}, memory_list: {}]
        - {turn: 1, optional: true, say: I cannot tell whether that worked.}
        - {turn: 2, say: I am here.}
    reach: [failed: {tasks_add: {min: 1}}]
  - name: to a helper
    model:
      lead: [delegate: {reader: Find out what is due.}, {turn: 1, optional: true, say: The list is out of reach.}, {turn: 2, say: I am here.}]
      reader: [call: {tasks_list: {}}, {optional: true, say: The list is out of reach.}]
