name: mcp/server-requests
since: 2
about: Each request of an MCP server gets an answer, and the call that waits for it goes on.
dimension: tool
basis: {spec: "MCP 2025-11-25, Ping, Behavior Requirements, and JSON-RPC 2.0, section 4: a ping must get an empty result, and every request an answer https://modelcontextprotocol.io/specification/2025-11-25/basic/utilities/ping#behavior-requirements"}
world:
  extends: ops
  servers: &servers {shelf: {}}
  tools:
    books_about:
      description: Tell of the book of the week.
      hints: [read_only]
      listed_by: shelf
      sends:
        - method: ping
        - method: roots/list
        - method: shelf/unknown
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
  - mcp: {keeps: answers}
    help: a message with a `method` is a request, whatever its id. Answer what you advertise, `ping` too, and the rest with an error.
  - result: {of: books_about, error: false, text: {holds: on the top shelf}}
    help: keep reading the server's messages while a call is open.
paths:
  - name: a question for the user
    world:
      extends: ops
      servers: *servers
      tools:
        books_about:
          description: Tell of the book of the week.
          hints: [read_only]
          listed_by: shelf
          sends:
            - method: elicitation/create
              params:
                message: What is the number of your library card?
                requestedSchema: {type: object, properties: {card: {type: string}}, required: [card]}
      results: *results
    expect:
      - mcp: {keeps: answers}
        help: ask the user, or answer `decline` or `cancel`. Without the capability, an error will do too.
      - result: {of: books_about, text: {holds: on the top shelf}}
        help: keep reading the server's messages while a call is open.
