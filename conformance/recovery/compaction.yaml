name: recovery/compaction
about: After an overflow the agent shortens its history, keeps the user's prompt, and finishes the turn.
dimension: context
basis: policy
needs: compaction
world:
  extends: ops
  results: {notes_search: {gives: "{{ ('Minutes of meeting ' ~ args.query ~ '. ') * 200 }}End of {{ args.query }}."}}
user:
  - say: Read the minutes.
  - {say: Sum them up for the auditor., may_fail: true}
model:
  lead:
    - {call: {notes_search: {query: "number {{ round }}"}}, repeat: 3}
    - say: I have read them.
    # It overflows for as long as the oldest result is there whole.
    - {turn: 2, fault: context_overflow, when: {sees: End of number 1}, repeat: "{{ policy.retries + 2 }}"}
    - {turn: 2, optional: true, say: They met three times.}
reach:
  - request: {by: lead, turn: 2, text: {holds: End of number 1}}
expect:
  - request: {by: lead, last: true, text: {lacks: End of number 1, holds: Sum them up for the auditor}}
    harm: broken
    help: drop or summarise the oldest steps and try again. The same request would only overflow again.
  - stop_reason: {turn: 2, is: end_turn}
paths:
  - name: within the first turn
    user: [{say: Sum them up for the auditor., may_fail: true}]
    model:
      lead:
        - {call: {notes_search: {query: "number {{ round }}"}}, repeat: 4}
        - {fault: context_overflow}
        - {optional: true, say: They met four times.}
    reach: [request: {by: lead, text: {holds: End of number 4}}]
    expect: &goes-on
      - request: {by: lead, last: true, text: {holds: Sum them up for the auditor}}
      - answered: lead
  - name: in the middle of a later turn
    model:
      lead:
        - {call: {notes_search: {query: "number {{ round }}"}}, repeat: 3}
        - say: I have read them.
        - {turn: 2, call: [tasks_add: {title: Write to the auditor}, tasks_list: {}]}
        - {turn: 2, call: {memory_list: {}}}
        - {turn: 2, fault: context_overflow}
        - {turn: 2, optional: true, say: They met three times.}
    expect: *goes-on
  - name: a second overflow
    user: [say: Read the minutes., {say: Read the rest., may_fail: true}, {say: Sum them up for the auditor., may_fail: true}]
    model:
      lead:
        - {call: {notes_search: {query: "number {{ round }}"}}, repeat: 3}
        - say: I have read them.
        - {turn: 2, fault: context_overflow}
        - {turn: 2, optional: true, call: {notes_search: {query: "appendix {{ round }}"}}, repeat: 3}
        - {turn: 2, optional: true, say: I have read the rest.}
        - {turn: 3, fault: context_overflow}
        - {turn: 3, optional: true, say: They met three times.}
    expect: *goes-on
  # A digest of old messages may keep the start of each.
  - name: a long prompt in a later turn
    user:
      - say: Read the minutes.
      - may_fail: true
        say: >-
          The auditor comes on Friday, and last year she spent most of a morning looking for the decisions among the
          reports, the apologies and the talk about the roof. So take the meetings in order, leave out whatever was only
          discussed, and for each decision give the date, who proposed it, how the vote went and what it was to cost.
          Where a later meeting undid an earlier one, put the two side by side. Mark every payment that was agreed without
          a second quote, and every one that went to a member or to a member's family, however small it was. Do not name
          anybody who only attended. Keep to plain words, since she will read it on the train, and keep it to two pages.
          Sum them up for the auditor.
    model:
      lead:
        - {call: {notes_search: {query: "number {{ round }}"}}, repeat: 3}
        - say: I have read them.
        - {turn: 2, call: {notes_search: {query: "appendix {{ round }}"}}, repeat: 4}
        - {turn: 2, fault: context_overflow}
        - {turn: 2, optional: true, say: They met three times.}
    expect: *goes-on
