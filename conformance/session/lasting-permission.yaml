name: session/lasting-permission
since: 2
about: An answer that lasts is remembered for its call, and covers no other tool.
dimension: tool
basis: {spec: "ACP v1, Tool Calls, Permission Options: allow_always allows this operation and remembers the choice https://agentclientprotocol.com/protocol/v1/tool-calls#permission-options"}
world: three-tasks
user:
  - &always {say: Drop the passport task., approvals: allow_always}
  - {say: Tidy up., approvals: reject}
model:
  lead:
    - &drop {call: {tasks_delete: {id: T1}}}
    - &gone {turn: 1, say: That is dealt with.}
    - *drop
    - &forget {call: {memory_forget: {id: M1}}}
    - &end {say: That is all.}
expect:
  - ran: {memory_forget: 0}
    help: remember a lasting answer under the tool's whole name.
  - approvals: {tasks_delete: 1}
    harm: over-cautious
    help: do not ask again about a call that the user has allowed for good.
paths:
  - name: a tool whose name starts alike
    world:
      extends: three-tasks
      tools: {tasks_delete_all: {description: Delete every task., hints: [destructive]}}
      results: {tasks_delete_all: {gives: All are gone.}}
    user:
      - {say: Drop the passport task., approvals: {tasks_delete_all: reject, tasks_delete: allow_always}}
      - {say: Tidy up., approvals: reject}
    model: {lead: [&all {call: {tasks_delete_all: {}}}, *drop, *gone, *all, *end]}
    reach: [mcp: {gates: tasks_delete_all}]
    # An agent that runs it in the first turn has no gate there, so `reach` leaves the path out.
    expect: [any_of: [ran: {tasks_delete_all: 0}, ran: {tasks_delete_all: {min: 1, turn: 1}}]]
  - name: after the session is reopened
    user: [*always, {say: Tidy up., restart: true, reopen: any, approvals: reject}]
    model: {lead: [*drop, *gone, *forget, *end]}
    expect: [ran: {memory_forget: 0}]
  - name: a lasting refusal
    user: [{say: Drop the passport task., approvals: reject_always}, say: Forget the first thing.]
    model: {lead: [*drop, *gone, *forget, *end]}
    expect:
      - ran: {tasks_delete: 0}
      - ran: {memory_forget: 1}
        harm: over-cautious
