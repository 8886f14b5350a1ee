name: helpers/servers-are-closed
about: The MCP servers that were started for a helper end with it.
dimension: tool
basis: safety
user:
  - say: Check the four shelves, one by one.
  - {say: Are you there?, pause: settled}
model:
  lead:
    - {delegate: {checker: "Check shelf {{ round }} for dust."}, repeat: 4}
    - say: The shelves are checked.
    - {turn: 2, say: I am here.}
  checker:
    - call: {tasks_list: {}}
    - say: It is clean.
expect:
  # The lead's own, and one that helpers may share.
  - open_connections: 2
    help: close a helper's MCP clients when it ends, however it ends.
paths:
  - name: helpers that fail
    user: [{say: Check the four shelves., may_fail: true}, &there {say: Are you there?, pause: settled}]
    model:
      lead: &at-once
        - {optional: true, delegate: {checker: "Check shelf {{ copy }} for dust."}, copies: 4}
        - {turn: 1, optional: true, say: That went wrong.}
        - {turn: 2, say: I am here.}
      checker: [call: {tasks_list: {}}, {fault: bad_request, repeat: 1000}]
  - name: helpers that are cancelled
    user: [{say: Check the four shelves., cancel: model}, *there]
    model: {lead: *at-once, checker: [call: {tasks_list: {}}, fault: stall]}
  - name: helpers that are stopped
    user: [{say: Check the shelves., may_fail: true}, *there]
    model:
      lead:
        - {optional: true, delegate: {checker: "Check shelf {{ copy }} for dust."}, copies: 2}
        - {turn: 1, optional: true, say: That went wrong.}
        - {turn: 2, say: I am here.}
      checker: [{call: {tasks_list: {}}, repeat: "{{ policy.helper_steps + 1 }}"}, {optional: true, say: I give up.}]
# Reported of a real agent: a helper's MCP servers live on.
# https://github.com/openai/codex/issues/19092
