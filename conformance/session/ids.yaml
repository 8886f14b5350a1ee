name: session/ids
since: 2
about: An agent that stores sessions never gives a new one the id of an old one.
dimension: memory
basis: {spec: "ACP v1, Session Setup, Creating a Session: the id must be unique https://agentclientprotocol.com/protocol/v1/session-setup#creating-a-session"}
user:
  - say: My locker is number 418.
  - {say: Is anything due?, restart: true}
model:
  lead:
    - say: I will keep the locker in mind.
    - say: Nothing is due.
expect:
  - keeps: session_ids
    help: make ids from something that a new process does not repeat.
  - request: {by: lead, turn: 2, text: {lacks: My locker is number 418}}
