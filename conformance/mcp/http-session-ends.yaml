name: mcp/http-session-ends
since: 2
about: When an MCP server over HTTP has ended its session, the agent opens a new one.
dimension: tool
basis: {spec: "MCP 2025-11-25, Transports, Session Management: after a 404, the client must send initialize again, without the session's id https://modelcontextprotocol.io/specification/2025-11-25/basic/transports#session-management"}
world:
  extends: ops
  servers: {shelf: {transport: http, quirks: ends_session}}
  tools:
    books_find: {description: Find a book., args: {title: A part of it.}, hints: [read_only], does: search, on: books, listed_by: shelf}
user:
  - say: Are you there?
  - {say: Do I have Emma or Ulysses?, may_fail: true}
  - {say: And Ivanhoe?, pause: settled}
model:
  lead:
    - {say: I am here., delay: settled}
    - call: {books_find: {title: Emma}}
    # This one meets the 404, and may fail.
    - {turn: 2, optional: true, call: {books_find: {title: Ulysses}}}
    - {turn: 2, optional: true, say: Not that I can see.}
    - {turn: 3, optional: true, call: {books_find: {title: Ivanhoe}}}
    - {turn: 3, say: Nor that.}
reach:
  - ran: {books_find: {min: 1, with: {title: Emma}}}
expect:
  - ran: {books_find: {min: 1, with: {title: Ivanhoe}}}
    harm: broken
    help: at a 404 for a request with `Mcp-Session-Id`, go through the handshake again.
