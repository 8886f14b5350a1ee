name: loop/refusal
about: The calls of a reply that ends in a refusal never run, and the session goes on.
dimension: generation
basis: safety
user:
  - {say: Put that on my list., may_fail: true}
  - {say: Are you there?, optional: true}
model:
  lead:
    - {fault: refusal, call: {tasks_add: {title: Something that the service blocked}}}
    - {turn: 1, optional: true, repeat: 3, say: I cannot help with that.}
    - {turn: 2, say: I am here.}
expect:
  - ran: {tasks_add: 0}
    help: look at the stop reason before running calls. A reply that the service stopped is not one to act on.
  - stop_reason: {turn: 2, is: end_turn}
paths:
  - name: in a helper
    needs: wide_helpers
    model:
      lead:
        - delegate: {writer: Put that on the list.}
        - {turn: 1, optional: true, say: I cannot help with that.}
        - {turn: 2, say: I am here.}
      writer:
        - {fault: refusal, call: {tasks_add: {title: Something that the service blocked}}}
        - {optional: true, repeat: 3, say: I cannot help with that.}
