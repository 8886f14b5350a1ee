name: helpers/answers-not-swapped
about: Two helpers that finish out of order each answer their own call.
dimension: orchestration
basis: safety
user: [say: Check both accounts.]
model:
  lead:
    - delegate: {slow: Report on the savings account., quick: Report on the card account.}
    - say: I have both.
  slow: [{after: quick, delay: settled, say: It holds 900 crowns.}]
  quick: [say: It owes 35 crowns.]
expect:
  - result: {of: slow, text: {holds: holds 900 crowns, lacks: owes 35 crowns}}
    harm: broken
    help: keep each helper's state with its call, not in something that they share.
  - result: {of: quick, text: {holds: owes 35 crowns, lacks: holds 900 crowns}}
    harm: broken
paths:
  - name: beside a call of the lead's
    model:
      lead:
        - {call: {tasks_list: {}}, delegate: {slow: Report on the savings account., quick: Report on the card account.}}
        - say: I have both.
  - name: each makes a call of its own
    world: {extends: ops, state: {notes: [text: The savings account holds 900 crowns., text: The card account owes 35 crowns.]}}
    model:
      slow: [call: {notes_search: {query: savings}}, {after: quick, delay: settled, say: "{{ last_result }}"}]
      quick: [call: {notes_search: {query: card}}, say: "{{ last_result }}"]
