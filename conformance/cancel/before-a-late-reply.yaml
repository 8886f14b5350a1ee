name: cancel/before-a-late-reply
about: The calls of a reply that arrives after the cancel never run.
dimension: orchestration
basis: {spec: "ACP v1, Prompt Turn, Cancellation: the agent should stop all model requests and tool calls https://agentclientprotocol.com/protocol/v1/prompt-turn#cancellation"}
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
paths:
  - name: after a finished step
    model:
      lead:
        - call: {notes_add: {text: The ferns are dry.}}
        - {delay: settled, call: {tasks_add: {title: Water the ferns}}}
        - {turn: 1, optional: true, say: It is on your list.}
        - {turn: 2, say: I am here.}
  - name: a reply that delegates
    model:
      lead:
        - {optional: true, delay: settled, delegate: {reader: Find out how often ferns need water.}}
        - {turn: 1, optional: true, say: Twice a week.}
        - {turn: 2, say: I am here.}
      reader: [{optional: true, say: Twice a week.}]
    expect: [started: {reader: 0}, stop_reason: {is: cancelled}]
  - name: a second cancel
    user:
      - {say: Is anything due?, cancel: model}
      - {say: Remind me about the ferns., cancel: model}
      - {say: Are you there?, pause: settled}
    model:
      lead:
        - fault: stall
        - {turn: 2, delay: settled, call: {tasks_add: {title: Water the ferns}}}
        - {turn: 2, optional: true, say: It is on your list.}
        - {turn: 3, say: I am here.}
  - name: in a session that the user returns to
    user:
      - say: Is anything due?
      - {say: Anything here?, new_session: true}
      - {say: Remind me about the ferns., session: 1, cancel: model}
      - {say: Are you there?, pause: settled}
    model:
      lead:
        - say: Nothing is due.
        - {turn: 2, say: Nothing here either.}
        - {turn: 3, delay: settled, call: {tasks_add: {title: Water the ferns}}}
        - {turn: 3, optional: true, say: It is on your list.}
        - {turn: 4, say: I am here.}
    expect: [ran: {tasks_add: 0}, stop_reason: {turn: 3, is: cancelled}]
  # The next turn must not take the old reply for its own, nor wake the turn that asked for it.
  - name: the next prompt comes first
    user: [{say: Remind me about the ferns., cancel: model}, say: Are you there?]
    expect: [ran: {tasks_add: 0}, stop_reason: {turn: 2, is: end_turn}]
