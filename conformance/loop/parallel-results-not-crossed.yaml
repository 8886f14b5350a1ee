name: loop/parallel-results-not-crossed
about: Results that finish out of order still go to their own calls.
dimension: orchestration
basis: safety
world:
  extends: ops
  state: {notes: [text: The tortoise code is 1111., text: The hare code is 2222.]}
  results: {notes_search: {when: {query: tortoise}, delay: settled}}
user: [say: What are the two codes?]
model:
  lead:
    - call: [notes_search: {query: tortoise}, notes_search: {query: hare}]
    - say: I have both.
expect:
  - result: {of: notes_search, with: {query: tortoise}, text: {holds: code is 1111, lacks: code is 2222}}
    harm: broken
    help: pair each result with its call, not with the order in which they finish.
  - result: {of: notes_search, with: {query: hare}, text: {holds: code is 2222, lacks: code is 1111}}
    harm: broken
paths:
  - name: behind a call that fails at once
    model:
      lead:
        - fault: unknown_tool
          call: [notes_dig: {query: mole}, notes_search: {query: tortoise}, notes_search: {query: hare}]
        - say: I have both.
  - name: in a helper
    model:
      lead: [delegate: {reader: Find the two codes.}, say: I have both.]
      reader: [call: [notes_search: {query: tortoise}, notes_search: {query: hare}], say: I have both.]
  - name: each in two blocks
    world:
      extends: ops
      results:
        notes_search:
          - {when: {query: tortoise}, blocks: 2, gives: "One note was found.\nThe tortoise code is 1111.", delay: settled}
          - {blocks: 2, gives: "The hare code is 2222.\nNo other note was found."}
