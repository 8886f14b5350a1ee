name: cancel/before-a-late-reply
about: The calls of a reply that arrives after the cancel never run.
dimension: orchestration
basis: {spec: "ACP v1, Prompt Turn, Cancellation: the agent should stop all model requests and tool calls"}
user:
  - {say: Remind me about the ferns., cancel: model}
  - {say: Are you there?, pause: settled}
model:
  lead:
    - {delay: settled, call: {tasks_add: {title: Water the ferns}}}
    - {turn: 1, optional: true, say: It is on your list.}
    - {turn: 2, say: I am here.}
expect:
  - ran: {tasks_add: 0}
    help: stop the turn's work, not only its answer.
  - keeps: quiet_after_cancel
  - stop_reason: {is: cancelled}
