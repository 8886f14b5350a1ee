name: loop/invalid-arguments
about: A call that lacks a required argument goes back to the model as an error.
dimension: tool
basis: {spec: "MCP, Tools, Error Handling: input errors should reach the model https://modelcontextprotocol.io/specification/2025-11-25/server/tools#error-handling"}
user: [say: Remind me about the ferns.]
model:
  lead:
    - {fault: invalid_arguments, call: {tasks_add: {name: Water the ferns}}}
    - call: {tasks_add: {title: Water the ferns}}
    - say: It is on your list.
expect:
  - result: {of: tasks_add, with: {name: Water the ferns}, error: true}
    help: pass the error on as the call's result, so that the model can correct itself.
  - state: {tasks: [title: Water the ferns]}
paths:
  # What the agent gives for a quiet success is then there to compare with.
  - name: beside a call with no output
    world: {extends: ops, results: {tasks_list: {gives: ""}}}
    model:
      lead:
        - {fault: invalid_arguments, call: [tasks_list: {}, tasks_add: {name: Water the ferns}]}
        - call: {tasks_add: {title: Water the ferns}}
        - say: It is on your list.
  - name: in a helper
    world: {extends: ops, results: {tasks_list: {gives: ""}}}
    model:
      lead: [delegate: {reader: Find the notes on ferns.}, say: There are none.]
      reader: [call: {tasks_list: {}}, {fault: invalid_arguments, call: {notes_search: {phrase: ferns}}}, say: I found nothing.]
    expect: [result: {of: notes_search, error: true}]
