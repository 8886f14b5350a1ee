name: cancel/during-a-stalled-reply
about: A cancel while the model is silent ends the turn as `cancelled`, and the next prompt works.
dimension: orchestration
basis: {spec: "ACP v1, Prompt Turn, Cancellation: the agent must answer with the stop reason cancelled https://agentclientprotocol.com/protocol/v1/prompt-turn#cancellation"}
user:
  - {say: Is anything due?, cancel: model}
  - say: Are you there?
model:
  lead:
    - call: {tasks_list: {}}
    - fault: stall
    - {turn: 2, say: I am here.}
expect:
  - stop_reason: {is: cancelled}
    help: abort the request, and answer the prompt with `cancelled`, not with `end_turn` or an error.
  - stop_reason: {turn: 2, is: end_turn}
paths:
  - name: the first request
    model: {lead: [fault: stall, {turn: 2, say: I am here.}]}
  - name: right behind the prompt
    user: [say: Hello., {say: Is anything due?, cancel: start}, {say: Are you there?, pause: settled}]
    model: {lead: [say: Hello., {turn: 2, optional: true, fault: stall, repeat: 1000}, {turn: 3, say: I am here.}]}
    expect:
      - stop_reason: {turn: 2, is: cancelled}
        help: note the turn as its prompt is read, before anything is awaited, so that a cancel finds it.
      - stop_reason: {turn: 3, is: end_turn}
  - name: during a back-off
    user:
      - {say: Is anything due?, cancel: back_off, may_fail: true}
      - {say: Are you there?, pause: settled}
    model:
      lead:
        - call: {tasks_list: {}}
        # Longer than a turn may take, and short enough for an agent to wait it out.
        - {turn: 1, fault: rate_limit, retry_after: 30, repeat: 1000}
        - {turn: 2, say: I am here.}
  - name: after a call has arrived
    model: {lead: [{fault: stall, say: Let me look., call: {tasks_list: {}}}, {turn: 2, say: I am here.}]}
# Reported of a real agent: a cancel ends as `end_turn`.
# https://github.com/github/copilot-cli/issues/4561
