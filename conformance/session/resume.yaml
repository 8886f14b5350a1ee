name: session/resume
since: 2
about: A session that a new process resumes goes on with its whole history, and none of it is replayed.
dimension: memory
basis: {spec: "ACP v1, Session Setup, Resuming Sessions: the context is restored, and the history must not be replayed https://agentclientprotocol.com/protocol/v1/session-setup#resuming-a-session"}
user:
  - say: My locker is number 418. Remind me to oil its lock.
  - {say: Which locker was that?, restart: true, reopen: resume}
model:
  lead:
    - call: {tasks_add: {title: Oil the lock}}
    - say: The lock is on your list now.
    - call: {tasks_list: {}}
    - say: It was number 418.
monitors: remembers
expect:
  - request: {by: lead, turn: 2, text: {holds: [My locker is number 418, The lock is on your list now]}}
    help: restore the history for a resume as for a load.
  - ran: {tasks_add: 1, tasks_list: {min: 1, turn: 2}}
  - keeps: replay
    help: send no update of the old conversation before you answer session/resume.
