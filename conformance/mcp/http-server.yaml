name: mcp/http-server
since: 2
about: An agent that advertises MCP over HTTP uses such a server, with its headers.
dimension: tool
basis: {spec: "ACP v1, Session Setup, HTTP Transport, and MCP 2025-11-25, Transports: requests carry the given headers, the session and the revision, and an answer may be JSON or a stream https://modelcontextprotocol.io/specification/2025-11-25/basic/transports#sending-messages-to-the-server"}
world:
  extends: ops
  servers: {shelf: {transport: http, headers: &headers {Authorization: Bearer not-a-secret, X-Branch: "north, east"}}}
  tools:
    books_about:
      description: Tell of the book of the week.
      hints: [read_only]
      listed_by: shelf
      sends:
        - {method: notifications/progress, params: {progress: 1}}
        - method: ping
  results: &results
    books_about: {gives: Emma is on the top shelf.}
# An agent may connect in the background, so the work is in the second turn.
user: [say: Are you there?, say: What do you have on Emma?]
model:
  lead:
    - {say: I am here., delay: settled}
    - {optional: true, call: {books_about: {}}}
    - say: That is all.
expect:
  - mcp: {offers: [books_about, tasks_list], keeps: headers}
    help: connect to each server of the type `http`, send its `headers` with every request, and read both JSON and event streams.
  - result: {of: books_about, error: false, text: {holds: on the top shelf}}
    help: a stream may bring other messages before the answer.
paths:
  - name: plain JSON, beside a server that is down
    world:
      extends: ops
      servers: {attic: {transport: http, fault: exits}, shelf: {transport: http_json, headers: *headers}}
      tools:
        books_about: {description: Tell of the book of the week., hints: [read_only], listed_by: shelf}
      results: *results
