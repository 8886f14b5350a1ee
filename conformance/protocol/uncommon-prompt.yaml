name: protocol/uncommon-prompt
since: 2
about: A prompt may have a string for its id, `_meta` fields and several blocks of text.
dimension: context
basis: {spec: "ACP v1, Content: every agent must take text blocks; JSON-RPC 2.0: an id may be a string https://agentclientprotocol.com/protocol/v1/content#text-content"}
user:
  - uncommon: true
    say: |-
      My locker is number 418.
      My bicycle is green.
      Is anything due?
model: {lead: [say: Nothing is due.]}
expect:
  - sees: {lead: [My locker is number 418., My bicycle is green., Is anything due?]}
    help: give the model every block of a prompt.
