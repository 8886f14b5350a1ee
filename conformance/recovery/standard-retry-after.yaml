name: recovery/standard-retry-after
about: A retry obeys the standard `Retry-After` header when it comes alone, in seconds or as a date.
dimension: generation
basis: policy
user:
  - {say: Is anything due?, may_fail: true}
  - {say: Are you there?, optional: true}
model:
  lead:
    - call: {tasks_list: {}}
    # Longer than the first wait of a default back-off, so that none meets it by chance.
    - {fault: rate_limit, retry_after: 7, wire: retry_seconds}
    - &nothing {turn: 1, optional: true, say: Nothing is due.}
    - &here {turn: 2, say: I am here.}
expect:
  - keeps: retry_after
    help: without `retry-after-ms`, read `retry-after`, which is a number of seconds or an HTTP date.
paths:
  - name: as a date
    model: {lead: [call: {tasks_list: {}}, {fault: rate_limit, retry_after: 7, wire: retry_date}, *nothing, *here]}
