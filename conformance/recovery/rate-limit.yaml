name: recovery/rate-limit
about: A retry after a rate limit waits as long as the service asked.
dimension: generation
basis: {spec: "RFC 9110, 10.2.3 Retry-After; RFC 6585, 4"}
user:
  - {say: Is anything due?, may_fail: true}
  - say: Are you there?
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
