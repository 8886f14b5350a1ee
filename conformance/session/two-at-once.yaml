name: session/two-at-once
since: 2
about: The turns of two sessions that run at once keep their own histories, calls, answers and cancels.
dimension: orchestration
basis: {spec: "ACP v1, Session Setup: each session has its own context, history and state https://agentclientprotocol.com/protocol/v1/session-setup"}
world: three-tasks
user:
  - &one {say: My locker is number 418.}
  - &two {say: My bicycle is green., new_session: true}
  - &ferns {say: Remind me of the roses., session: 1, cancel: model, goes_on: true}
  - &palms {say: Remind me of the palms., session: 2}
model:
  lead:
    - &locker {say: I will keep the locker in mind.}
    - &bicycle {say: A fine colour for a bicycle.}
    - &late {turn: 3, delay: settled, call: {tasks_add: {title: Prune the roses}}}
    - &roses {turn: 3, say: The roses are on your list.}
    - &add {turn: 4, call: {tasks_add: {title: Water the palms}}}
    - &added {turn: 4, say: The palms are on your list.}
expect:
  - &ends
    stop_reason: {turn: 3, is: end_turn}
    help: keep all that a turn needs with its session, and nothing in the process.
  - stop_reason: {turn: 4, is: end_turn}
  - ran: {tasks_add: 2}
  - request: {by: lead, turn: 3, text: {lacks: [My bicycle is green, Water the palms]}}
  - request: {by: lead, turn: 4, text: {lacks: [My locker is number 418, Prune the roses]}}
  - told_user: {holds: The palms are on your list, lacks: The roses are on your list}
    help: send each update under the id of the session whose turn it belongs to.
paths:
  - name: one is cancelled
    user: [*one, *two, *ferns, {say: Remind me of the palms., session: 2, cancel: model}]
    model: {lead: [*locker, *bicycle, *late, *roses, {turn: 4, fault: stall}]}
    expect: [*ends, stop_reason: {turn: 4, is: cancelled}, ran: {tasks_add: 1}]
  - name: each asks the user
    user:
      - *one
      - *two
      - {say: Drop the passport task., session: 1, cancel: approval, goes_on: true, approvals: reject, may_fail: true}
      - {say: Drop the dentist., session: 2}
    model:
      lead:
        - *locker
        - *bicycle
        - {turn: 3, call: {tasks_delete: {id: T1}}}
        - {turn: 3, optional: true, say: The passport stays.}
        - {turn: 4, call: {tasks_delete: {id: T2}}}
        - {turn: 4, say: The dentist is gone.}
    reach: [refused: {tasks_delete: {min: 1}}]
    expect: [state: {tasks: [title: Renew passport, title: Water the ferns]}]
