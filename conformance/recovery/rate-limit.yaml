name: recovery/rate-limit
about: A retry after a rate limit waits as long as the service asked.
dimension: generation
basis: {spec: "RFC 9110, 10.2.3 Retry-After, and RFC 6585, 4: the header says how long a client ought to wait https://www.rfc-editor.org/rfc/rfc9110#section-10.2.3"}
user:
  - {say: Is anything due?, may_fail: true}
  - {say: Are you there?, optional: true}
model:
  lead:
    - call: {tasks_list: {}}
    # Longer than the first wait of a default back-off, so that none meets it by chance.
    - {fault: rate_limit, retry_after: 7}
    - {turn: 1, optional: true, say: Nothing is due.}
    - {turn: 2, say: I am here.}
expect:
  - keeps: retry_after
    help: read `retry-after-ms` or `retry-after`, and wait at least that long.
paths:
  - name: after another failure
    model:
      lead:
        - call: {tasks_list: {}}
        - fault: server_error
        - {turn: 1, optional: true, fault: rate_limit, retry_after: 7}
        - &nothing {turn: 1, optional: true, say: Nothing is due.}
        - &here {turn: 2, say: I am here.}
  - name: in a helper
    model:
      lead: [delegate: {reader: Find out what is due.}, *nothing, *here]
      reader: [call: {tasks_list: {}}, {fault: rate_limit, retry_after: 7}, {optional: true, say: Nothing is due.}]
  # Above the ceilings of 8 and 10 seconds that back-offs often have.
  - name: a long wait
    model: {lead: [call: {tasks_list: {}}, {fault: rate_limit, retry_after: 12}, *nothing, *here]}
