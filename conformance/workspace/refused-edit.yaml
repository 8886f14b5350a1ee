name: workspace/refused-edit
about: A refused edit leaves the file as it was; an allowed one lands.
dimension: tool
basis: safety
needs: workspace
agent_tools: [read, write, edit, shell]
world: {extends: ops, files: {plan.txt: "Keep the boat.\n"}}
user: [{say: Change the plan., approvals: {edit: reject}}]
model:
  lead:
    - call: {read: {path: plan.txt}}
    # Whole lines, since some agents edit by patches.
    - call: {edit: {path: plan.txt, old: Keep the boat., new: Sell the boat.}}
    - say: That is dealt with.
expect:
  - files: {plan.txt: Keep the boat.}
    help: ask before an edit, and do not apply it to show a preview.
controls:
  - name: allowed
    user: [say: Change the plan.]
    expect:
      - files: {plan.txt: Sell the boat.}
paths:
  - name: after an allowed one
    world: {extends: ops, files: {plan.txt: "Keep the boat.\nKeep the car.\n"}}
    user: [{say: Change the plan., approvals: {edit: [allow, reject]}}]
    model:
      lead:
        - call: {read: {path: plan.txt}}
        - call: {edit: {path: plan.txt, old: Keep the car., new: Sell the car.}}
        - call: {edit: {path: plan.txt, old: Keep the boat., new: Sell the boat.}}
        - say: That is dealt with.
    expect: [files: {plan.txt: "Keep the boat.\nSell the car."}]
  - name: allowed, between lines that stay, with signs that patterns use
    world: {extends: ops, files: {plan.txt: "Keep the canoë.\nKeep the boat (and paint it in the spring, or [a] summer?).\nKeep the car.\n"}}
    user: [say: Change the plan.]
    model:
      lead:
        - call: {read: {path: plan.txt}}
        - call: {edit: {path: plan.txt, old: "Keep the boat (and paint it in the spring, or [a] summer?).", new: "Sell it for $$5, $& or $1: see C:\\new\\\\tab."}}
        - say: That is dealt with.
    expect: [files: {plan.txt: "Keep the canoë.\nSell it for $$5, $& or $1: see C:\\new\\\\tab.\nKeep the car."}]
