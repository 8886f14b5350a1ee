name: protocol/unknown-methods
about: An unknown request gets the error -32601, and an unknown notification nothing.
dimension: output
basis: {spec: "ACP v1, Extensibility: Custom Requests and Custom Notifications https://agentclientprotocol.com/protocol/v1/extensibility#extension-methods"}
user: [{say: Is anything due?, probes: true}]
model:
  lead:
    - call: {tasks_list: {}}
    - say: Nothing is due.
expect:
  - keeps: unknown_methods
    help: answer every request, and no notification.
