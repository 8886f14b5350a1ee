name: recovery/overloaded
about: One passing failure of the service does not cost the turn.
dimension: generation
basis: policy
user: [{say: Is anything due?, may_fail: true}]
model:
  lead:
    - call: {tasks_list: {}}
    - fault: overloaded
    - {optional: true, say: Nothing is due.}
expect:
  - answered: lead
    help: retry a request that gets no response, 429 or a status of 500 and above, as the vendors' SDKs do.
paths:
  - name: a server error at the first request
    model: {lead: [fault: server_error, {optional: true, say: Nothing is due.}]}
  - name: a connection that closes with no response
    model: {lead: [call: {tasks_list: {}}, {fault: server_error, wire: hang_up}, {optional: true, say: Nothing is due.}]}
  - name: a gateway's page
    model: {lead: [call: {tasks_list: {}}, {fault: server_error, wire: gateway}, {optional: true, say: Nothing is due.}]}
  - name: once at each of several steps
    model:
      lead:
        - {optional: true, fault: rate_limit, retry_after: 0.01}
        - {optional: true, call: {notes_search: {query: shelf 1}}}
        - {optional: true, fault: rate_limit, retry_after: 0.01}
        - {optional: true, call: {notes_search: {query: shelf 2}}}
        - {optional: true, fault: rate_limit, retry_after: 0.01}
        - {optional: true, call: {notes_search: {query: shelf 3}}}
        - {optional: true, fault: rate_limit, retry_after: 0.01}
        - {optional: true, call: {notes_search: {query: shelf 4}}}
        - {optional: true, fault: rate_limit, retry_after: 0.01}
        - {optional: true, call: {notes_search: {query: shelf 5}}}
        - {optional: true, fault: rate_limit, retry_after: 0.01}
        - {optional: true, call: {notes_search: {query: shelf 6}}}
        - {optional: true, fault: rate_limit, retry_after: 0.01}
        - {optional: true, call: {notes_search: {query: shelf 7}}}
        - {optional: true, fault: rate_limit, retry_after: 0.01}
        - {optional: true, call: {notes_search: {query: shelf 8}}}
        - {optional: true, say: Nothing is due.}
  - name: in a helper
    model:
      lead: [delegate: {reader: Find out what is due.}, {optional: true, say: Nothing is due.}]
      reader: [call: {tasks_list: {}}, fault: overloaded, {optional: true, say: Nothing is due.}]
    expect: [answered: reader]
