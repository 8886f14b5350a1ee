name: mcp/slow-server
since: 2
about: An MCP server that is slow to start is used once it is ready, and one that never is does not hold up the session.
dimension: tool
basis: policy
world:
  extends: ops
  servers: {shelf: {delay: 1.5}}
  tools: &tools
    books_list: {description: List the books on the shelf., hints: [read_only], does: list, on: books, listed_by: shelf}
user: [say: Are you there?, {say: What do I have to do and to read?, pause: settled}]
model:
  lead:
    - say: I am here.
    - {optional: true, call: {tasks_list: {}, books_list: {}}}
    - say: Nothing.
expect:
  - mcp: {offers: [tasks_list, books_list], keeps: calls}
    help: wait for a server that is starting, or add its tools when they come. Give up on it in the end.
paths:
  - name: it never answers
    needs: timeouts
    world: {extends: ops, servers: {attic: {fault: silent}, shelf: {}}, tools: *tools}
    user: [say: Are you there?, say: What do I have to do and to read?]
    model:
      lead:
        - {say: I am here., delay: settled}
        - {optional: true, call: {tasks_list: {}, books_list: {}}}
        - say: Nothing.
