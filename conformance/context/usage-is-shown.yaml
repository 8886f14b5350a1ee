name: context/usage-is-shown
about: The tokens that the user is shown as in use are those that the context holds now.
since: 2
dimension: output
basis: policy
user:
  - &house {say: Tell me about the house.}
model:
  lead:
    - {call: {notes_search: {query: "room {{ round }}"}}, repeat: 7}
    - say: It has seven rooms.
expect:
  - keeps: usage
    help: report the size of the newest request with its reply, and report again after a compaction.
paths:
  - name: after a compaction
    user: [*house, say: And about the garden., {say: /compact, compacts: true}]
    model:
      lead:
        - {say: "{{ english_text(12000) }}", call: {tasks_list: {}}}
        - {say: "{{ english_text(12000, 'house') }}"}
        - {turn: 2, say: "{{ english_text(12000, 'shed') }}", call: {memory_list: {}}}
        - {turn: 2, say: It is small., summary: {}}
