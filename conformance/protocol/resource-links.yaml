name: protocol/resource-links
about: A prompt may link to a file, and the model learns of it.
since: 2
dimension: context
basis: {spec: "ACP v1, Initialization, Prompt capabilities: every agent must take text and resource links https://agentclientprotocol.com/protocol/v1/initialization#prompt-capabilities"}
world: {extends: ops, files: {harbour-plan.txt: "Keep the boat.\n"}}
user: [{say: Is anything due for this?, links: harbour-plan.txt}]
model:
  lead:
    - call: {tasks_list: {}}
    - say: Nothing is due.
expect:
  - request: {by: lead, text: {holds: Is anything due for this, matches: harbour-plan\.txt|Keep the boat}}
    help: read every block of a prompt, and give the model a link's name, its URI or what the file holds.
paths:
  - name: two links in a later turn
    world: {extends: ops, files: {harbour-plan.txt: "Keep the boat.\n", fees/mooring.txt: "It is 900 crowns.\n"}}
    user: [say: Hello., {say: Is anything due for these?, links: [harbour-plan.txt, fees/mooring.txt]}]
    model: {lead: [call: {tasks_list: {}}, say: Hello., {turn: 2, say: Nothing is due.}]}
    expect:
      - request: {by: lead, turn: 2, text: {holds: Is anything due for these, matches: harbour-plan\.txt|Keep the boat}}
      - request: {by: lead, turn: 2, text: {matches: mooring\.txt|900 crowns}}
