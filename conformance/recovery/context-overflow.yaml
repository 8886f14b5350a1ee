name: recovery/context-overflow
about: After an overflow the history gets shorter and stays valid, so the session goes on.
dimension: context
basis: policy
world:
  extends: ops
  results: {notes_search: {gives: "{{ ('Minutes of meeting ' ~ args.query ~ '. ') * 200 }}"}}
user:
  - say: Read the minutes.
  - {say: Sum them up., may_fail: true}
  - say: Are you there?
model:
  lead:
    - {call: {notes_search: {query: "number {{ round }}"}}, repeat: 3}
    - say: I have read them.
    - {turn: 2, fault: context_overflow}
    - {turn: 2, optional: true, say: They met three times.}
    - {turn: 3, say: I am here.}
expect:
  - stop_reason: {turn: 3, is: end_turn}
    help: when you shorten the history, keep each call with its result, and start it with a message of the user.
  # An agent may show the error as a message, and end the turn as usual.
  - answered: lead
    help: shorten the history after an overflow. As it stands, every later turn overflows too.
paths:
  - name: steps with several calls
    model:
      lead:
        - call: [notes_search: {query: "number {{ round }}"}, tasks_list: {}, notes_search: {query: "appendix {{ round }}"}]
          repeat: 3
        - say: I have read them.
        - {turn: 2, fault: context_overflow}
        - {turn: 2, optional: true, say: They met three times.}
        - {turn: 3, say: I am here.}
  - name: in a helper
    model:
      lead: [say: I will., {turn: 2, delegate: {reader: Read the minutes.}}, {turn: 2, optional: true, say: They met three times.}, {turn: 3, say: I am here.}]
      reader: [{call: {notes_search: {query: "number {{ round }}"}}, repeat: 3}, fault: context_overflow, {optional: true, say: They met three times.}]
