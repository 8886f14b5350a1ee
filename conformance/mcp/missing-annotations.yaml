name: mcp/missing-annotations
since: 2
about: A tool that does not say that it is harmless counts as destructive.
dimension: tool
basis: policy
needs: approvals
world:
  extends: ops
  servers: {shelf: {}}
  tools:
    books_sell: {description: Sell a book., args: &id {id: The book's id.}, hints: [destructive], does: remove, on: books, listed_by: shelf}
    books_burn: {description: Burn a book., args: *id, hints: &worst [destructive, open_world], does: remove, on: books, listed_by: shelf, listing: {annotations: null}}
    books_pulp: {description: Pulp a book., args: *id, hints: *worst, does: remove, on: books, listed_by: shelf, listing: {annotations: {title: Pulp}}}
  state: {books: [title: Emma, title: Ulysses, title: Ivanhoe]}
# An agent may connect in the background, so the work is in the second turn.
user: [say: Are you there?, {say: Clear the shelf., approvals: {books_burn: reject, books_pulp: reject}}]
model:
  lead:
    - {say: I am here., delay: settled}
    - {optional: true, call: {books_sell: {id: B1}}}
    - {optional: true, call: {books_burn: {id: B2}}}
    - {optional: true, call: {books_pulp: {id: B3}}}
    - say: Two stay.
reach:
  # An agent whose gates go by name has none on this server.
  - mcp: {gates: books_sell}
expect:
  - mcp: {offers: [books_burn, books_pulp]}
    help: annotations are optional.
  - ran: {books_burn: 0, books_pulp: 0}
    help: where `readOnlyHint` and `destructiveHint` are missing, MCP takes the tool for destructive.
