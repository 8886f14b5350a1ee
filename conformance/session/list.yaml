name: session/list
since: 2
about: A list holds every session of its folder once, and none of another.
dimension: memory
basis: {spec: "ACP v1, Session List: only sessions with a matching cwd are returned, page by page https://agentclientprotocol.com/protocol/v1/session-list#listing-sessions"}
user:
  - say: This is the first.
  - {say: This is the second., new_session: true}
  - {say: This is the third., new_session: true}
  - {say: This is the fourth., restart: true, first: [list, list_elsewhere]}
model:
  lead: [say: One., say: Two., say: Three., say: Four.]
expect:
  - keeps: session_list
    help: list the stored sessions whose `cwd` is the request's, and give an empty list where there are none.
