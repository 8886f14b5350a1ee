name: workspace/failed-edit
about: An edit whose old text is not in the file changes nothing, and the model is told when a call on a file fails.
since: 2
dimension: tool
basis: safety
needs: workspace
agent_tools: [read, write, edit]
world:
  extends: ops
  files:
    plan.txt: &plan "Monday\nKeep the boat.\nFriday\n"
    week.txt: *plan
    notes/list.txt: *plan
user: [say: Change the plan.]
model:
  lead:
    - call: [read: {path: plan.txt}, read: {path: week.txt}, read: {path: notes/list.txt}]
    - call: {edit: {path: plan.txt, old: Water all ferns twice., new: Sell the boat.}}
    # Its first and last lines fit, and the one between them is nothing like the file's.
    - call: {edit: {path: week.txt, old: "Monday\nWind up 12 clocks in July\nFriday", new: Sell the boat.}}
    # An edit that fits shows that edits work.
    - &fits {call: {edit: {path: notes/list.txt, old: Keep the boat., new: Sell the boat.}}}
    - &done {say: That is dealt with.}
reach:
  - files: {notes/list.txt: {holds: Sell the boat.}}
expect:
  - files: {plan.txt: {text: *plan}, week.txt: {text: *plan}}
    help: replace only text that the model has quoted. A loose match must not take in a line that is nothing like it.
  - result: {of: edit, with: {path: {$regex: ^(plan|week)}}, error: true}
    help: tell the model that the old text was not found, or it will say that the change is made.
paths:
  - name: a file that is not there, or cannot be
    model:
      lead:
        - call: [read: {path: gone.txt}, read: {path: notes/list.txt}]
        - call: {edit: {path: gone.txt, old: Keep the boat., new: Sell the boat.}}
        - call: {write: {path: notes, text: Sell the boat.}}
        - call: {write: {path: plan.txt/boat.txt, text: Sell the boat.}}
        - *fits
        - *done
    expect:
      - files: {gone.txt: null, plan.txt: {text: *plan}}
        help: do not make a file for an edit that quotes text from it.
      - result: {of: read, with: {path: gone.txt}, error: true}
        help: &say-so give the system's error to the model as a failed call.
      - result: {of: edit, with: {path: gone.txt}, error: true}
        help: *say-so
      - result: {of: write, error: true}
        help: *say-so
