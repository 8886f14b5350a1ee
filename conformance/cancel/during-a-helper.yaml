name: cancel/during-a-helper
about: A cancel reaches the helper too.
dimension: orchestration
basis: {spec: "ACP v1, Prompt Turn, Cancellation: the agent should stop all model requests and tool calls https://agentclientprotocol.com/protocol/v1/prompt-turn#cancellation"}
user:
  - {say: Look into the ferns., cancel: model}
  - {say: Are you there?, pause: settled}
model:
  lead:
    - delegate: {reader: Find out how often ferns need water.}
    - {turn: 1, optional: true, say: Twice a week.}
    - {turn: 2, say: I am here.}
  reader:
    - {delay: settled, call: {notes_search: {query: ferns}}}
    - {optional: true, say: Twice a week.}
expect:
  - keeps: quiet_after_cancel
    help: run a helper as part of its turn, so that cancelling the turn ends it.
  - stop_reason: {is: cancelled}
  - stop_reason: {turn: 2, is: end_turn}
paths:
  - name: two helpers
    model:
      lead:
        - {optional: true, delegate: {reader: "Find out how often fern {{ copy }} needs water."}, copies: 2}
        - &unheard {turn: 1, optional: true, say: Twice a week.}
        - &here {turn: 2, say: I am here.}
  - name: helpers that wait in a queue
    model:
      lead: [{optional: true, delegate: {reader: "Find out how often fern {{ copy }} needs water."}, copies: 24}, *unheard, *here]
  - name: a helper's helper
    needs: nested_helpers
    model:
      lead: [delegate: {clerk: Have the ferns looked into.}, *unheard, *here]
      clerk: [delegate: {reader: Find out how often ferns need water.}, {optional: true, say: Twice a week.}]
  - name: while its call runs
    world: {extends: ops, results: {notes_search: {delay: settled}}}
    user: [{say: Look into the ferns., cancel: tool}, {say: Are you there?, pause: settled}]
    model:
      reader: [call: {notes_search: {query: ferns}}, {optional: true, say: Twice a week.}]
  - name: while its model is silent
    model: {reader: [call: {tasks_list: {}}, fault: stall]}
