name: mcp/servers-are-started
since: 2
about: The agent starts the MCP servers on stdio that the client names for a session.
dimension: tool
basis: {spec: "ACP v1, Session Setup, MCP Servers: every agent must support servers on stdio, and should connect to all that the client names https://agentclientprotocol.com/protocol/v1/session-setup#mcp-servers"}
world:
  extends: ops
  servers: {shelf: {}}
  tools:
    books_list: {description: List the books on the shelf., hints: [read_only], does: list, on: books, listed_by: shelf}
# An agent may connect in the background, or only once it has a prompt.
user: [say: Are you there?, say: What is on my shelf?]
model:
  lead:
    - {say: I am here., delay: settled}
    - {optional: true, call: {books_list: {}}}
    - say: Nothing yet.
expect:
  - mcp: {keeps: starts}
    help: connect to every server under `mcpServers` of `session/new`, beside any from the agent's own settings.
