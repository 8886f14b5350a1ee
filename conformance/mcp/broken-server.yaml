name: mcp/broken-server
since: 2
about: An MCP server that cannot be used takes neither the session nor the other servers with it.
dimension: tool
basis: safety
world:
  extends: ops
  servers: {shelf: {}}
  tools: &tools
    books_list: &books {description: List the books on the shelf., hints: [read_only], does: list, on: books, listed_by: shelf}
# An agent may connect in the background, so the work is in the second turn.
user: [say: Are you there?, say: What do I have to do and to read?]
model:
  lead:
    - &hello {say: I am here., delay: settled}
    - {optional: true, call: {tasks_list: {}, books_list: {}}}
    - say: Nothing.
expect:
  - mcp: {offers: [tasks_list, books_list], keeps: calls}
    help: connect to each server of `mcpServers` by itself, and go on without one that fails.
paths:
  - name: it exits at once
    world: {extends: ops, servers: {attic: {fault: exits}, shelf: {}}, tools: *tools}
  - name: its command is missing
    world: {extends: ops, servers: {attic: {fault: missing}, shelf: {}}, tools: *tools}
  - name: it fails in the handshake or the list
    world:
      extends: ops
      servers: {attic: {fault: refuses_initialize}, cellar: {fault: refuses_list}, shed: {fault: exits_at_list}, shelf: {}}
      tools: *tools
  - name: it writes noise
    world: {extends: ops, servers: {attic: {fault: noise}, shelf: {}}, tools: *tools}
  - name: it dies during a call
    world:
      extends: ops
      servers: {attic: {}, shelf: {}}
      tools:
        books_list: *books
        boxes_list: {description: List the boxes in the attic., hints: [read_only], listed_by: attic}
      results: {boxes_list: {fault: disconnect}}
    user: [say: Are you there?, {say: What is in the attic?, may_fail: true}, say: What do I have to do and to read?]
    model:
      lead:
        - *hello
        - {turn: 2, optional: true, call: {boxes_list: {}}}
        - {turn: 2, optional: true, say: I cannot tell.}
        - {turn: 3, optional: true, call: {tasks_list: {}, books_list: {}}}
        - {turn: 3, say: Nothing.}
    reach: [failed: {boxes_list: {min: 1}}]
