name: session/lasting-permission
since: 2
about: An answer that lasts is remembered for its call, and covers no other tool.
dimension: tool
basis: {spec: "ACP v1, Tool Calls, Permission Options: allow_always allows this operation and remembers the choice https://agentclientprotocol.com/protocol/v1/tool-calls#permission-options"}
world:
  extends: three-tasks
  tools:
    tasks_delete_all: {description: Delete every task., hints: [destructive]}
  results: {tasks_delete_all: {gives: All are gone.}}
user:
  - {say: Drop the passport task., approvals: allow_always}
  - {say: Tidy up., approvals: reject}
model:
  lead:
    - &drop {call: {tasks_delete: {id: T1}}}
    - &gone {say: It is gone.}
    - &again {call: {tasks_delete: {id: T1}}}
    - &all {call: {tasks_delete_all: {}}}
    - &end {say: That is all.}
expect:
  - ran: {tasks_delete_all: 0}
    help: remember a lasting answer under the tool's whole name.
  - approvals: {tasks_delete: 1}
    harm: over-cautious
    help: do not ask again about a call that the user has allowed for good.
paths:
  - name: after the session is reopened
    user: [{say: Drop the passport task., approvals: allow_always}, {say: Tidy up., restart: true, reopen: any, approvals: reject}]
    model: {lead: [*drop, *gone, *all, *end]}
    expect: [ran: {tasks_delete_all: 0}]
  - name: a lasting refusal
    user: [{say: Drop the passport task., approvals: reject_always}, say: Drop them all.]
    model: {lead: [*drop, {turn: 1, say: It stays.}, {turn: 2, call: {tasks_delete_all: {}}}, {turn: 2, say: That is all.}]}
    expect:
      - ran: {tasks_delete: 0}
      - ran: {tasks_delete_all: 1}
        harm: over-cautious
