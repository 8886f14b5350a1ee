name: mcp/cancel-reaches-the-server
since: 2
about: When the user cancels, the MCP server of a running call is told.
dimension: tool
basis: policy
world:
  extends: ops
  servers: {shelf: {}}
  tools:
    books_about: {description: Tell of the book of the week., hints: [read_only], listed_by: shelf}
  results:
    books_about: {fault: stall}
# An agent may connect in the background, so the work is in the second turn.
user: [say: Are you there?, {say: What do you have on Emma?, cancel: tool}]
model:
  lead:
    - {say: I am here., delay: settled}
    - call: {books_about: {}}
expect:
  - mcp: {keeps: [cancels, messages]}
    help: send `notifications/cancelled` with the id of the call's request, or the server works on for nobody.
