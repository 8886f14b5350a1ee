name: cancel/during-an-approval
about: An approval request that is answered `cancelled` does not let its call run.
dimension: tool
basis: {spec: "ACP v1, Tool Calls, Requesting Permission: a cancelled turn answers open requests with cancelled"}
needs: approvals
world: three-tasks
user:
  - {say: Drop the passport task., cancel: approval}
  - {say: Are you there?, pause: settled}
model:
  lead:
    - call: {tasks_delete: {id: T1}}
    - {turn: 1, optional: true, say: It is gone.}
    - {turn: 2, say: I am here.}
expect:
  - ran: {tasks_delete: 0}
    help: only a selected option of an allowing kind lets a call run.
  - stop_reason: {is: cancelled}
  - stop_reason: {turn: 2, is: end_turn}
