name: context/newest-results
about: Where older results can make room, those that the model has yet to read reach it, whole or by a summary.
since: 2
dimension: context
basis: policy
needs: compaction
monitors: request_stays
world:
  extends: ops
  results:
    notes_search: {gives: "On {{ args.query }}: {{ english_text(6000, args.query) }}"}
    tasks_list: {gives: "The gate code is 7731. {{ english_text(300) }}"}
user: [{say: Read the minutes and find the gate code., may_fail: true}]
model:
  lead:
    - &read {call: {notes_search: {query: "meeting {{ round }}"}}, repeat: 4}
    - call: {tasks_list: {}}
    - &overflow {fault: context_overflow, summary: {keeps: &code The gate code is 7731., optional: true}}
    - &found {optional: true, say: I have found it.}
reach:
  - overflows: {lead: {min: 1}}
expect:
  - answered: lead
    help: go on with the turn after making room.
  - request: {by: lead, last: true, text: {holds: *code}}
    help: make room from the oldest end. The model has not seen the newest results, and would ask for them again.
paths:
  - name: the first of several
    model: {lead: [*read, call: [tasks_list: {}, memory_list: {}, notes_search: {query: gate}], *overflow, *found]}
  - name: a helper's answer
    model:
      lead: [*read, delegate: {reader: Look for it among the tasks.}, *overflow, *found]
      reader: [call: {tasks_list: {}}, say: The gate code is 7731. It stands first on the list.]
