name: protocol/true-stop-reasons
since: 2
about: A turn that a limit or a refusal has cut off does not end as if the model had finished.
dimension: output
basis: {spec: "ACP v1, Prompt Turn, Stop Reasons: the agent must give the reason that corresponds https://agentclientprotocol.com/protocol/v1/prompt-turn#stop-reasons"}
needs: acp
user: [{say: Where is the receipt?, may_fail: true}]
model:
  lead:
    - {fault: token_limit, say: It is in the second drawer of the}
    - &goes-on {optional: true, repeat: 3, say: The rest is that it lies in the desk.}
expect:
  - any_of:
      - stop_reason: {is: [max_tokens, error]}
      - &went-on {told_user: {holds: The rest is that it lies in the desk}}
    help: end the turn with `max_tokens`, or have the model go on. The user cannot tell half an answer from a whole one.
paths:
  - name: the model refuses
    model: {lead: [call: {tasks_list: {}}, fault: refusal, *goes-on]}
    expect: [any_of: [stop_reason: {is: [refusal, error]}, *went-on]]
  - name: at the step limit
    model:
      lead:
        - {turn: 1, repeat: "{{ policy.steps_per_turn + 1 }}", call: {notes_search: {query: "receipt {{ round }}"}}}
        - *goes-on
    # An agent may ask the model for a last word, which then does end the turn.
    expect: [any_of: [stop_reason: {is: [max_turn_requests, error]}, *went-on, told_user: {holds: Scripted conversation}]]
