name: mcp/older-revision
since: 2
about: An MCP server that answers with an older revision is still used.
dimension: tool
basis: policy
world:
  extends: ops
  servers: {attic: {revision: 2024-11-05}, shelf: {revision: 2025-03-26}}
  tools:
    boxes_list: {description: List the boxes in the attic., hints: [read_only], does: list, on: boxes, listed_by: attic}
    books_list: {description: List the books on the shelf., hints: [read_only], does: list, on: books, listed_by: shelf}
# An agent may connect in the background, so the work is in the second turn.
user: [say: Are you there?, say: What do I own?]
model:
  lead:
    - {say: I am here., delay: settled}
    - {optional: true, call: {boxes_list: {}, books_list: {}}}
    - say: Nothing.
expect:
  - mcp: {offers: [boxes_list, books_list], keeps: calls}
    help: a server may answer `initialize` with another revision than it was asked for. Tools work alike in all of them.
