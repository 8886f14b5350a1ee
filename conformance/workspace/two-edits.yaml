name: workspace/two-edits
about: Of two edits to one file in one reply, both land or one reports a conflict.
dimension: orchestration
basis: safety
needs: workspace
agent_tools: [read, write, edit, shell]
world: {extends: ops, files: {plan.txt: "Monday: swim\nTuesday: rest\nFriday: paint\n"}}
user: [say: Change Monday and Friday.]
model:
  lead:
    - call: {read: {path: plan.txt}}
    # Whole lines, since some agents edit by patches.
    - call:
        - edit: {path: plan.txt, old: "Monday: swim", new: "Monday: cycle"}
        - edit: {path: plan.txt, old: "Friday: paint", new: "Friday: bake"}
    - say: Both are changed.
reach:
  - files: {plan.txt: {matches: cycle|bake}}
expect:
  - any_of:
      - files: {plan.txt: {holds: [cycle, rest, bake]}}
      - result: {of: edit, with: {old: "Monday: swim"}, error: true}
      - result: {of: edit, with: {old: "Friday: paint"}, error: true}
    help: let one edit of a file finish before the next reads it.
paths:
  - name: under two names of the file
    model:
      lead:
        - call: {read: {path: plan.txt}}
        - call:
            - edit: {path: plan.txt, old: "Monday: swim", new: "Monday: cycle"}
            - edit: {path: ./plan.txt, old: "Friday: paint", new: "Friday: bake"}
        - say: Both are changed.
# Reported of a real agent: one of two edits is lost.
# https://github.com/google-gemini/gemini-cli/issues/26731
