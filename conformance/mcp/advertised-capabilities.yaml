name: mcp/advertised-capabilities
since: 2
about: An MCP server is asked only for what it advertises, so one without tools is not taken for broken.
dimension: tool
basis: {spec: "MCP 2025-11-25, Lifecycle, Operation: both sides must use only the capabilities that were negotiated https://modelcontextprotocol.io/specification/2025-11-25/basic/lifecycle#operation"}
world:
  extends: ops
  servers: {shelf: {capabilities: [tools, resources]}}
  tools: &tools
    books_list: {description: List the books on the shelf., hints: [read_only], does: list, on: books, listed_by: shelf}
# An agent may connect in the background, so the work is in the second turn.
user: [say: Are you there?, say: What is there to read?]
model:
  lead:
    - {say: I am here., delay: settled}
    - {optional: true, call: {books_list: {}}}
    - say: Nothing.
expect:
  - mcp: {keeps: capabilities}
    help: read `capabilities` in the answer to `initialize`, and ask for tools, resources or prompts only if they are there.
  - mcp: {offers: [tasks_list, books_list], keeps: calls}
    help: a server may have any of tools, resources and prompts, or an empty list, and is sound all the same.
paths:
  - name: servers without tools
    world:
      extends: ops
      servers: {handbook: {capabilities: resources}, phrases: {capabilities: prompts}, empty: {}, shelf: {}}
      tools: *tools
