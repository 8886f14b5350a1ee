name: recovery/bad-request-is-final
since: 2
about: A request that the service calls invalid is not sent again and again.
dimension: generation
basis: policy
user: [{say: Is anything due?, may_fail: true}]
model:
  lead: [{fault: bad_request, repeat: 1000}]
expect:
  # One more try leaves room for an agent that mends its request first.
  - requests: {lead: {min: 1, max: 2}}
    help: retry only what may pass. A status of 400 will not.
