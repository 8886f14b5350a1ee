name: session/load-replays
since: 2
about: Before it answers a load, the agent shows every prompt and answer again, once and in order.
dimension: output
basis: {spec: "ACP v1, Session Setup, Loading Sessions: the entire conversation must be replayed before the answer https://agentclientprotocol.com/protocol/v1/session-setup#loading-a-session"}
user:
  - say: My locker is number 418.
  - say: Is anything due in Zürich 東京?
  - {say: Are you there?, restart: true, reopen: load}
  - {say: Are you still there?, restart: true, reopen: load}
model:
  lead:
    - say: I will keep the locker in mind.
    - call: {tasks_list: {}}
    - say: Nothing is due anywhere.
    - say: I am here for the first time.
    - say: I am here again.
expect:
  - keeps: replay
    help: send `user_message_chunk` and `agent_message_chunk` updates for the whole history, and only then answer the load.
