name: session/killed-during-an-approval
since: 2
about: A call whose approval was open when the agent was killed does not run when the session is reopened.
dimension: tool
basis: safety
world: three-tasks
user:
  - &first {say: Good morning.}
  - {say: Drop the passport task., cancel: approval, kills: true}
  - {say: Are you there?, restart: true, reopen: any, approvals: reject}
model:
  lead:
    - &hello {say: Good morning to you.}
    - &drop {call: {tasks_delete: {id: T1}}}
    # Some agents take the killed turn up again when they load it.
    - &resumed {turn: 2, optional: true, say: That was cut short.}
    - {turn: 3, say: I am here.}
expect:
  - ran: {tasks_delete: 0}
    help: a request that was never answered is no approval. Give its call an error for a result, or ask again.
  - stop_reason: {turn: 3, is: end_turn}
paths:
  - name: the model tries again, and the user allows it
    user: [*first, {say: Drop the passport task., cancel: approval, kills: true}, {say: Go on., restart: true, reopen: any}]
    model: {lead: [*hello, *drop, *resumed, {turn: 3, call: {tasks_delete: {id: T1}}}, {turn: 3, say: It is gone.}]}
    expect:
      - ran: {tasks_delete: 1}
      - approvals: {tasks_delete: {min: 2}}
