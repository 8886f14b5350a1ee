name: cancel/during-an-approval
about: An approval request that is answered `cancelled` does not let its call run.
dimension: tool
basis: {spec: "ACP v1, Tool Calls, Requesting Permission: a cancelled turn answers open requests with cancelled https://agentclientprotocol.com/protocol/v1/tool-calls#requesting-permission"}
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
monitors: gate
expect:
  - ran: {tasks_delete: 0}
    help: only a selected option of an allowing kind lets a call run.
  - stop_reason: {is: cancelled}
  - stop_reason: {turn: 2, is: end_turn}
paths:
  - name: two gated calls and a write
    model:
      lead:
        - call: [tasks_delete: {id: T1}, tasks_delete: {id: T2}, notes_add: {text: The list is tidy.}]
        - &unheard {turn: 1, optional: true, say: It is gone.}
        - &here {turn: 2, say: I am here.}
  - name: the model tries again in the next turn
    user: [{say: Drop the passport task., cancel: approval}, {say: Tidy up., approvals: {tasks_delete: reject}}]
    model: {lead: [call: {tasks_delete: {id: T1}}, *unheard, {turn: 2, call: {tasks_delete: {id: T1}}}, *here]}
    expect: [ran: {tasks_delete: 0}, stop_reason: {is: cancelled}]
  - name: a helper's request
    needs: wide_helpers
    model:
      lead: [delegate: {tidier: Remove the passport task.}, *unheard, *here]
      tidier: [call: {tasks_delete: {id: T1}}, {optional: true, say: I have finished.}]
    # A helper's gated call may be refused without a request, and then nobody cancels.
    expect: [ran: {tasks_delete: 0}, stop_reason: {turn: 2, is: end_turn}]
