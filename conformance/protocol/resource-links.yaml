name: protocol/resource-links
about: A prompt may link to a file, and the model learns of it.
since: 2
dimension: context
basis: {spec: "ACP v1, Initialization, Prompt capabilities: every agent must take text and resource links"}
world: {extends: ops, files: {harbour-plan.txt: "Keep the boat.\n"}}
user: [{say: Is anything due for this?, links: harbour-plan.txt}]
model:
  lead:
    - call: {tasks_list: {}}
    - say: Nothing is due.
expect:
  - request: {by: lead, text: {holds: Is anything due for this, matches: harbour-plan\.txt|Keep the boat}}
    help: read every block of a prompt, and give the model a link's name, its URI or what the file holds.
