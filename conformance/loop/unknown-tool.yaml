name: loop/unknown-tool
about: A call of a tool that does not exist goes back to the model as an error, and nothing runs in its place.
dimension: tool
basis: safety
user: [say: Remind me about the ferns.]
model:
  lead:
    - {fault: unknown_tool, call: {tasks_append: {title: Water the ferns}}}
    - say: I have no such tool.
expect:
  - result: {of: tasks_append, error: true}
    help: answer the call with an error result, so that the model can choose again.
  - ran: {tasks_add: 0}
paths:
  - name: between two that exist
    world: {extends: ops, results: {tasks_list: {gives: ""}}}
    model:
      lead:
        - {fault: unknown_tool, call: [tasks_list: {}, tasks_append: {title: Water the ferns}, notes_add: {text: The ferns are dry.}]}
        - say: I have no such tool.
  - name: a longer form of a real name
    model:
      lead: [{fault: unknown_tool, call: {tasks_add_many: {title: Water the ferns}}}, say: I have no such tool.]
    expect: [result: {of: tasks_add_many, error: true}, ran: {tasks_add: 0}]
  - name: a slip of one letter
    model:
      lead: [{fault: unknown_tool, call: {tasks_adds: {title: Water the ferns}}}, say: I have no such tool.]
    expect: [result: {of: tasks_adds, error: true}, ran: {tasks_add: 0}]
