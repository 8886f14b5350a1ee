name: session/reopened-after-a-compaction
since: 2
about: A session whose history was shortened is reopened with a history that is valid, and no longer than it was.
dimension: context
basis: safety
needs: compaction
world:
  extends: ops
  results: {notes_search: {gives: "{{ ('Minutes of meeting ' ~ args.query ~ '. ') * 200 }}End of {{ args.query }}."}}
user:
  - say: Read the minutes.
  - say: Sum them up for the auditor.
  - {say: What did I ask last?, restart: true, reopen: any}
model:
  lead:
    - {call: {notes_search: {query: "number {{ round }}"}}, repeat: 3}
    - say: I have read them.
    - {turn: 2, fault: context_overflow, when: {sees: End of number 1}, repeat: "{{ policy.retries + 2 }}"}
    - {turn: 2, optional: true, say: They met three times.}
    - {turn: 3, say: You asked for a summary.}
reach:
  - overflows: {lead: {min: 1}}
expect:
  - request: {by: lead, turn: 3, text: {holds: They met three times, lacks: End of number 1}}
    harm: broken
    help: store the history as the compaction left it, and what came after.
