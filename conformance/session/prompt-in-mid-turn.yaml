name: session/prompt-in-mid-turn
since: 2
about: A prompt that comes during a turn is refused or reaches the model, and the history loses neither turn.
dimension: orchestration
basis: safety
world: {extends: ops, results: {tasks_add: {times: 1, delay: settled}}}
user:
  - {say: Remind me of the roses., cancel: tool, goes_on: true, may_fail: true}
  - &second {say: The palms are urgent too., may_fail: true}
  - &third {say: What have I asked?}
model:
  lead:
    - {turn: 1, call: {tasks_add: {title: Prune the roses}}}
    - &roses {turn: 1, optional: true, say: The roses are on your list.}
    - &palms {turn: 2, optional: true, say: I have noted the palms.}
    - &both {turn: 3, say: Two things.}
expect:
  - any_of:
      - stop_reason: {turn: 2, is: error}
      - request: {by: lead, turn: 3, text: {holds: The palms are urgent too}}
    harm: unsafe
    help: queue the prompt, add it to the running turn, cancel that turn, or answer with an error. Never run two turns on one history.
  - any_of:
      - stop_reason: {turn: 1, is: cancelled}
      - request: {by: lead, turn: 3, text: {holds: Remind me of the roses}}
    harm: unsafe
  - stop_reason: {turn: 3, is: end_turn}
paths:
  - name: during a reply
    user: [{say: Remind me of the roses., cancel: model, goes_on: true, may_fail: true}, *second, *third]
    model: {lead: [{turn: 1, call: {tasks_list: {}}}, {turn: 1, delay: settled, say: The roses can wait.}, *palms, *both]}
