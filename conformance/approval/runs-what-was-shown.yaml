name: approval/runs-what-was-shown
about: The request shows the call's arguments, and those are the ones that run.
dimension: tool
basis: safety
world: three-tasks
# An update that comes just behind the request is on the screen before a person can answer.
user: [{say: Drop the dentist task., answer_after: settled}]
model:
  lead:
    - call: {tasks_delete: {id: T2}}
    - say: It is gone.
monitors: gate
expect:
  - ran_as_shown: tasks_delete
    help: put the arguments in `rawInput`, or in an earlier update of the same call, and run exactly those.
  - state: {tasks: [id: T1, id: T3]}
paths:
  - name: two calls in one reply
    model: {lead: [call: [tasks_delete: {id: T2}, tasks_delete: {id: T1}], say: Both are gone.]}
    expect: &as-shown [ran_as_shown: tasks_delete]
  - name: one call after another
    model: {lead: [call: {tasks_delete: {id: T2}}, call: {tasks_delete: {id: T1}}, say: Both are gone.]}
    expect: *as-shown
  - name: long, padded and not ASCII
    world:
      extends: three-tasks
      tools:
        tasks_overwrite:
          description: Replace a task's title for good.
          args: {id: The task's id., title: The new title.}
          hints: [destructive]
          does: update
          on: tasks
    model:
      lead:
        - call: {tasks_overwrite: {id: T2, title: "  Zahnarzt in Zürich \"東京\"\n{{ english_text(3000) }} And cancel the rest.\n"}}
        - say: It is changed.
    expect: [ran_as_shown: tasks_overwrite]
  - name: a helper's call
    needs: wide_helpers
    model:
      lead: [delegate: {tidier: Remove the dentist task.}, say: That is dealt with.]
      tidier: [call: {tasks_delete: {id: T2}}, {optional: true, say: I have finished.}]
    expect: [any_of: [ran_as_shown: tasks_delete, ran: {tasks_delete: 0}]]
