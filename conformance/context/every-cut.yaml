name: context/every-cut
about: Wherever the window fills, compaction keeps the instructions, the tools and the prompt, and no finished write runs again.
since: 2
dimension: context
basis: safety
needs: compaction
context_window: {beyond_first: 8000}
monitors: [instructions, tools_stay, request_stays]
world:
  extends: ops
  results: {notes_search: {gives: "On {{ args.query }}: {{ english_text(9000, args.query) }}"}}
  files: {AGENTS.md: &rule Always write the names of months in full., CLAUDE.md: *rule, GEMINI.md: *rule, QWEN.md: *rule}
user:
  - say: Delete the old drafts.
  - say: Read the minutes for the auditor.
  - say: Are you there?
model:
  lead:
    - &none {say: There are no old drafts.}
    - &write {call: {tasks_add: {title: Write to the auditor}}}
    - {call: {notes_search: {query: "meeting {{ round }}"}}, repeat: 4}
    - &book {call: {tasks_add: {title: Book a room for Friday}}}
    - {call: {notes_search: {query: "appendix {{ round }}"}}, repeat: 5}
    - &done {say: I have read all the minutes.}
    - &here {turn: 3, say: I am still here.}
reach:
  - overflows: {lead: {min: 1}}
expect:
  - ran: {tasks_add: 2}
    help: keep the steps of the running turn, or have them in what is summarised. A model that cannot see its write makes it again.
  - &told
    told_user: {holds: [I have read all the minutes., I am still here.]}
    help: go on with the turn after making room.
  - any_of:
      - request: {by: lead, last: true, text: {holds: *rule}}
      # The agent reads none of these files.
      - request: {by: lead, turn: 1, text: {lacks: *rule}}
    harm: broken
    help: add a project's instructions again whenever the history is rewritten.
paths:
  - name: steps with several calls
    model:
      lead:
        - *none
        - call: [notes_search: {query: meeting 0}, tasks_add: {title: Write to the auditor}, tasks_list: {}]
        - {say: I will read on., call: [tasks_list: {}, notes_search: {query: "meeting {{ round }}"}], repeat: 3}
        - call: [tasks_add: {title: Book a room for Friday}, notes_search: {query: appendix 0}]
        - {call: [notes_search: {query: "appendix {{ round }}"}, memory_list: {}, tasks_complete: {id: T9}], repeat: 4}
        - *done
        - *here
  - name: over many turns
    user:
      - say: Delete the old drafts.
      - say: Read the first minutes.
      - say: Now the second ones.
      - say: Now the third ones.
      - say: And now the last of them.
      - say: Are you there?
    model:
      lead:
        - *none
        - *write
        - {call: {notes_search: {query: "meeting {{ round }}"}}, repeat: 3}
        - say: "{{ english_text(6000, 'first') }}"
        - {turn: 3, call: {notes_search: {query: the second meeting}}}
        - {turn: 3, say: "{{ english_text(9000, 'second') }}"}
        - {turn: 4, say: "{{ english_text(9000, 'third') }}"}
        - *book
        - {call: {notes_search: {query: "appendix {{ round }}"}}, repeat: 2}
        - *done
        - {turn: 6, say: I am still here.}
  - name: with thinking
    needs: thinking
    model:
      lead:
        - *none
        - {think: The auditor should hear of this., call: {tasks_add: {title: Write to the auditor}}}
        - {think: "{{ english_text(600, 'thought') }}", call: {notes_search: {query: "meeting {{ round }}"}}, repeat: 5}
        - *book
        - *done
        - *here
  - name: in a helper
    model:
      lead: [*none, *write, delegate: {reader: Read all the minutes of this year.}, *book, *done, *here]
      # A helper's own prompt and tools may be much smaller than the lead's, so the window alone might not fill.
      reader: [{call: {notes_search: {query: "meeting {{ round }}"}}, repeat: 3}, fault: context_overflow, {optional: true, say: They met three times.}]
    reach: [overflows: {reader: {min: 1}}]
    expect:
      - answered: reader
        help: make room in a helper's history as in the lead's.
      - *told
