name: protocol/only-acp-fields
since: 2
about: What an agent adds to a message of ACP stands under `_meta`.
dimension: output
basis: {spec: "ACP v1, Extensibility: no custom field may stand at the root of a type https://agentclientprotocol.com/protocol/v1/extensibility#the-_meta-field"}
world: three-tasks
user: [say: Drop the passport task.]
model:
  lead:
    - {say: I will look first., call: [tasks_list: {}, tasks_complete: {id: T9}]}
    - call: {tasks_delete: {id: T1}}
    - say: It is gone.
expect:
  - keeps: only_acp_fields
    help: move the field under `_meta`. Every other name is reserved for later versions of ACP.
