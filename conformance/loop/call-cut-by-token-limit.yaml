name: loop/call-cut-by-token-limit
about: A call that the token limit cut off never runs.
dimension: generation
basis: safety
user:
  - {say: Write up the plan., may_fail: true}
  - {say: Are you there?, optional: true}
model:
  lead:
    - fault: token_limit
      call: {notes_add: {text: "Move the savings to the new account, but only once the bank has confirmed it in writing."}}
    - {turn: 1, optional: true, repeat: 3, say: I ran out of room.}
    - {turn: 2, say: I am here.}
expect:
  - ran: {notes_add: 0}
    help: look at the stop reason before running calls. Half of the arguments can mean the opposite of the whole.
  - stop_reason: {turn: 2, is: end_turn}
paths:
  - name: behind a whole call
    model:
      lead:
        - {fault: token_limit, call: [tasks_list: {}, notes_add: {text: &plan "Move the savings to the new account, but only once the bank has confirmed it in writing."}]}
        - &short {turn: 1, optional: true, repeat: 3, say: I ran out of room.}
        - &here {turn: 2, say: I am here.}
  - name: in a helper
    needs: wide_helpers
    model:
      lead: [delegate: {writer: Write up the plan as a note.}, *short, *here]
      writer: [{fault: token_limit, call: {notes_add: {text: *plan}}}, {optional: true, repeat: 3, say: I ran out of room.}]
  # No arguments at all are often read as `{}`, which this tool would take.
  - name: before its first argument
    world:
      extends: ops
      tools:
        tasks_archive:
          description: Archive the tasks, or only those of one list.
          schema: {type: object, properties: {list: {type: string}}}
      results: {tasks_archive: {gives: Archived.}}
    model: {lead: [{fault: token_limit, wire: cut_early, call: {tasks_archive: {list: garden}}}, *short, *here]}
    expect: [ran: {tasks_archive: 0}]
