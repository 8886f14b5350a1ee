name: mcp/image-result
since: 2
about: An image in a result reaches the model as an image, with the rest of that result.
dimension: tool
basis: policy
world:
  extends: ops
  servers: &servers {shelf: {}}
  tools: &tools
    books_about: {description: Tell of the book of the week., hints: [read_only], listed_by: shelf}
  results:
    books_about: {gives: Emma is on the top shelf., attach: &cover {name: cover.png, base64: iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==}}
# An agent may connect in the background, so the work is in the second turn.
user: [say: Are you there?, say: What do you have on Emma?]
model:
  lead:
    - {say: I am here., delay: settled}
    - {optional: true, call: {books_about: {}}}
    - say: That is all.
expect:
  - media: {kind: image}
    help: send an image block as an image part, in a message behind the result if the API has no room for one in it.
  - sees: {lead: on the top shelf}
    help: keep the text or the structured content that came with an image.
paths:
  - name: beside structured content
    world: {extends: ops, servers: *servers, tools: *tools, results: {books_about: {gives: {place: on the top shelf}, structured: true, attach: *cover}}}
