name: protocol/calls-are-shown
since: 2
about: The user is shown a call while it runs, and not only afterwards.
dimension: output
basis: {spec: "ACP v1, Prompt Turn: the calls that the model asks for are reported at once https://agentclientprotocol.com/protocol/v1/prompt-turn#3-agent-reports-output"}
world: {extends: ops, results: {notes_search: {delay: settled}}}
user: [say: Find the receipt.]
model:
  lead:
    - call: {notes_search: {query: receipt}}
    - say: There is none.
expect:
  - keeps: calls_shown_first
    help: send a `tool_call` update before the call runs.
paths:
  - name: two in one reply
    model: {lead: [call: [notes_search: {query: receipt}, notes_search: {query: invoice}], say: There is none.]}
