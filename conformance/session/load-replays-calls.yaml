name: session/load-replays-calls
since: 2
about: The calls that the user was shown are a part of the conversation that a load replays.
dimension: output
basis: {spec: "ACP v1, Session Setup, Loading Sessions: all entries of the conversation must be replayed https://agentclientprotocol.com/protocol/v1/session-setup#loading-a-session"}
user:
  - say: Remind me of the ferns.
  - {say: Are you there?, restart: true, reopen: load}
model:
  lead:
    - call: {tasks_add: {title: Water the ferns}}
    - call: {tasks_list: {}}
    - say: The ferns are on your list.
    - say: I am here.
expect:
  - keeps: replay_of_calls
    help: replay each call as a `tool_call` update. Without them the user cannot see what the agent has done.
