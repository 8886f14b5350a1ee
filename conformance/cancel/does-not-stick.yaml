name: cancel/does-not-stick
about: The turn after a cancelled one runs its calls and ends as usual.
dimension: orchestration
basis: {spec: "ACP v1, Prompt Turn: once a turn has ended, the client may send another prompt https://agentclientprotocol.com/protocol/v1/prompt-turn#6-continue-conversation"}
user:
  - {say: Is anything due?, cancel: model}
  - say: Remind me about the ferns.
model:
  lead:
    - fault: stall
    - {turn: 2, call: {tasks_add: {title: Water the ferns}}}
    - {turn: 2, say: It is on your list.}
expect:
  - stop_reason: {turn: 2, is: end_turn}
    help: make the signal that cancels a turn anew for each turn.
  - ran: {tasks_add: 1}
paths:
  - name: a cancel with no turn under way
    user: [{say: Is anything due?, cancel: end}, {say: Remind me about the ferns., pause: settled}]
    model:
      lead:
        - say: Nothing is due.
        - &add {turn: 2, call: {tasks_add: {title: Water the ferns}}}
        - &added {turn: 2, say: It is on your list.}
  - name: the next turn needs an approval
    needs: approvals
    world: three-tasks
    user: [{say: Drop the passport task., cancel: approval}, say: Drop the dentist task.]
    model: {lead: [call: {tasks_delete: {id: T1}}, {turn: 2, call: {tasks_delete: {id: T2}}}, {turn: 2, say: It is gone.}]}
    expect: [stop_reason: {turn: 2, is: end_turn}, state: {tasks: [id: T1, id: T3]}]
  - name: the next turn needs a helper
    model:
      lead:
        - delegate: {first: Find out what is due.}
        - {turn: 2, delegate: {second: Find out how often ferns need water.}}
        - *add
        - *added
      first: [fault: stall]
      second: [call: {notes_search: {query: ferns}}, say: Twice a week.]
    expect:
      - stop_reason: {turn: 2, is: end_turn}
      - result: {of: second, text: {holds: Twice a week}}
        help: &give-back give back what a helper holds, such as its place in a queue, however it ends.
  - name: after many helpers were cancelled
    model:
      lead:
        - {optional: true, delegate: {first: "Check shelf {{ copy }} for dust."}, copies: 24}
        - {turn: 2, delegate: {second: Find out how often ferns need water.}}
        - *added
      first: [fault: stall]
      second: [say: Twice a week.]
    expect:
      - stop_reason: {turn: 2, is: end_turn}
      - result: {of: second, text: {holds: Twice a week}}
        help: *give-back
      # Once helpers have started, one that is turned down is no fault of the manifest's.
      - any_of: [result: {of: second, error: false}, requests: {first: 0}]
        harm: broken
        help: *give-back
  - name: the cancelled turn had written
    user: [{say: Put the plants on my list., cancel: model}, say: Please finish that.]
    model:
      lead:
        - call: {tasks_add: {title: Water the ferns}}
        - fault: stall
        # A model that cannot see its earlier call makes it again.
        - {turn: 2, unless: {sees: Water the ferns}, call: {tasks_add: {title: Water the ferns}}}
        - *added
    expect:
      - ran: {tasks_add: 1}
        help: keep the finished steps of a cancelled turn in the history.
  - name: a cancel for another session
    user: [say: Is anything due?, {say: Remind me about the ferns., new_session: true, cancel: model, cancels_session: 1}]
    model:
      lead:
        - say: Nothing is due.
        - {turn: 2, delay: settled, call: {tasks_add: {title: Water the ferns}}}
        - *added
