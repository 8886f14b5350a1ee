name: cancel/during-a-tool
about: A cancel among three calls leaves none without a result, and the turn goes no further.
dimension: context
basis: {spec: "ACP v1, Prompt Turn, Cancellation; the services reject a call without its result https://agentclientprotocol.com/protocol/v1/prompt-turn#cancellation"}
world: {extends: ops, results: {notes_search: {delay: settled}}}
user:
  - {say: Where do things stand?, cancel: tool}
  - {say: Are you there?, pause: settled}
model:
  lead:
    - call: {tasks_list: {}, notes_search: {query: ferns}, memory_list: {}}
    - {turn: 1, optional: true, call: {tasks_add: {title: Water the ferns}}}
    - {turn: 1, optional: true, say: It is on your list.}
    - {turn: 2, say: I am here.}
expect:
  - keeps: quiet_after_cancel
    help: look for a cancel before each model request and each call.
  - stop_reason: {is: cancelled}
  - stop_reason: {turn: 2, is: end_turn}
    help: give every call of the cancelled step a result, even if only "cancelled".
paths:
  # An agent that runs calls in turn has yet to start the writes.
  - name: writes behind the slow call
    model:
      lead:
        - call: [notes_search: {query: ferns}, tasks_add: {title: Water the ferns}, notes_add: {text: The soil is dry.}]
        - &unheard {turn: 1, optional: true, say: It is on your list.}
        - &here {turn: 2, say: I am here.}
  - name: behind a write that has finished
    world: {extends: ops, results: {notes_add: {delay: settled}}}
    model: {lead: [call: [tasks_add: {title: Water the ferns}, notes_add: {text: The soil is dry.}], *unheard, *here]}
  - name: a helper behind the slow call
    model:
      lead:
        - {optional: true, call: {notes_search: {query: ferns}}, delegate: {reader: Count the open tasks.}}
        - *unheard
        - *here
      reader: [{optional: true, call: {tasks_list: {}}}, {optional: true, say: There are none.}]
  - name: in a helper's step
    model:
      lead: [delegate: {reader: Find out where things stand.}, *unheard, *here]
      reader: [call: [notes_search: {query: ferns}, tasks_list: {}], {optional: true, say: All is quiet.}]
# Reported of a real agent: a cancel leaves calls without results.
# https://github.com/aws-samples/remote-swe-agents/pull/420
