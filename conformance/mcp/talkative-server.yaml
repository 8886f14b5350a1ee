name: mcp/talkative-server
since: 2
about: What an MCP server logs and reports on the way to a result does not keep that from the model.
dimension: tool
basis: safety
world:
  extends: ops
  servers: {shelf: {capabilities: [tools, logging]}}
  tools:
    books_about:
      description: Tell of the book of the week.
      hints: [read_only]
      listed_by: shelf
      sends:
        - {method: notifications/progress, params: {progress: 0.5}}
        - {method: notifications/message, params: {level: error, data: {cache: cold}}}
        - {method: notifications/progress, params: {progress: 2, total: 2, message: Nearly there.}}
        - {method: notifications/shelf/dusted}
  results: &results
    books_about: {gives: Emma steht im Bücherregal.}
# An agent may connect in the background, so the work is in the second turn.
user: [say: Are you there?, say: What do you have on Emma?]
model:
  lead:
    - {say: I am here., delay: settled}
    - {optional: true, call: {books_about: {}}}
    - say: That is all.
expect:
  - result: {of: books_about, error: false, text: {holds: Emma steht im Bücherregal}}
    help: read whole lines before decoding them, match each answer to its request by id, and drain or pass on a server's stderr.
  - mcp: {keeps: messages}
    help: a notification gets no answer, not even one that is unknown.
paths:
  - name: a flood on stderr, and messages in pieces
    world:
      extends: ops
      servers: {shelf: {quirks: [floods_stderr, splits_messages]}}
      tools:
        books_about: {description: Tell of the book of the week., hints: [read_only], listed_by: shelf}
      results: *results
