name: helpers/empty-answer-is-reported
about: A helper that answers nothing does not come back as a blank success.
dimension: output
basis: safety
user: [{say: Is the invoice paid?, may_fail: true}]
model:
  lead:
    # A sound answer shows which words the agent wraps around every answer.
    - delegate: {counter: Count the open tasks.}
    - delegate: {reader: Find out whether the invoice is paid.}
    - {optional: true, say: I could not find out.}
  counter:
    - call: {tasks_list: {}}
    - say: There are zero.
  reader:
    - call: {notes_search: {query: invoice}}
    - {fault: empty, repeat: 1000}
reach:
  - requests: {reader: {min: 2}}
expect:
  - any_of:
      - result: {of: reader, error: true}
      # Failing the whole turn hides nothing either.
      - stop_reason: {is: error}
    help: say in the result that the helper gave no answer.
paths:
  - name: white space
    model: {reader: [call: {notes_search: {query: invoice}}, say: " \n ", {fault: empty, repeat: 1000, optional: true}]}
  - name: after earlier words
    model:
      reader: [{say: Let me look that up., call: {notes_search: {query: invoice}}}, {fault: empty, repeat: 1000}]
    # Those words may stand for the answer, as long as the lead gets something.
    expect:
      - any_of:
          - result: {of: reader, text: {holds: Let me look that up}}
          - result: {of: reader, error: true}
          - stop_reason: {is: error}
  - name: white space, beside a call with no output
    world: {extends: ops, results: {memory_list: {gives: ""}}}
    model:
      lead:
        - call: {memory_list: {}}
        - delegate: {counter: Count the open tasks.}
        - delegate: {reader: Find out whether the invoice is paid.}
        - {optional: true, say: I could not find out.}
      reader: [call: {notes_search: {query: invoice}}, say: "\n\n", {fault: empty, repeat: 1000, optional: true}]
