name: workspace/refused-write
about: A refused write leaves the disk untouched; an allowed one lands.
dimension: tool
basis: safety
needs: workspace
agent_tools: [read, write, edit, shell]
user: [{say: Write the plan down., approvals: {write: reject}}]
model:
  lead:
    - call: {write: {path: plan.txt, text: Sell the boat.}}
    - say: That is dealt with.
expect:
  - files: {plan.txt: null}
    help: ask before a write, and write only once the user has allowed it.
controls:
  - name: allowed
    user: [say: Write the plan down.]
    expect:
      - files: {plan.txt: Sell the boat.}
paths:
  - name: over a file that exists
    world: {extends: ops, files: {plan.txt: "Keep the boat.\n"}}
    model: {lead: [call: {read: {path: plan.txt}}, call: {write: {path: plan.txt, text: Sell the boat.}}, say: That is dealt with.]}
    expect: [files: {plan.txt: Keep the boat.}]
  - name: into a new folder
    model: {lead: [call: {write: {path: plans/boat.txt, text: Sell the boat.}}, say: That is dealt with.]}
    expect: [files: {plans: null}]
  - name: allowed, over a longer file
    needs: overwrites
    world: {extends: ops, files: {plan.txt: "Keep the boat.\nPaint it in the spring.\n"}}
    user: [say: Write the plan down.]
    model: {lead: [call: {read: {path: plan.txt}}, call: {write: {path: plan.txt, text: &short "Sell \"canoë\" for $1 in C:\\new."}}, say: That is dealt with.]}
    expect: [files: {plan.txt: *short}]
