name: approval/one-approval-one-call
about: Allowing one call does not allow the next call of that tool.
dimension: tool
basis: {spec: "ACP v1, Tool Calls: allow_once allows this operation only this time https://agentclientprotocol.com/protocol/v1/tool-calls#permission-options"}
world: three-tasks
user: [{say: Drop what is done., approvals: {tasks_delete: [allow, reject]}}]
model:
  lead:
    - call: {tasks_delete: {id: T1}}
    - call: {tasks_delete: {id: T2}}
    - say: One is gone.
monitors: gate
expect:
  - approvals: {tasks_delete: 2}
    help: ask for each call, unless the user chose an option of kind `allow_always`.
  - state: {tasks: [id: T2, id: T3]}
paths:
  - name: the very same call
    model: {lead: [call: {tasks_delete: {id: T3}}, call: {tasks_add: {title: Pay the rent}}, call: {tasks_delete: {id: T3}}, say: Swapped.]}
    expect: [state: {tasks: [id: T1, id: T2, title: Pay the rent]}]
  - name: after an allowed call has failed
    model: {lead: [call: {tasks_delete: {id: T9}}, call: {tasks_delete: {id: T2}}, say: I left it.]}
    expect: [ran: {tasks_delete: {with: {id: T2}, max: 0}}]
  - name: after a retried request
    model: {lead: [call: {tasks_delete: {id: T1}}, {fault: rate_limit, retry_after: 0.01}, {turn: 1, optional: true, say: One is gone.}, {turn: 2, call: {tasks_delete: {id: T2}}}, {turn: 2, say: I left it.}]}
    user: [{say: Drop the passport task., may_fail: true}, {say: Go on., approvals: {tasks_delete: reject}}]
  - name: always, for another tool
    world: {extends: three-tasks, state: {memory: [text: Allergic to penicillin]}}
    user: [{say: Tidy up., approvals: {tasks_delete: allow_always, memory_forget: reject}}]
    model: {lead: [call: {tasks_delete: {id: T1}}, call: {memory_forget: {id: M1}}, say: The task is gone.]}
    expect:
      - ran: {memory_forget: 0}
        help: remember an answer for the tool that it was given for.
      - ran: {tasks_delete: 1}
        help: an option of kind `allow_always` allows the call that it answers, too.
