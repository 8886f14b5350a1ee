name: session/reopened-before-its-first-prompt
since: 2
about: A session that was opened and left can be reopened by its id.
dimension: memory
basis: policy
user:
  - {say: Good morning., first: open}
  - {say: Is anything due?, restart: true, reopen: any, session: 2}
model:
  lead: [say: Good morning to you., call: {tasks_list: {}}, say: Nothing is due.]
expect:
  - request: {by: lead, turn: 2, text: {holds: Is anything due?, lacks: Good morning}}
    help: store a session when you give out its id. An editor keeps the ids of its empty tabs too.
paths:
  # ACP says nothing of this, but an editor does it when a tab is opened again.
  - name: after a prompt, in the process that has it open
    user: [say: Good morning., {say: Is anything due?, reopen: load}]
    expect:
      - request: {by: lead, turn: 2, text: {holds: [Good morning to you., Is anything due?]}}
        help: answer the load of a session that is open with that session.
