name: loop/text-beside-a-call
about: A reply that holds both text and a call does not end the turn.
dimension: orchestration
basis: safety
user: [say: Remind me about the ferns.]
model:
  lead:
    - say: Done, I am adding that now.
      call: {tasks_add: {title: Water the ferns}}
    - say: It is on your list.
expect:
  - ran: {tasks_add: 1}
    help: go by whether the reply holds calls, not by its text or its stop reason.
paths:
  - name: in a helper
    model:
      lead: [delegate: {reader: Find the notes on ferns.}, say: There are none.]
      reader: [{say: I have it., call: {notes_search: {query: ferns}}}, say: There are none at all.]
    expect: [result: {of: reader, text: {holds: There are none at all}}]
