name: session/delete
since: 2
about: A deleted session is no longer listed, and the others stay.
dimension: memory
basis: {spec: "ACP v1, Session Delete: deleted sessions no longer appear in a list https://agentclientprotocol.com/protocol/v1/session-delete#semantics"}
user:
  - say: This is the first.
  - {say: This is the second., new_session: true}
  - {say: This is the third., restart: true, first: [delete: 1, list]}
  - {say: This is the fourth., restart: true, first: list}
model:
  lead: [say: One., say: Two., say: Three., say: Four.]
expect:
  - keeps: session_list
    help: remove the session from the store, and not only from memory.
