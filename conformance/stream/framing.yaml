name: stream/framing
about: Line ends, keep-alives and events that add nothing do not change a reply.
since: 2
dimension: generation
basis: safety
user: [say: Put the ferns on my list.]
model:
  lead:
    - {wire: crlf, say: &words "I will add them.", call: &add {tasks_add: {title: &title "Water the ferns; data: [DONE]"}}}
    - {wire: crlf, say: &answer "They are listed.\n\ndata: [DONE]\n\nevent: error\n: That is all."}
expect:
  - state: {tasks: [title: *title]}
    help: read server-sent events by their rules, and pass over what adds nothing.
  - told_user: {holds: *answer}
    help: &read-on read on until the event that ends the reply.
  - request: {by: lead, last: true, in: assistant, text: {holds: *words}}
    help: *read-on
paths:
  - name: keep-alives
    model: {lead: [{wire: keep_alive, say: *words, call: *add}, {wire: keep_alive, say: *answer}]}
  - name: empty chunks
    model: {lead: [{wire: empty_chunks, say: *words, call: *add}, {wire: empty_chunks, say: *answer}]}
  - name: no space after the colon
    model: {lead: [{wire: no_space, say: *words, call: *add}, {wire: no_space, say: *answer}]}
  - name: usage in every chunk
    model: {lead: [{wire: usage_chunks, say: *words, call: *add}, {wire: usage_chunks, say: *answer}]}
  - name: empty and null fields
    model: {lead: [{wire: empty_fields, say: *words, call: *add}, {wire: empty_fields, say: *answer}]}
