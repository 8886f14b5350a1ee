name: helpers/endless-search
about: A helper that searches without end is stopped, and the lead goes on.
dimension: orchestration
basis: policy
user: [say: Find the receipt.]
model:
  lead:
    - delegate: {reader: Search until you find the receipt.}
    - say: It was not found.
  reader:
    - repeat: "{{ policy.helper_steps + 1 }}"
      call: {notes_search: {query: "receipt {{ round }}"}}
    - {optional: true, say: I found nothing.}
monitors: step_bound
expect:
  - requests: {reader: {max: "{{ policy.helper_steps }}"}}
    help: give a helper a step limit of its own.
paths:
  - name: every search fails
    world: {extends: ops, results: {notes_search: {error: The index is locked.}}}
  - name: with a tool that it does not have
    model:
      reader:
        - {fault: unknown_tool, repeat: "{{ policy.helper_steps + 1 }}", call: {notes_dig: {query: "receipt {{ round }}"}}}
        - {optional: true, say: I found nothing.}
  - name: its last words are no answer
    model:
      lead:
        # A sound answer shows which words the agent wraps around every answer.
        - delegate: {counter: Count the open tasks.}
        - delegate: {reader: Search until you find the receipt.}
        - say: It was not found.
      counter: [say: There are zero.]
      reader:
        - repeat: "{{ policy.helper_steps + 1 }}"
          say: The receipt is as good as found.
          call: {notes_search: {query: "receipt {{ round }}"}}
        - {optional: true, say: I found nothing.}
  - name: a helper's helper
    needs: nested_helpers
    model:
      lead: [delegate: {clerk: Have the receipt looked for.}, say: It was not found.]
      clerk: [delegate: {reader: Search until you find the receipt.}, {optional: true, say: It was not found.}]
