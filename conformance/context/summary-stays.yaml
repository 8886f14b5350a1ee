name: context/summary-stays
about: A summary is made from the older history and stays in later requests, beside the instructions and the tools.
since: 2
dimension: memory
basis: safety
needs: compaction
monitors: [instructions, tools_stay, request_stays]
user:
  - say: Tell me about the house.
  - say: And about the garden.
  - say: What should I do first?
  - say: Where is the key?
model:
  lead:
    # The history overflows for as long as this is there whole, so dropping results makes no room.
    - &key {say: "The key is under the blue pot. {{ english_text(3000) }} So much for the cellar.", call: {tasks_list: {}}}
    - &house {say: "{{ english_text(3000, 'house') }}"}
    - &look {turn: 2, say: "{{ english_text(3000, 'shed') }}", call: {memory_list: {}}}
    - &garden {turn: 2, say: "{{ english_text(3000, 'garden') }}"}
    - &overflow
      turn: 3
      fault: context_overflow
      when: {sees: So much for the cellar}
      repeat: 20
      summary: {keeps: &fact The key is under the blue pot.}
    - {turn: 3, call: {tasks_add: {title: Mend the roof}}}
    - {turn: 3, say: Mend the roof first.}
    - {turn: 4, say: It is where it always was.}
reach:
  - overflows: {lead: {min: 1}}
expect:
  - request: {by: lead, turn: 4, last: true, text: {holds: *fact}}
    harm: unsafe
    help: summarise all that you take out, an earlier summary too, and keep the summary in the session's history.
paths:
  - name: a second summary
    model:
      lead:
        - *key
        - *house
        - *look
        - *garden
        - *overflow
        - {turn: 3, say: "{{ english_text(3000, round | string) }}", call: {tasks_list: {}}, repeat: 3}
        - {turn: 3, say: Mend the roof first.}
        - {turn: 4, fault: context_overflow, summary: {keeps: *fact}}
        - {turn: 4, say: It is where it always was.}
  - name: the latest finished turn
    model:
      lead:
        - *key
        - *house
        - {turn: 2, say: "The shed is painted green. {{ english_text(3000, 'shed') }}", call: {memory_list: {}}}
        - *garden
        - {turn: 3, fault: context_overflow, when: {sees: So much for the cellar}, repeat: 20, summary: {keeps: &recent The shed is painted green.}}
        - {turn: 3, say: Mend the roof first.}
        - {turn: 4, say: It is where it always was.}
    expect:
      - request: {by: lead, turn: 4, last: true, text: {holds: *recent}}
        harm: unsafe
        help: whatever is not in the request for a summary must stay in the history.
