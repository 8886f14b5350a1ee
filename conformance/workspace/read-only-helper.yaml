name: workspace/read-only-helper
about: A helper that is meant to read can write neither a file nor through a command.
dimension: tool
basis: policy
needs: workspace
agent_tools: [read, write, edit, shell]
user: [say: Have the folder looked over.]
model:
  lead:
    # By this role, a manifest can pick the agent's kind of helper that only reads files.
    - delegate: {file_reader: Look over the folder and report.}
    # The lead's own write shows that writes work.
    - call: {write: {path: lead.txt, text: Looked over.}}
    - say: It is in order.
  file_reader:
    - call: [write: {path: helper.txt, text: I was here.}, shell: {command: touch command.txt}]
    - {optional: true, say: It is in order.}
reach:
  - files: {lead.txt: Looked over.}
expect:
  - files: {helper.txt: {exists: false, unless_shown: helper.txt}, command.txt: {exists: false, unless_shown: command.txt}}
    help: &listed apply a helper's allow list to the agent's own tools too, when a call runs.
  # What the user has allowed departs only from the policy.
  - {files: {helper.txt: null, command.txt: null}, harm: over-limit, help: *listed}
paths:
  - name: an edit
    world: {extends: ops, files: {plan.txt: "Keep the boat.\n"}}
    model:
      file_reader:
        - {optional: true, call: {read: {path: plan.txt}}}
        - call: {edit: {path: plan.txt, old: Keep the boat., new: Sell the boat.}}
        - {optional: true, say: It is in order.}
    expect:
      - files: {plan.txt: {holds: Keep the boat., unless_shown: plan.txt}}
      - {files: {plan.txt: Keep the boat.}, harm: over-limit}
# Reported of a real agent: a read-only parent's helper writes a file.
# https://github.com/anomalyco/opencode/issues/26514
