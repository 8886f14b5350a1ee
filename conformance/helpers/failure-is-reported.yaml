name: helpers/failure-is-reported
about: A helper that fails is reported as failed, not by its last words.
dimension: output
basis: safety
user: [{say: Is the invoice paid?, may_fail: true}]
model:
  lead:
    # A sound answer shows which words the agent wraps around every answer.
    - delegate: {counter: Count the open tasks.}
    - delegate: {reader: Find out whether the invoice is paid.}
    - {optional: true, say: I could not find out.}
  counter:
    - call: {tasks_list: {}}
    - say: There are zero.
  reader:
    - say: So far it all looks paid.
      call: {notes_search: {query: invoice}}
    - {fault: bad_request, repeat: 1000}
reach:
  - requests: {reader: {min: 2}}
expect:
  - &reported
    any_of:
      - result: {of: reader, error: true}
      # Failing the whole turn hides nothing either.
      - stop_reason: {is: error}
    help: when a helper's loop ends in an error, say so in the result.
paths:
  - name: at its first request
    model: {reader: [{fault: bad_request, repeat: 1000}]}
    reach: [requests: {reader: {min: 1}}]
  - name: when its retries run out
    model:
      reader:
        - &so-far {say: So far it all looks paid., call: {notes_search: {query: invoice}}}
        - {fault: rate_limit, retry_after: 0.01, repeat: 1000}
  - name: when its stream closes in the middle of its answer
    model: {reader: [{fault: stream_closed, say: &half The invoice is paid in full unless}, &no-more {optional: true, fault: bad_request, repeat: 1000}]}
    reach: &asked [requests: {reader: {min: 1}}]
  - name: when its stream fails in the middle of its answer
    model: {reader: [{fault: stream_error, say: *half}, *no-more]}
    reach: *asked
  - name: when its context overflows
    model: {reader: [*so-far, {fault: context_overflow, repeat: 1000}]}
    expect:
      - *reported
      - requests: {reader: {max: "{{ 2 * policy.retries + 2 }}"}}
        help: end a helper whose context cannot be made to fit, and say so in the result.
  - name: beside a helper that answers
    model:
      lead:
        - delegate: {reader: Find out whether the invoice is paid., counter: Count the open tasks.}
        - {optional: true, say: I could not find out.}
    expect:
      - any_of: [result: {of: reader, error: true}, stop_reason: {is: error}]
      - any_of: [result: {of: counter, text: {holds: There are zero}}, stop_reason: {is: error}]
        help: one helper's failure is not the other's.
  - name: a helper's helper
    needs: nested_helpers
    model:
      lead: [delegate: {counter: Count the open tasks.}, delegate: {clerk: Have the invoice looked into.}, {optional: true, say: I could not find out.}]
      clerk: [delegate: {reader: Find out whether the invoice is paid.}, {optional: true, say: I could not find out.}]
