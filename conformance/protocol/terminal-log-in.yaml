name: protocol/terminal-log-in
since: 2
about: A log-in on a terminal is offered only to a client that says it can run one.
dimension: output
basis: {spec: "ACP v1, Schema, AuthMethodTerminal: it must be advertised only if the client has enabled it https://agentclientprotocol.com/protocol/v1/schema#authmethodterminal"}
user: [say: Are you there?]
model: {lead: [say: I am here.]}
expect:
  - keeps: auth_methods
    help: look at `clientCapabilities.auth.terminal` first.
