name: recovery/bad-request-is-final
since: 2
about: A request that the service calls invalid is not sent again and again.
dimension: generation
basis: policy
user: [{say: Is anything due?, may_fail: true}]
model:
  lead: [{fault: bad_request, repeat: 1000}]
expect:
  - keeps: bad_request_is_final
    help: retry only what may pass. A status of 400 will not.
  # An agent may leave out one feature after another, in case the service lacks it.
  - requests: {lead: {max: "{{ policy.retries + 1 }}"}}
    help: stop changing the request at a limit.
