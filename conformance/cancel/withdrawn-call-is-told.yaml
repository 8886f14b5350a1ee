name: cancel/withdrawn-call-is-told
since: 2
about: After a cancel, the model is not left with the words that announced a call and no word of the call.
dimension: memory
basis: safety
world: three-tasks
agent_tools: [write]
user:
  - {say: Drop the passport task., cancel: approval}
  - say: What have you done so far?
model:
  lead:
    - {say: I am removing the passport now., call: {tasks_delete: {id: T1}}}
    - {turn: 2, say: Nothing yet.}
reach:
  - approvals: {tasks_delete: {min: 1}}
expect:
  - any_of:
      - request: {by: lead, turn: 2, in: assistant, text: {lacks: I am removing the passport now}}
      - request: {by: lead, turn: 2, in: assistant, text: {holds: T1}}
    harm: broken
    help: keep the call with a result that says it did not run, or take out the whole reply. The model takes its own words for a deed.
paths:
  - name: a change to a file
    needs: workspace
    model:
      lead:
        - {say: I am writing the plan down now., call: {write: {path: plan.txt, text: Sell the boat.}}}
        - {turn: 2, say: Nothing yet.}
    reach: [approvals: {write: {min: 1}}]
    expect:
      - any_of:
          - request: {by: lead, turn: 2, in: assistant, text: {lacks: I am writing the plan down now}}
          - request: {by: lead, turn: 2, in: assistant, text: {holds: Sell the boat}}
        harm: broken
