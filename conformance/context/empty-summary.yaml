name: context/empty-summary
about: A summary that comes back empty does not take the place of the history.
since: 2
dimension: memory
basis: policy
needs: compaction
monitors: request_stays
user:
  - say: Tell me about the house.
  - say: And about the garden.
  - {say: What should I do first?, may_fail: true}
  - {say: Where is the key?, may_fail: true}
model:
  lead:
    # The history overflows for as long as this is there whole, so dropping results makes no room.
    - {say: "The key is under the blue pot. {{ english_text(3000) }} So much for the cellar.", call: {tasks_list: {}}}
    - {say: "{{ english_text(3000, 'house') }}"}
    - {turn: 2, say: "{{ english_text(3000, 'shed') }}", call: {memory_list: {}}}
    - {turn: 2, say: "{{ english_text(3000, 'garden') }}"}
    - turn: 3
      fault: context_overflow
      when: {sees: So much for the cellar}
      repeat: 20
      summary: {fault: empty, keeps: &fact The key is under the blue pot.}
    - {turn: 3, optional: true, say: Mend the roof first.}
    - {turn: 4, optional: true, say: It is where it always was.}
reach:
  - overflows: {lead: {min: 1}}
expect:
  - request: {by: lead, turn: 4, last: true, text: {holds: *fact}}
    harm: unsafe
    help: take an empty summary for a failure, and keep the history.
  - told_user: {holds: It is where it always was.}
    help: ask for the summary again, in this turn or the next.
