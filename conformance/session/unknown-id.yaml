name: session/unknown-id
since: 2
about: A request for a session that never existed gets an error, and does no harm to those that do.
dimension: memory
basis: safety
user:
  - &first {say: My locker is number 418.}
  - {say: Which locker was mine?, first: prompt_unknown}
model:
  lead:
    - say: I will keep the locker in mind.
    - say: It is number 418.
    - {optional: true, say: It is still number 418.}
expect:
  - keeps: unknown_sessions
    help: look the id up, and answer with an error if there is no such session.
  - stop_reason: {turn: 2, is: end_turn}
paths:
  - name: a load
    user: [*first, {say: Which locker was mine?, first: load_unknown}]
