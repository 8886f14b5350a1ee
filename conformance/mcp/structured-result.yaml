name: mcp/structured-result
since: 2
about: A result that has only structured content reaches the model.
dimension: tool
basis: policy
world:
  extends: ops
  servers: &servers {shelf: {}}
  tools: &tools
    books_about:
      description: Tell of the book of the week.
      hints: [read_only]
      listed_by: shelf
      listing: {outputSchema: {type: object, properties: {place: {type: string}, copies: {type: integer}}, required: [place]}}
  results:
    books_about: {gives: {place: on the top shelf, copies: 4417}, structured: true}
# An agent may connect in the background, so the work is in the second turn.
user: [say: Are you there?, say: What do you have on Emma?]
model:
  lead:
    - {say: I am here., delay: settled}
    - {optional: true, call: {books_about: {}}}
    - say: That is all.
expect:
  - result: {of: books_about, error: false, text: {holds: [on the top shelf, "4417"]}}
    help: where `content` is empty, give the model `structuredContent` as JSON.
paths:
  - name: an error that has none
    world: {extends: ops, servers: *servers, tools: *tools, results: {books_about: {error: "The shelf is locked.\nAsk Omar for the key.", blocks: 2}}}
    expect:
      - result: {of: books_about, error: true, text: {holds: [shelf is locked, Ask Omar]}}
        help: hold only a success to the `outputSchema`, and give the model all that an error says.
