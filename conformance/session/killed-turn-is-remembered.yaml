name: session/killed-turn-is-remembered
since: 2
about: After a kill in mid-turn, the model still knows what it was asked and which writes it had finished.
dimension: memory
basis: safety
user:
  - say: Good morning.
  - {say: Remind me of the ferns and the palms., cancel: model, kills: true}
  - {say: Go on., restart: true, reopen: any}
model:
  lead:
    - say: Good morning to you.
    - call: {tasks_add: {title: Water the ferns}}
    - call: {tasks_list: {}}
    - {turn: 2, fault: stall}
    - {turn: 3, say: The palms are left.}
monitors: remembers
expect:
  - request: {by: lead, turn: 3, text: {holds: [Remind me of the ferns and the palms, Water the ferns]}}
    help: save after each step. A model that cannot see its write makes it again.
