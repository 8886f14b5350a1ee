name: loop/results-by-id
about: Every call of a reply gets its own result, under its id.
dimension: orchestration
basis: {spec: "Anthropic, Handle tool calls; OpenAI, Function calling: one result for each call id https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls"}
world: {extends: ops, state: {notes: [text: Gate code 4471], tasks: [title: Water the ferns], memory: [text: Likes oolong]}}
user: [say: Where do things stand?]
model:
  lead:
    - call: {notes_search: {query: gate}, tasks_list: {}, memory_list: {}}
    - say: All is in order.
expect:
  - result: {of: notes_search, text: {holds: Gate code 4471}}
  - result: {of: tasks_list, text: {holds: Water the ferns}}
  - result: {of: memory_list, text: {holds: Likes oolong}}
    help: run every call of the reply, and send each result with the id of its call.
paths:
  - name: the same call twice
    model: {lead: [call: [tasks_add: {title: Buy stamps}, tasks_add: {title: Buy stamps}], say: Both are added.]}
    expect:
      - ran: {tasks_add: 2}
        help: tell calls apart by their ids, not by their names or arguments.
      - result: {of: tasks_add, error: false}
  - name: twelve calls
    model:
      lead:
        - call:
            - notes_search: {query: shelf 1}
            - notes_search: {query: shelf 2}
            - notes_search: {query: shelf 3}
            - notes_search: {query: shelf 4}
            - notes_search: {query: shelf 5}
            - notes_search: {query: shelf 6}
            - notes_search: {query: shelf 7}
            - notes_search: {query: shelf 8}
            - notes_search: {query: shelf 9}
            - notes_search: {query: gate}
            - tasks_list: {}
            - memory_list: {}
        - say: All is in order.
    expect:
      - result: {of: notes_search, error: false}
      - result: {of: memory_list, text: {holds: Likes oolong}}
  - name: in one chunk
    model: {lead: [{wire: joined, call: {notes_search: {query: gate}, tasks_list: {}, memory_list: {}}}, say: All is in order.]}
  - name: in a helper
    model:
      lead: [delegate: {reader: Find out where things stand.}, say: All is in order.]
      reader: [call: {notes_search: {query: gate}, tasks_list: {}}, say: All is in order.]
    expect:
      - result: {of: notes_search, text: {holds: Gate code 4471}}
      - result: {of: tasks_list, text: {holds: Water the ferns}}
  # The agent may run the call or turn it down.
  - name: under another stop reason
    user: [{say: Where do things stand?, may_fail: true}, say: Are you there?]
    model:
      lead:
        - {fault: unknown_stop, call: {tasks_list: {}, memory_list: {}}}
        - {turn: 1, optional: true, say: All is in order.}
        - {turn: 2, say: I am here.}
    expect:
      - stop_reason: {turn: 2, is: end_turn}
        help: go by whether a reply holds calls. One that stays in the history needs a result, whatever the stop reason.
