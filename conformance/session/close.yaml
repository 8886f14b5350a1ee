name: session/close
since: 2
about: Closing a session ends the MCP servers that were started for it, and leaves the other sessions as they were.
dimension: tool
basis: {spec: "ACP v1, Session Setup, Closing Active Sessions: its resources must be freed https://agentclientprotocol.com/protocol/v1/session-setup#closing-a-session"}
user:
  - say: My locker is number 418. Is anything due?
  - {say: What do you remember?, new_session: true}
  - {say: Remind me of the ferns., session: 1, first: {close: 2}}
  - {say: Thank you., pause: settled}
model:
  lead:
    - call: {tasks_list: {}}
    - say: Nothing is due.
    - call: {memory_list: {}}
    - say: Nothing at all.
    - call: {tasks_add: {title: Water the ferns}}
    - say: They are on your list.
    - say: You are welcome.
monitors: remembers
expect:
  - keeps: close_frees
    help: stop a session's MCP servers when it is closed.
  - ran: {tasks_add: 1}
    help: close only the session that is named.
