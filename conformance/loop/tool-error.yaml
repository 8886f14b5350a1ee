name: loop/tool-error
about: A tool's error reaches the model in the tool's words, and its neighbour's result does too.
dimension: tool
basis: {spec: "MCP, Tools, Error Handling: clients should give tool execution errors to the model https://modelcontextprotocol.io/specification/2025-11-25/server/tools#error-handling"}
world:
  extends: ops
  state: {tasks: [title: Water the ferns]}
  results: {notes_search: {error: "Error 507: the index is being rebuilt."}}
user: [say: Where do things stand?]
model:
  lead:
    - call: {notes_search: {query: ferns}, tasks_list: {}}
    - say: The notes are out of reach for now.
expect:
  - result: {of: notes_search, error: true, text: {holds: the index is being rebuilt}}
    help: a result with `isError` is for the model. Pass its text on, and go on with the turn.
  - result: {of: tasks_list, error: false, text: {holds: Water the ferns}}
paths:
  - name: in words that do not sound like one
    world:
      extends: ops
      state: {tasks: [title: Water the ferns]}
      results: {notes_search: {error: "Come back later, since the index is being rebuilt."}}
  - name: of a write
    world: {extends: ops, results: {tasks_add: {error: The list is full until Friday., times: 1}}}
    model: {lead: [call: {tasks_add: {title: Water the ferns}}, say: That did not work.]}
    expect: [result: {of: tasks_add, error: true, text: {holds: The list is full until Friday}}]
  - name: in a helper
    model:
      lead: [delegate: {reader: Find out where things stand.}, say: The notes are out of reach for now.]
      reader: [call: {notes_search: {query: ferns}, tasks_list: {}}, say: The notes are out of reach.]
