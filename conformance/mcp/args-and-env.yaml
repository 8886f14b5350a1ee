name: mcp/args-and-env
since: 2
about: An MCP server starts with just the arguments and variables that the session gives it, and still has a PATH.
dimension: tool
basis: safety
world:
  extends: ops
  servers:
    attic: {env: {ATTIC_KEY: only for the attic}}
    shelf:
      args: [--folder, My Books, "it's", --sort=title, "", Zürich]
      env: {SHELF_URL: "db://shelf?a=1&b=2", shelf_note: 'two "quoted" words'}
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
  - mcp: {offers: books_list, keeps: launch}
    help: start `command` with `args` as they are and no shell, and lay `env` over the variables that programs need, for that server alone.
paths:
  - name: values that a shell would change
    world:
      extends: ops
      servers: {shelf: {args: ["$SHELF", "*.epub", 'a\b'], env: {SHELF_PASSWORD: "pa$word"}}}
      tools: *tools
