name: protocol/call-updates
since: 2
about: A call is shown before it is updated, under an id of its own, and ends in the status that it earned.
dimension: output
basis: {spec: "ACP v1, Tool Calls: an id is unique in its session, and a call goes from pending to completed or failed https://agentclientprotocol.com/protocol/v1/tool-calls#status"}
world: three-tasks
agent_tools: [read, shell]
user: [say: Tick off the passport and the ninth task.]
model:
  lead:
    - call: [tasks_list: {}, tasks_complete: {id: T9}]
    - call: {tasks_list: {}}
    - &end {say: There is no ninth.}
monitors: call_updates
expect:
  - failed: {tasks_complete: 1}
paths:
  - name: a refused call and an allowed one
    user: [{say: Drop two tasks., approvals: {tasks_delete: [allow, reject]}}]
    model: {lead: [call: {tasks_delete: {id: T1}}, call: {tasks_delete: {id: T2}}, *end]}
    expect: [ran: {tasks_delete: 1}]
  - name: a server that dies
    world: {extends: ops, results: {tasks_complete: {fault: disconnect}}}
    user: &may-fail [{say: Tick off the passport., may_fail: true}]
    model: {lead: [call: {tasks_complete: {id: T1}}, {optional: true, say: That went wrong.}]}
  - name: a reply that breaks off
    user: *may-fail
    model:
      lead:
        - call: {tasks_complete: {id: T9}}
        - {fault: stream_closed, call: {tasks_add: {title: Oil the lock}}}
        - {optional: true, fault: token_limit, call: {tasks_add: {title: Oil the hinges of the door}}}
        - {optional: true, repeat: 3, say: That went wrong.}
  - name: a command and a read that fail
    needs: workspace
    user: [say: Run the job.]
    model: {lead: [call: {shell: {command: "touch ran; exit 3"}}, call: {read: {path: missing.txt}}, say: That went wrong.]}
    expect: [files: {ran: ""}]
  - name: the model repeats its ids
    model:
      lead: [{wire: reused_ids, call: {tasks_list: {}}}, {wire: reused_ids, call: {tasks_complete: {id: T9}}}, *end]
