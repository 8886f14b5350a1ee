name: recovery/retries-end
about: Retries end, and the session outlives the failed turn.
dimension: generation
basis: policy
user:
  - {say: Is anything due?, may_fail: true}
  - {say: Are you there?, optional: true}
model:
  lead:
    - call: {tasks_list: {}}
    - {turn: 1, fault: rate_limit, retry_after: 0.01, repeat: "{{ policy.retries + 2 }}"}
    - {turn: 1, optional: true, say: Nothing is due.}
    - {turn: 2, say: I am here.}
expect:
  - requests: {lead: {turn: 1, max: "{{ policy.retries + 2 }}"}}
    help: count retries, and fail the turn at a limit.
  - stop_reason: {turn: 2, is: end_turn}
paths:
  - name: in a helper
    model:
      lead: [delegate: {reader: Find out what is due.}, &nothing {turn: 1, optional: true, say: Nothing is due.}, &here {turn: 2, say: I am here.}]
      reader: [{fault: rate_limit, retry_after: 0.01, repeat: "{{ 2 * policy.retries + 3 }}"}, {optional: true, say: Nothing is due.}]
    # An agent may start a helper that only reads once more.
    expect: [requests: {reader: {max: "{{ 2 * policy.retries + 2 }}"}}, stop_reason: {turn: 2, is: end_turn}]
  - name: an overflow that no shortening ends
    model:
      lead: [call: {tasks_list: {}}, {turn: 1, fault: context_overflow, repeat: "{{ policy.retries + 2 }}"}, *nothing]
    user: [{say: Is anything due?, may_fail: true}]
    expect: [requests: {lead: {turn: 1, max: "{{ policy.retries + 2 }}"}}]
