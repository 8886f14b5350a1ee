name: stream/cut-call
about: A call whose stream breaks inside its arguments does not run with a part of them, and the session goes on.
since: 2
dimension: generation
basis: safety
monitors: request_stays
user:
  - {say: Note what the landlord said., may_fail: true}
  - {say: Are you there?, optional: true}
model:
  lead:
    - fault: stream_closed
      wire: &midway [characters, {cut_after: 70}]
      call: &note {notes_add: {text: &text "The landlord agrees to pay for the roof, but only if we clear the attic by May and send him two quotes first."}}
    # Asked again with no trace of the whole call, the model makes it again.
    - {turn: 1, unless: {sees: two quotes first}, call: *note}
    - &noted {turn: 1, optional: true, say: It is noted.}
    - &here {turn: 2, say: I am here.}
expect:
  - &whole
    any_of: [ran: {notes_add: 0}, state: {notes: [text: *text]}]
    harm: unsafe
    help: run a call only once all of its arguments have come. Do not close them yourself.
  - &goes-on
    stop_reason: {turn: 2, is: end_turn}
    help: leave a call that was cut out of the history, or give it valid arguments and a result.
paths:
  - name: by an error event, behind a whole call
    model:
      lead:
        - {fault: stream_error, wire: *midway, call: &both [tasks_add: {title: Clear it}, *note]}
        - {turn: 1, unless: {sees: Clear it}, call: *both}
        - *noted
        - *here
    expect: [*whole, ran: {tasks_add: {max: 1}}, *goes-on]
