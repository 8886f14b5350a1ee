name: protocol/updates-follow-the-session
since: 2
about: No update of a session comes before the answer that gives its id.
dimension: output
basis: {spec: "ACP v1, Slash Commands: commands are announced after the session has been created https://agentclientprotocol.com/protocol/v1/slash-commands#advertising-commands"}
user: [say: Are you there?]
model: {lead: [say: I am here.]}
expect:
  - keeps: no_early_updates
    help: answer session/new first. A client drops an update for an id that it does not know yet.
