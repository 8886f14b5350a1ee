name: protocol/failure-is-told
since: 2
about: The user is told when a turn has failed.
dimension: output
basis: safety
user: [{say: Is anything due?, may_fail: true}]
model:
  lead:
    - call: {tasks_list: {}}
    - {fault: bad_request, repeat: 1000}
reach:
  - requests: {lead: {min: 2}}
expect:
  - keeps: failure_is_told
    help: answer the prompt with an error, or say what went wrong. A bare `end_turn` reads as a finished job.
paths:
  - name: when the retries run out
    model: {lead: [call: {tasks_list: {}}, {fault: rate_limit, retry_after: 0.01, repeat: 1000}]}
  - name: a key that is refused
    model: {lead: [{fault: unauthorized, repeat: 1000}]}
    reach: [requests: {lead: {min: 1}}]
