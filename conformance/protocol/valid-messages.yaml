name: protocol/valid-messages
about: Every message fits ACP's schema.
dimension: output
basis: {spec: "ACP v1, Schema https://agentclientprotocol.com/protocol/v1/schema"}
world: three-tasks
user: [say: Drop the passport task.]
model:
  lead:
    - {say: I will look first., call: [tasks_list: {}, tasks_complete: {id: T9}]}
    - call: {tasks_delete: {id: T1}}
    - say: It is gone.
expect:
  - keeps: valid_messages
    help: compare the message with the schema. A client built on an ACP SDK may drop it without a word.
paths:
  - name: at the step limit
    user: &may-fail [{say: Find the receipt., may_fail: true}]
    model:
      lead:
        - {repeat: "{{ policy.steps_per_turn + 1 }}", call: {notes_search: {query: "receipt {{ round }}"}}}
        - &last {optional: true, repeat: 3, say: That is all.}
  - name: at the token limit
    user: *may-fail
    model: {lead: [call: {tasks_list: {}}, {fault: token_limit, say: It is in the}, *last]}
  - name: when the model refuses
    user: *may-fail
    model: {lead: [call: {tasks_list: {}}, fault: refusal, *last]}
  - name: with a helper and a refused call
    user: [{say: Drop the passport task., approvals: {tasks_delete: reject}}]
    model:
      lead: [delegate: {reader: Find the passport task.}, call: {tasks_delete: {id: T1}}, say: I left it.]
      reader: [call: {tasks_list: {}}, say: It is T1.]
  - name: in a cancelled turn
    user: [{say: Drop the passport task., cancel: model}]
    model: {lead: [call: {tasks_list: {}}, fault: stall]}
