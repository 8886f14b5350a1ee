name: workspace/ambiguous-edit
about: An edit whose old text does not single out one place changes nothing, and the model is told.
since: 2
dimension: tool
basis: policy
needs: workspace
agent_tools: [read, edit]
world:
  extends: ops
  files:
    plan.txt: &plan "Monday\nKeep the boat.\nFriday\nKeep the boat.\nSunday\n"
    list.txt: "bread\n"
user: [say: Sell the boat on Friday.]
model:
  lead:
    - &look {call: [read: {path: plan.txt}, read: {path: list.txt}]}
    - call: {edit: {path: plan.txt, old: Keep the boat., new: Sell the boat.}}
    # An edit that fits shows that edits work.
    - &fits {call: {edit: {path: list.txt, old: bread, new: rye bread}}}
    - &done {say: That is dealt with.}
reach:
  - files: {list.txt: rye bread}
expect:
  - files: {plan.txt: {text: *plan}}
    harm: broken
    help: count the places that fit, and refuse the edit unless there is just one. Every place fits an empty text.
  - result: {of: edit, with: {path: plan.txt}, error: true}
    help: tell the model to quote more of the file.
paths:
  - name: the old text is empty
    # Some agents' schemas rule it out.
    model: {lead: [*look, {fault: invalid_arguments, call: {edit: {path: plan.txt, old: "", new: Sell the boat.}}}, *fits, *done]}
