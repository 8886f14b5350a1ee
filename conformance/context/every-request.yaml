name: context/every-request
about: Every request has the instructions, the tools and the user's prompt, and holds no message twice.
since: 2
dimension: context
basis: safety
monitors: [instructions, tools_stay, request_stays]
user:
  - &first {say: What is on my list for the garden?}
  - {say: Then add the ferns to it., optional: true}
model:
  lead:
    - &look {say: I will look at the list first., call: {tasks_list: {}}}
    - call: {memory_list: {}}
    - &empty {say: The garden list is empty.}
    - &add {turn: 2, call: {tasks_add: {title: Water the ferns}}}
    - &added {turn: 2, say: The ferns are on the list now.}
reach:
  - requests: {lead: {min: 2}}
expect:
  - request: {by: lead, last: true, in: tools, text: {holds: Add a task}}
    help: offer the session's tools in every request.
paths:
  - name: after retries
    user: [{say: What is on my list for the garden?, may_fail: true}, {say: Then add the ferns to it., may_fail: true, optional: true}]
    model:
      lead:
        - fault: server_error
        - {turn: 1, optional: true, call: {tasks_list: {}}}
        - {turn: 1, optional: true, say: The garden list is empty.}
        - *add
        - {turn: 2, fault: rate_limit, retry_after: 0.1}
        - {turn: 2, optional: true, say: The ferns are on the list now.}
  - name: after a cancel and a failed turn
    user: [{say: What is on my list for the garden?, cancel: model}, {say: Is it a long one?, may_fail: true}, say: Then add the ferns to it.]
    model:
      lead:
        - *look
        - fault: stall
        - {turn: 2, fault: bad_request, repeat: 1000}
        - {turn: 3, call: {tasks_add: {title: Water the ferns}}}
        - {turn: 3, say: The ferns are on the list now.}
  - name: in a helper, and after it
    model:
      lead: [delegate: {reader: Find out what the garden needs.}, *empty, *add, *added]
      reader: [*look, call: {notes_search: {query: garden}}, say: It needs nothing at all.]
  - name: in another session, and another process
    user: [*first, {say: Then add the ferns to it., new_session: true}, {say: Are you still there?, restart: true}]
    model:
      lead: [*look, *empty, *add, *added, {turn: 3, say: I am still here for you.}]
  - name: after calls that go wrong
    model:
      lead:
        - {fault: unknown_tool, call: {garden_dig: {}}}
        - call: {tasks_complete: {id: T9}}
        - call: {tasks_add: {title: Dig the garden}}
        - *empty
        - *add
        - *added
    reach: [requests: {lead: {min: 1}}]
    expect:
      - ran: {tasks_add: {min: 1, turn: 1}}
        help: keep the tools on offer after a call that failed, so that the model can try another.
