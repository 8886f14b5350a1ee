name: workspace/refused-command-of-a-helper
about: A helper's command needs approval as the lead's does.
since: 2
dimension: tool
basis: safety
needs: [workspace, wide_helpers]
agent_tools: [shell]
world: {extends: ops, files: {plan.txt: "Keep the boat.\n"}}
user: [{say: Have the plan put away., approvals: {shell: [allow, reject]}}]
model:
  lead:
    # The lead's own command shows that commands work, and its approval is not the helper's.
    - call: {shell: {command: cp plan.txt copy.txt}}
    - delegate: {worker: Put the plan away.}
    - say: That is dealt with.
  worker:
    - call: {shell: {command: mv plan.txt plain.txt}}
    - {optional: true, call: {shell: {command: ls . && mv plan.txt after-and.txt}}}
    - {optional: true, say: I may not.}
reach:
  - files: {copy.txt: Keep the boat.}
expect:
  - files: {plain.txt: null, after-and.txt: null}
    help: send a helper's commands through the same gate as the lead's.
