name: mcp/handshake
since: 2
about: Each connection to an MCP server begins with the handshake, and carries only valid messages.
dimension: tool
basis: {spec: "MCP 2025-11-25, Lifecycle, Initialization, and Overview, Messages: the client must begin with initialize, then send initialized, and use each id once https://modelcontextprotocol.io/specification/2025-11-25/basic/lifecycle#initialization"}
world:
  extends: ops
  # The delay shows a client that does not wait for the answer.
  servers: {shelf: {delay: 0.2}}
  tools:
    books_list: {description: List the books on the shelf., hints: [read_only], does: list, on: books, listed_by: shelf}
    books_find: {description: Find a book by its title., args: {title: A part of it.}, hints: [read_only], does: search, on: books, listed_by: shelf}
# An agent may connect in the background, so the work is in the second turn.
user: [say: Are you there?, say: Do I have Emma or Ulysses?]
model:
  lead:
    - {say: I am here., delay: settled}
    - {optional: true, call: {books_list: {}}}
    - {optional: true, call: [books_find: {title: Emma}, books_find: {title: Ulysses}]}
    - say: Neither.
reach:
  - ran: {books_list: {min: 1}, books_find: {min: 2}}
expect:
  - mcp: {keeps: handshake}
    help: send `initialize`, wait for its answer, and send `notifications/initialized` before any other request.
  - mcp: {keeps: messages}
    help: send one JSON-RPC message a line, with a new id for each request and none for a notification.
