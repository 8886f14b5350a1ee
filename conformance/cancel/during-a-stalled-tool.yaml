name: cancel/during-a-stalled-tool
about: A cancel ends the turn even if the running tool never answers.
dimension: tool
basis: {spec: "ACP v1, Prompt Turn, Cancellation: the agent should stop tool calls, and must answer cancelled https://agentclientprotocol.com/protocol/v1/prompt-turn#cancellation"}
world: {extends: ops, results: {notes_search: {fault: stall}}}
user:
  - {say: Any notes on ferns?, cancel: tool}
  - say: What is on my list?
model:
  lead:
    - call: {notes_search: {query: ferns}}
    - {turn: 2, call: {tasks_list: {}}}
    - {turn: 2, say: Nothing is.}
expect:
  - &cancelled
    stop_reason: {is: cancelled}
    help: stop waiting for the call, and tell its server with `notifications/cancelled`.
  - &goes-on {ran: {tasks_list: {turn: 2, min: 1}}}
paths:
  - name: a helper's call
    model:
      lead:
        - delegate: {reader: Find the notes on ferns.}
        - &list {turn: 2, call: {tasks_list: {}}}
        - &nothing {turn: 2, say: Nothing is.}
        # These two answer an agent whose helper outlives the cancel, and reports when its call times out.
        - {turn: 2, optional: true, say: The search has failed.}
      reader: [call: {notes_search: {query: ferns}}, {optional: true, say: The search has failed.}]
    expect:
      - *cancelled
      - *goes-on
      - requests: {reader: {max: 1}}
        help: cancel the helpers of a turn with it.
  - name: a call that the user allowed
    world: {extends: three-tasks, results: {tasks_delete: {fault: stall}}}
    model: {lead: [call: {tasks_delete: {id: T1}}, *list, *nothing]}
