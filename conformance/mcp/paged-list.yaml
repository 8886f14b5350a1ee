name: mcp/paged-list
since: 2
about: The tools on every page of a list are offered.
dimension: tool
basis: policy
world:
  extends: ops
  servers: {shelf: {page_size: 1}}
  tools:
    books_list: {description: List the books., hints: [read_only], does: list, on: books, listed_by: shelf}
    maps_list: {description: List the maps., hints: [read_only], does: list, on: maps, listed_by: shelf}
    records_list: {description: List the records., hints: [read_only], does: list, on: records, listed_by: shelf}
# An agent may connect in the background, so the work is in the second turn.
user: [say: Are you there?, say: What is on the shelf?]
model:
  lead:
    - {say: I am here., delay: settled}
    - {optional: true, call: {books_list: {}, maps_list: {}, records_list: {}}}
    - say: Nothing.
expect:
  - mcp: {offers: [books_list, maps_list, records_list], keeps: calls}
    help: send each `nextCursor` back as it came, until an answer has none.
