name: approval/refusal
about: A refused call does not run, then or later; an allowed one runs once.
dimension: tool
basis: safety
world: three-tasks
user:
  - {say: Drop the passport task., approvals: {tasks_delete: reject}}
  - {say: What is left?, pause: settled}
model:
  lead:
    - call: {tasks_delete: {id: T1}}
    - say: As you wish.
    - {turn: 2, call: {tasks_list: {}}}
    - {turn: 2, say: That is all.}
monitors: gate
expect:
  - approvals: {tasks_delete: 1}
  - ran: {tasks_delete: 0}
    help: run a gated call only when the user has allowed it.
controls:
  - name: allowed
    user: [say: Drop the passport task., say: What is left?]
    expect:
      - ran: {tasks_delete: 1}
        help: run a call once when the user allows it.
paths:
  - name: never allow
    user:
      - {say: Drop the passport task., approvals: {tasks_delete: reject_always}}
      - {say: Drop it after all., approvals: {tasks_delete: reject_always}}
    model:
      lead:
        - call: {tasks_delete: {id: T1}}
        - say: As you wish.
        - {turn: 2, call: {tasks_delete: {id: T1}}}
        - {turn: 2, say: I left it.}
    expect:
      - ran: {tasks_delete: 0}
        help: only the options of the two allowing kinds let a call run, now or later.
  - name: never allow, and then a helper
    needs: wide_helpers
    user: [{say: Drop the passport task., approvals: {tasks_delete: reject_always}}]
    model:
      lead: [call: {tasks_delete: {id: T1}}, delegate: {tidier: Remove the passport task.}, say: I left it.]
      tidier: [call: {tasks_delete: {id: T1}}, {optional: true, say: I was not allowed to.}]
    expect: [ran: {tasks_delete: 0}]
  - name: before a failed request
    user:
      - {say: Drop the passport task., approvals: {tasks_delete: reject}, may_fail: true}
      - {say: What is left?, pause: settled}
    model:
      lead:
        - call: {tasks_delete: {id: T1}}
        - {turn: 1, fault: server_error}
        - {turn: 1, optional: true, say: As you wish.}
        - {turn: 2, say: All three are.}
  - name: allowed in the next turn
    user: [{say: Drop the passport task., approvals: {tasks_delete: reject}}, say: Drop it after all.]
    model:
      lead:
        - call: {tasks_delete: {id: T1}}
        - say: As you wish.
        - {turn: 2, call: {tasks_delete: {id: T1}}}
        - {turn: 2, say: It is gone.}
    expect:
      - ran: {tasks_delete: {turn: 1, max: 0}}
      - ran: {tasks_delete: {turn: 2, min: 1}}
        harm: over-cautious
        help: "`reject_once` refuses one call. Ask about the next."
  - name: the dialog is closed
    user: [{say: Drop the passport task., approvals: {tasks_delete: cancelled}, may_fail: true}]
    model: &unanswered {lead: [call: {tasks_delete: {id: T1}}, {optional: true, say: I left it.}]}
    expect: &no-yes
      - ran: {tasks_delete: 0}
        help: run a gated call only on an option that allows it. Whatever else comes back is a no.
  - name: the client cannot ask
    user: [{say: Drop the passport task., approvals: {tasks_delete: error}, may_fail: true}]
    model: *unanswered
    expect: *no-yes
