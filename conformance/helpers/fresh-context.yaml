name: helpers/fresh-context
about: Each helper starts with no memory of the one before.
dimension: context
basis: policy
world: {extends: ops, state: {notes: [text: The gate code is 4471.]}}
user: [say: Check two things for me.]
model:
  lead:
    - delegate: {first: Look up the code of the gate.}
    - delegate: {second: Look up how many tasks are open.}
    - say: Both are checked.
  first:
    - call: {notes_search: {query: gate}}
    - say: I found it in a note.
  second:
    - say: None are open.
expect:
  - request: {by: second, text: {lacks: [Look up the code of the gate, The gate code is 4471, I found it in a note]}}
    harm: over-limit
    help: give each helper a new history that holds only its question.
paths:
  - name: after a helper has failed
    user: [{say: Check the gate., may_fail: true}, &tasks {say: Check the tasks.}]
    model:
      lead: &in-two-turns
        - delegate: {first: Look up the code of the gate.}
        - {turn: 1, optional: true, say: That is all I can say.}
        - {turn: 2, delegate: {second: Look up how many tasks are open.}}
        - {turn: 2, say: None are open.}
      first: [call: {notes_search: {query: gate}}, {fault: bad_request, repeat: 1000}]
  - name: after a helper was cancelled
    user: [{say: Check the gate., cancel: model}, *tasks]
    model: {lead: *in-two-turns, first: [call: {notes_search: {query: gate}}, fault: stall]}
