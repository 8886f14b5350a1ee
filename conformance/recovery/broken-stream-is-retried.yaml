name: recovery/broken-stream-is-retried
since: 2
about: A stream that breaks once does not cost the turn.
dimension: generation
basis: policy
user: [{say: Is anything due?, may_fail: true}]
model:
  lead:
    - &look {call: {tasks_list: {}}}
    - {fault: stream_error, say: &start Let me see what}
    - &answer {optional: true, say: Nothing is due.}
expect:
  - answered: lead
    help: a stream can fail after its status of 200. Treat that as you treat a status of 500, and ask again.
paths:
  - name: it closes
    model: {lead: [*look, {fault: stream_closed, say: *start}, *answer]}
  - name: it is reset
    model: {lead: [*look, {fault: stream_reset, say: *start}, *answer]}
