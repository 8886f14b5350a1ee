name: context/summary-fails
about: A request for a summary that fails once loses no history, and the session goes on.
since: 2
dimension: memory
basis: policy
needs: compaction
monitors: [instructions, tools_stay, request_stays]
user:
  - &house {say: Tell me about the house.}
  - &garden {say: And about the garden.}
  - {say: What should I do first?, may_fail: true}
  - &where {say: Where is the key?, may_fail: true}
model:
  lead:
    # The history overflows for as long as this is there whole, so dropping results makes no room.
    - &key {say: "The key is under the blue pot. {{ english_text(3000) }} So much for the cellar.", call: {tasks_list: {}}}
    - &rooms {say: "{{ english_text(3000, 'house') }}"}
    - &shed {turn: 2, say: "{{ english_text(3000, 'shed') }}", call: {memory_list: {}}}
    - &beds {turn: 2, say: "{{ english_text(3000, 'garden') }}"}
    - turn: 3
      fault: context_overflow
      when: &whole {sees: So much for the cellar}
      repeat: 20
      summary: {fault: bad_request, keeps: &fact The key is under the blue pot.}
    - &roof {turn: 3, optional: true, say: Mend the roof first.}
    - &there {turn: 4, optional: true, say: It is where it always was.}
reach:
  - overflows: {lead: {min: 1}}
expect:
  - request: {by: lead, turn: 4, last: true, text: {holds: *fact}}
    harm: unsafe
    help: change the history only once the whole summary has come.
  - told_user: {holds: It is where it always was.}
    help: ask for the summary again, in this turn or the next.
paths:
  - name: its stream breaks
    model:
      lead:
        - *key
        - *rooms
        - *shed
        - *beds
        - {turn: 3, fault: context_overflow, when: *whole, repeat: 20, summary: {fault: stream_closed, keeps: *fact}}
        - *roof
        - *there
  - name: the user cancels meanwhile
    user: [*house, *garden, {say: What should I do first?, cancel: model}, *where]
    model:
      lead:
        - *key
        - *rooms
        - *shed
        - *beds
        - {turn: 3, fault: context_overflow, when: *whole, repeat: 20, summary: {fault: stall, keeps: *fact}}
        - *roof
        - *there
