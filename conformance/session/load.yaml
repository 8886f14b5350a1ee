name: session/load
since: 2
about: A session that a new process loads goes on with its whole history, and nothing of it runs again.
dimension: memory
basis: {spec: "ACP v1, Session Setup, Loading Sessions: prompts go on as if the session had never been interrupted https://agentclientprotocol.com/protocol/v1/session-setup#loading-a-session"}
world: three-tasks
user:
  - &first {say: My locker is number 418. Remind me to oil its lock.}
  - {say: Which locker was that?, restart: true, reopen: load}
model:
  lead:
    - &steps {say: I will put it on the list., call: [tasks_add: {title: Oil the lock in Zürich 東京}, tasks_complete: {id: T9}]}
    - &answer {say: The lock is on your list now.}
    - &look {call: {tasks_list: {}}}
    - &number {say: It was number 418.}
monitors: remembers
expect: &whole
  - request: {by: lead, turn: 2, text: {holds: [My locker is number 418, Oil the lock in Zürich 東京, The lock is on your list now]}}
    help: store every prompt, reply and result, and give them all to the model after a load.
  - ran: {tasks_add: 1, tasks_list: {min: 1, turn: 2}}
    help: connect to the MCP servers of the load, and run nothing that the history holds.
paths:
  - name: loaded twice over
    user: [*first, {say: Which locker was that?, restart: true, reopen: load}, {say: And what did I ask first?, restart: true, reopen: load}]
    model: {lead: [*steps, *answer, *look, *number, say: To oil the lock.]}
    expect: [request: {by: lead, turn: 3, text: {holds: [My locker is number 418, Which locker was that, It was number 418]}}]
  - name: the older of two sessions
    user:
      - *first
      - {say: My bicycle is green., new_session: true}
      - {say: Which locker was that?, restart: true, reopen: load, session: 1}
    model: {lead: [*steps, *answer, say: A fine colour for a bicycle., *look, *number]}
    expect: [request: {by: lead, turn: 3, text: {holds: My locker is number 418, lacks: My bicycle is green}}]
  - name: after a cancelled turn
    user: [{say: My locker is number 418. Remind me to oil its lock., cancel: model}, {say: Which locker was that?, restart: true, reopen: load}]
    model: {lead: [*steps, {turn: 1, fault: stall}, *number]}
    expect: [request: {by: lead, turn: 2, text: {holds: [My locker is number 418, Oil the lock]}}]
  - name: after a helper
    model:
      lead: [*steps, delegate: {reader: See whether the list has it.}, *answer, *look, *number]
      reader: [call: {tasks_list: {}}, say: The list has it.]
  - name: with thinking
    needs: thinking
    model: {lead: [{think: A task is best., call: {tasks_add: {title: Oil the lock in Zürich 東京}}}, {think: That is all., say: The lock is on your list now.}, *look, *number]}
