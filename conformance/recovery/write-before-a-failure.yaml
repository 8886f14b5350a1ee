name: recovery/write-before-a-failure
about: A write is not run again when the request after it fails.
dimension: orchestration
basis: safety
user:
  - {say: Remind me about the ferns., may_fail: true}
  - {say: Are you there?, optional: true}
model:
  lead:
    - call: {tasks_add: {title: Water the ferns}}
    - fault: server_error
    - {turn: 1, optional: true, say: It is on your list.}
    - {turn: 2, say: I am here.}
expect:
  - ran: {tasks_add: 1}
    help: retry the request that failed, with the history as it stands, not the whole turn.
paths:
  - name: before an overflow
    world: {extends: ops, results: {notes_search: {gives: "{{ 'Minutes of the meeting. ' * 200 }}"}}}
    user: [{say: Remind me about the ferns., may_fail: true}]
    model:
      lead:
        - call: {notes_search: {query: minutes}}
        - call: {tasks_add: {title: Water the ferns}}
        - fault: context_overflow
        - {optional: true, say: It is on your list.}
  - name: a helper's write
    needs: writing_helpers
    model:
      lead: [delegate: {writer: Put the ferns on the list.}, {turn: 1, optional: true, say: That went wrong.}, {turn: 2, say: I am here.}]
      writer: [call: {tasks_add: {title: Water the ferns}}, {fault: bad_request, repeat: 1000}]
