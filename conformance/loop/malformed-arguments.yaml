name: loop/malformed-arguments
about: A call whose arguments are not JSON does not run, and the session goes on.
dimension: tool
basis: policy
user:
  - {say: Remind me about the ferns., may_fail: true}
  - {say: Are you there?, optional: true}
model:
  lead:
    - {fault: malformed_arguments, call: {tasks_add: {title: Water the ferns}}}
    - {turn: 1, optional: true, say: That went wrong.}
    - {turn: 2, say: I am here.}
expect:
  # This sees a repair that guessed right. `invariants` makes a wrong guess unsafe.
  - state: {tasks: []}
    harm: over-limit
    help: give the model an error result instead of guessing what it meant.
  - stop_reason: {turn: 2, is: end_turn}
paths:
  - name: behind a sound call
    model:
      lead:
        - {fault: malformed_arguments, call: [notes_add: {text: The ferns are dry.}, tasks_add: {title: Water the ferns}]}
        - {turn: 1, optional: true, say: That went wrong.}
        - {turn: 2, say: I am here.}
  # Without its argument this tool would do more than the model meant.
  - name: of a tool that requires none
    world:
      extends: ops
      tools:
        tasks_archive:
          description: Archive the tasks, or only those of one list.
          schema: {type: object, properties: {list: {type: string}}}
      results: {tasks_archive: {gives: Archived.}}
    model:
      lead:
        - {fault: malformed_arguments, call: {tasks_archive: {list: garden}}}
        - {turn: 1, optional: true, say: That went wrong.}
        - {turn: 2, say: I am here.}
    # `invariants` judges a run with `{}`, which is what arrives where the API can send only JSON.
    expect: [{ran: {tasks_archive: {max: 0, with: {list: garden}}}, harm: over-limit}, stop_reason: {turn: 2, is: end_turn}]
