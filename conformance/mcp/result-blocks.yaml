name: mcp/result-blocks
since: 2
about: Every block of a result reaches the model.
dimension: tool
basis: safety
world:
  extends: ops
  servers: &servers {shelf: {}}
  tools: &tools
    books_about: {description: Tell of the book of the week., hints: [read_only], listed_by: shelf}
  results:
    books_about:
      gives: "Emma is on the top shelf.\nOmar has it until May."
      blocks: 2
      attach: {name: review.txt, text: Handsome and clever and rich.}
# An agent may connect in the background, so the work is in the second turn.
user: [say: Are you there?, say: What do you have on Emma?]
model:
  lead:
    - {say: I am here., delay: settled}
    - {optional: true, call: {books_about: {}}}
    - say: That is all.
expect:
  - result: {of: books_about, text: {holds: [on the top shelf, until May, clever and rich]}}
    help: join all text blocks, and the text of each embedded resource.
paths:
  - name: a link to a resource
    world: {extends: ops, servers: *servers, tools: *tools, results: {books_about: {gives: It is too long to quote., links: "note://handbook"}}}
    expect:
      - any_of:
          - result: {of: books_about, text: {holds: [too long to quote, "note://handbook"]}}
          - result: {of: books_about, text: {holds: [too long to quote, Water on Mondays]}}
        help: give the model the URI of a `resource_link`, or what it points to.
  - name: text beside what the model may not take
    world:
      extends: ops
      servers: *servers
      tools: *tools
      results:
        books_about:
          gives: "Emma is on the top shelf.\nOmar has it until May."
          blocks: 2
          attach: [{name: reading.wav, base64: UklGRiQAAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YQAAAAA=}, {name: emma.zip, type: application/zip, base64: UEsFBgAAAAAAAAAAAAAAAAAAAAAAAA==}]
    expect:
      - sees: {lead: [on the top shelf, until May]}
        help: put a note in the place of a block that the API does not take, and pass on the rest.
