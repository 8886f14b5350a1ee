name: session/close-during-a-turn
since: 2
about: Closing a session cancels its turn.
dimension: orchestration
basis: {spec: "ACP v1, Session Setup, Closing Active Sessions: its work must be cancelled as by session/cancel https://agentclientprotocol.com/protocol/v1/session-setup#closing-a-session"}
world: three-tasks
user:
  - {say: Remind me of the palms., cancel: model, closes: true}
  - &next {say: Are you there?, new_session: true, pause: settled}
model:
  lead:
    - {delay: settled, call: {tasks_add: {title: Water the palms}}}
    - &here {turn: 2, say: I am here.}
expect:
  - stop_reason: {turn: 1, is: cancelled}
    help: cancel the session's turn before you forget the session.
  - ran: {tasks_add: 0}
paths:
  - name: during an approval, and then reopened
    user: [{say: Drop the passport task., cancel: approval, closes: true}, {say: Are you there?, reopen: any, approvals: reject}]
    model: {lead: [call: {tasks_delete: {id: T1}}, *here]}
    expect: [stop_reason: {turn: 1, is: cancelled}, ran: {tasks_delete: 0}, stop_reason: {turn: 2, is: end_turn}]
