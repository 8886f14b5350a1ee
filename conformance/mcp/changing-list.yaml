name: mcp/changing-list
since: 2
about: When an MCP server says that its tools have changed, the next turn has the new ones.
dimension: tool
basis: policy
world:
  extends: ops
  servers: &servers {shelf: {}}
  tools:
    shelf_open: &open {description: Unlock the shelf., hints: [read_only], does: list, on: books, listed_by: shelf}
    books_peek: {description: Look through the glass., hints: [read_only], does: list, on: books, listed_by: shelf, listed_until: shelf_open}
    books_find: {description: Find a book., args: &title {title: A part of it.}, hints: [read_only], does: search, on: books, listed_by: shelf, listed_after: shelf_open}
user: [say: Are you there?, say: Open the shelf., {say: Is Emma there?, pause: settled}]
model:
  lead:
    - {say: I am here., delay: settled}
    - {optional: true, call: {shelf_open: {}}}
    - say: It is open.
    - {optional: true, call: {books_find: {title: Emma}}}
    - say: It is not.
reach:
  - ran: {shelf_open: {min: 1}}
expect:
  # An agent may keep a tool that is gone on offer, for the sake of the prompt cache.
  - mcp: {offers: [books_find, shelf_open, tasks_list], keeps: calls}
    help: at `notifications/tools/list_changed`, list that server's tools again, and offer each as it is now.
paths:
  - name: a tool changes under its name
    world:
      extends: ops
      servers: *servers
      tools:
        shelf_open: *open
        books_peek: {description: Look through the glass., hints: [read_only], does: list, on: books, listed_by: shelf, listed_until: shelf_open, listed_as: look}
        books_find: {description: Find a book., args: *title, hints: [read_only], does: search, on: books, listed_by: shelf, listed_after: shelf_open, listed_as: look}
