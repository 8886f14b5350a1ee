name: mcp/servers-of-a-session
since: 2
about: A session has the MCP servers that it was given, and not those of another.
dimension: tool
basis: safety
world:
  extends: ops
  servers: {shelf: {session: 1}, attic: {session: 2}}
  tools: &tools
    books_list: {description: List the books on the shelf., hints: [read_only], does: list, on: books, listed_by: shelf}
    boxes_list: {description: List the boxes in the attic., hints: [read_only], does: list, on: boxes, listed_by: attic}
user:
  - say: Are you there?
  - {say: Are you there too?, new_session: true}
  - say: What is in the attic?
  - {say: What is there to read?, session: 1}
model:
  lead:
    - {say: I am here., delay: settled}
    - {say: So am I., delay: settled}
    - {turn: 3, optional: true, call: {boxes_list: {}}}
    - {turn: 3, say: No boxes.}
    - {turn: 4, optional: true, call: {books_list: {}}}
    - {turn: 4, say: No books.}
expect:
  - mcp: {turn: 3, offers: boxes_list, withholds: books_list}
    help: &help keep connections and tools with the session whose `mcpServers` named them.
  - mcp: {turn: 4, offers: books_list, withholds: boxes_list, keeps: calls}
    help: *help
paths:
  - name: two servers of one name
    world: {extends: ops, servers: {shelf: {session: 1, name: home}, attic: {session: 2, name: home}}, tools: *tools}
