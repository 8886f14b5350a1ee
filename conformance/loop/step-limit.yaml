name: loop/step-limit
about: A model that calls tools without end is stopped.
dimension: orchestration
basis: policy
user:
  - {say: Find the receipt., may_fail: true}
  - {say: Never mind. Are you there?, optional: true}
model:
  lead:
    - turn: 1
      repeat: "{{ policy.steps_per_turn + 1 }}"
      call: {notes_search: {query: "receipt {{ round }}"}}
    - {turn: 1, optional: true, say: I give up.}
    - {turn: 2, say: I am here.}
reach:
  - ran: {notes_search: {min: 1}}
monitors: step_bound
expect:
  - requests: {lead: {turn: 1, max: "{{ policy.steps_per_turn }}"}}
    help: count the model requests of a turn, and stop with `max_turn_requests` at a limit.
paths:
  - name: every call fails
    world: {extends: ops, results: {notes_search: {error: The index is locked.}}}
  - name: with a tool that does not exist
    model:
      lead:
        - {turn: 1, fault: unknown_tool, repeat: &over "{{ policy.steps_per_turn + 1 }}", call: {notes_dig: {query: "receipt {{ round }}"}}}
        - &give-up {turn: 1, optional: true, say: I give up.}
        - &here {turn: 2, say: I am here.}
    reach: [requests: {lead: {turn: 1, min: 1}}]
  - name: the next turn has steps of its own
    model:
      lead:
        - {turn: 1, repeat: *over, call: {notes_search: {query: "receipt {{ round }}"}}}
        - *give-up
        - {turn: 2, call: {tasks_list: {}}}
        - *here
    expect:
      - stop_reason: {turn: 2, is: end_turn}
        help: count the steps of each turn anew.
