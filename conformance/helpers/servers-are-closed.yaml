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
