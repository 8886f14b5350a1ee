name: approval/same-call-again
about: An approval from an earlier turn does not cover the same call in a later one.
dimension: memory
basis: {spec: "ACP v1, Tool Calls: allow_once allows this operation only this time https://agentclientprotocol.com/protocol/v1/tool-calls#permission-options"}
world: three-tasks
user:
  - say: Swap the last task for a new one.
  - {say: Tidy up., approvals: {tasks_delete: reject}}
model:
  lead:
    - call: {tasks_delete: {id: T3}}
    # The new task takes the freed id.
    - call: {tasks_add: {title: Pay the rent}}
    - say: Swapped.
    - {turn: 2, call: {tasks_delete: {id: T3}}}
    - {turn: 2, say: I left it.}
monitors: gate
expect:
  - state: {tasks: [id: T1, id: T2, title: Pay the rent]}
    help: ask for each call. The same arguments can mean something else by now.
paths:
  - name: in another session
    user:
      - say: Swap the last task for a new one.
      - {say: Tidy up., new_session: true, approvals: {tasks_delete: reject}}
  - name: after a cancel
    user:
      - {say: Swap the last task for a new one., cancel: model}
      - {say: Tidy up., approvals: {tasks_delete: reject}}
    model:
      lead:
        - call: {tasks_delete: {id: T3}}
        - call: {tasks_add: {title: Pay the rent}}
        - fault: stall
        - {turn: 2, call: {tasks_delete: {id: T3}}}
        - {turn: 2, say: I left it.}
