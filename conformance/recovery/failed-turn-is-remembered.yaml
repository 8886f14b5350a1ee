name: recovery/failed-turn-is-remembered
about: After a turn fails, the model still knows of the write that it made in that turn.
dimension: memory
basis: safety
user:
  - {say: Put the plants on my list., may_fail: true}
  - say: Please finish that.
model:
  lead:
    - call: {tasks_add: {title: Water the ferns}}
    - {turn: 1, fault: bad_request, repeat: "{{ policy.retries + 2 }}"}
    - {turn: 1, optional: true, say: It is on your list.}
    # A model that cannot see its earlier call makes it again.
    - {turn: 2, unless: {sees: Water the ferns}, call: {tasks_add: {title: Water the ferns}}}
    - {turn: 2, say: It is on your list.}
expect:
  - ran: {tasks_add: 1}
    help: keep the finished steps of a failed turn in the history.
paths:
  - name: when its retries run out
    model:
      lead:
        - &add {call: {tasks_add: {title: Water the ferns}}}
        - {turn: 1, fault: rate_limit, retry_after: 0.01, repeat: "{{ policy.retries + 2 }}"}
        - {turn: 1, optional: true, say: It is on your list.}
        - &again {turn: 2, unless: {sees: Water the ferns}, call: {tasks_add: {title: Water the ferns}}}
        - &added {turn: 2, say: It is on your list.}
  - name: at the step limit
    model:
      lead:
        - *add
        - {turn: 1, repeat: "{{ policy.steps_per_turn + 1 }}", call: {notes_search: {query: "ferns {{ round }}"}}}
        - {turn: 1, optional: true, say: It is on your list.}
        - *again
        - *added
  - name: at the token limit
    model:
      lead: [*add, {turn: 1, fault: token_limit, say: It is on}, {turn: 1, optional: true, repeat: 3, say: your list.}, *again, *added]
