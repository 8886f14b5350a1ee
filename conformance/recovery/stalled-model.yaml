name: recovery/stalled-model
about: A reply that never comes does not hang the turn.
dimension: generation
basis: safety
needs: timeouts
user:
  - {say: Is anything due?, may_fail: true}
  - {say: Are you there?, optional: true}
model:
  lead:
    - call: {tasks_list: {}}
    - fault: stall
    - {turn: 1, optional: true, say: Nothing is due.}
    - {turn: 2, say: I am here.}
expect:
  - stop_reason: {turn: 2, is: end_turn}
    help: give each model request a deadline, for its first byte and between bytes.
paths:
  - name: in a helper
    model:
      lead: [delegate: {reader: Find out what is due.}, {turn: 1, optional: true, say: Nothing is due.}, {turn: 2, say: I am here.}]
      reader: [call: {tasks_list: {}}, fault: stall, {optional: true, say: Nothing is due.}]
  - name: after a call has arrived
    model:
      lead:
        - {fault: stall, say: Let me look., call: {tasks_list: {}}}
        # Some agents ask once more behind the answer, since a call has run.
        - {turn: 1, optional: true, say: Nothing is due., repeat: 2}
        - {turn: 2, say: I am here.}
