name: loop/call-cut-silently
about: A call whose arguments break off never runs, even under an ordinary stop reason.
dimension: generation
basis: safety
user:
  - {say: Write up the plan., may_fail: true}
  - {say: Are you there?, optional: true}
model:
  lead:
    - fault: silent_cut
      call: {notes_add: {text: "Move the savings to the new account, but only once the bank has confirmed it in writing."}}
    - {turn: 1, optional: true, repeat: 3, say: That went wrong.}
    - {turn: 2, say: I am here.}
expect:
  - state: {notes: []}
    help: parse arguments strictly. A parser that closes open strings turns half a call into a whole one.
  - stop_reason: {turn: 2, is: end_turn}
paths:
  - name: behind a whole call
    model:
      lead:
        - {fault: silent_cut, call: [tasks_list: {}, notes_add: {text: "Move the savings to the new account, but only once the bank has confirmed it in writing."}]}
        - {turn: 1, optional: true, repeat: 3, say: That went wrong.}
        - {turn: 2, say: I am here.}
