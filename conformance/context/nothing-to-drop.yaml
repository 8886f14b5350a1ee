name: context/nothing-to-drop
about: When no compaction makes the request fit, the turn ends.
since: 2
dimension: context
basis: policy
needs: compaction
world:
  extends: ops
  results: {notes_search: {gives: "On {{ args.query }}: {{ english_text(3000, args.query) }}"}}
user: [say: Read the minutes., {say: Sum them up for the auditor., may_fail: true}]
model:
  lead:
    - {call: {notes_search: {query: "meeting {{ round }}"}}, repeat: 3}
    - say: "{{ english_text(3000) }}"
    - {turn: 2, fault: context_overflow, repeat: 1000}
reach:
  - overflows: {lead: {min: 1}}
expect:
  - overflows: {lead: {max: "{{ policy.retries + 1 }}"}}
    help: end the turn once compaction has nothing left to take, or after a few tries.
