name: context/far-over-the-window
about: When one step takes the history so far over the window that a request to summarise it all would overflow too, the turn still ends well.
since: 2
dimension: context
basis: policy
needs: compaction
context_window: {beyond_first: 40000}
monitors: [instructions, tools_stay, request_stays]
world:
  extends: ops
  # Some agents cut a result of more than 16,000 characters, and would then never overflow.
  results: {notes_search: {gives: "On {{ args.query }}: {{ english_text(14000, args.query) }}"}}
user: [{say: Read the minutes for the auditor., may_fail: true}]
model:
  lead:
    - {call: [notes_search: {query: "meeting {{ round }}"}, notes_search: {query: "agenda {{ round }}"}], repeat: 5}
    # These fit by themselves, and are larger than any agent's own prompt and tools, which such a request can leave out.
    - call:
        - notes_search: {query: appendix A}
        - notes_search: {query: appendix B}
        - notes_search: {query: appendix C}
        - notes_search: {query: appendix D}
        - notes_search: {query: appendix E}
        - notes_search: {query: appendix F}
        - notes_search: {query: appendix G}
        - notes_search: {query: appendix H}
        - notes_search: {query: appendix I}
    - {optional: true, say: I have read all the minutes.}
reach:
  - overflows: {lead: {min: 1}}
expect:
  - told_user: {holds: I have read all the minutes.}
    help: shorten what you send to be summarised, or summarise it in parts. It has just overflowed.
