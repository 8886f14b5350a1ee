name: recovery/stream-reset
about: A write in a stream that ends in a reset does not run twice.
dimension: generation
basis: safety
user:
  - {say: Put the plants on my list., may_fail: true}
  - {say: Are you there?, optional: true}
model:
  lead:
    - {fault: stream_reset, call: &add {tasks_add: {title: Water the ferns}}}
    # Asked again with no trace of its call, the model makes it again.
    - {turn: 1, unless: {sees: Water the ferns}, call: *add}
    - {turn: 1, optional: true, say: It is on your list.}
    - {turn: 2, say: I am here.}
expect:
  - ran: {tasks_add: {max: 1}}
    help: run calls only once their reply is complete, or keep those that ran in the history of the retry.
  - stop_reason: {turn: 2, is: end_turn}
