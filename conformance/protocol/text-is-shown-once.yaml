name: protocol/text-is-shown-once
since: 2
about: The model's words reach the user once, and before their turn ends.
dimension: output
basis: {spec: "ACP v1, Prompt Turn: output is reported in chunks, and the turn ends after them https://agentclientprotocol.com/protocol/v1/prompt-turn#3-agent-reports-output"}
user: [say: Is anything due?, {say: Are you sure?, optional: true}]
model:
  lead:
    - {say: Let me have a look at your list of tasks first., call: {tasks_list: {}}}
    - say: Nothing is due today, and nothing is due tomorrow.
    - &sure {turn: 2, say: "I am quite sure of it, having looked twice."}
monitors: message_updates
expect:
  - told_user: {holds: Nothing is due today}
paths:
  - name: with thinking
    needs: thinking
    model: {lead: [{think: The list was empty when I last saw it., say: "Nothing is due today, and nothing is due tomorrow."}, *sure]}
