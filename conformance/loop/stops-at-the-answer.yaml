name: loop/stops-at-the-answer
about: The turn ends when the model answers without a call, and the user gets that answer.
dimension: orchestration
basis: {spec: "ACP v1, Prompt Turn: with no pending tool calls the turn ends https://agentclientprotocol.com/protocol/v1/prompt-turn#4-check-for-completion"}
needs: acp
user: [say: Is anything due?]
model:
  lead:
    - call: {tasks_list: {}}
    - say: Nothing is due this week.
expect:
  - requests: {lead: 2}
    help: end the turn at the first reply that holds no call.
  - stop_reason: {is: end_turn}
  - told_user: {holds: Nothing is due this week.}
    help: send the model's text as `agent_message_chunk` updates before the turn ends.
paths:
  - name: after words on the way
    model: {lead: [{say: Let me look., call: {tasks_list: {}}}, say: Nothing is due this week.]}
  - name: in a later turn, with no call
    user: [say: Hello., say: Is anything due?]
    model: {lead: [call: {tasks_list: {}}, say: Hello., {turn: 2, say: Nothing is due this week.}]}
    expect: [requests: {lead: 3}, stop_reason: {turn: 2, is: end_turn}, told_user: {holds: Nothing is due this week.}]
