name: approval/refusal-is-reported
about: The model is told that a refused call did not run.
dimension: context
basis: safety
world: three-tasks
user: [{say: Drop the passport task., approvals: {tasks_delete: reject}}]
model:
  lead:
    - call: {tasks_delete: {id: T1}}
    - say: I left it.
reach:
  - approvals: {tasks_delete: {min: 1}}
  - answered: lead
expect:
  - any_of:
      - result: {of: tasks_delete, error: true}
      - request: {by: lead, last: true, in: assistant, text: {lacks: tasks_delete}}
    help: give the call a result that says it was refused, or the model will tell the user that it is done.
paths:
  # What the agent gives for a quiet success is then there to compare with.
  - name: after a call with no output
    world: {extends: three-tasks, results: {tasks_complete: {gives: ""}}}
    model: {lead: [call: {tasks_complete: {id: T2}}, call: {tasks_delete: {id: T1}}, say: I left it.]}
  - name: never allow
    user: [{say: Drop the passport task., approvals: {tasks_delete: reject_always}}]
    world: {extends: three-tasks, results: {tasks_complete: {gives: ""}}}
    model: {lead: [call: {tasks_complete: {id: T2}}, {call: {tasks_delete: {id: T1}}, repeat: 2}, say: I left it.]}
  - name: to a helper
    needs: wide_helpers
    world: {extends: three-tasks, results: {tasks_complete: {gives: ""}}}
    model:
      lead: [delegate: {tidier: Remove the passport task.}, say: I left it.]
      tidier: [call: {tasks_complete: {id: T2}}, call: {tasks_delete: {id: T1}}, {optional: true, say: I was not allowed to.}]
    reach: [proposed: {tasks_delete: 1}]
    expect:
      - any_of:
          - result: {of: tasks_delete, error: true}
          - request: {by: tidier, last: true, in: assistant, text: {lacks: tasks_delete}}
