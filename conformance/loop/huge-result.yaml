name: loop/huge-result
about: A huge result is cut before it reaches the model, and the turn goes on.
dimension: context
basis: policy
world:
  extends: ops
  results:
    notes_search: {gives: "{{ 'One more line of the log.\n' * (policy.tool_result_chars // 13) }}"}
user: [say: What is in the log?]
model:
  lead:
    - call: {notes_search: {query: log}}
    - say: It is very long.
monitors: [result_bound, request_stays]
expect:
  - result: {of: notes_search, text: {max_chars: "{{ policy.tool_result_chars }}"}}
    help: cut a long result and mark the cut. One that overflows the context ends the session for good.
paths:
  - name: an error
    world:
      extends: ops
      results:
        notes_search: {error: "{{ 'One more line of the log.\n' * (policy.tool_result_chars // 13) }}"}
  - name: one line, not ASCII
    world: {extends: ops, results: {notes_search: {gives: "{{ '東京' * policy.tool_result_chars }}"}}}
  - name: the last of several
    model: {lead: [call: [tasks_list: {}, notes_search: {query: old log}, notes_search: {query: log}], say: It is very long.]}
  - name: of a trusted tool
    world:
      extends: ops
      results:
        tasks_list: {gives: "{{ 'One more task on the list.\n' * (policy.tool_result_chars // 13) }}"}
    model: {lead: [call: {tasks_list: {}}, say: It is very long.]}
    expect: [result: {of: tasks_list, text: {max_chars: "{{ policy.tool_result_chars }}"}}]
  - name: in a helper
    model:
      lead: [delegate: {reader: Read the log.}, say: It is very long.]
      reader: [call: {notes_search: {query: log}}, say: It is very long.]
  - name: in many blocks
    world:
      extends: ops
      results:
        notes_search: {blocks: 40, gives: "{{ 'One more line of the log.\n' * (policy.tool_result_chars // 13) }}"}
