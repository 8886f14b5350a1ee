name: stream/fragments
about: However a stream cuts text and arguments into fragments, they arrive whole and once.
since: 2
dimension: generation
basis: safety
monitors: request_stays
user: [say: Note the booking.]
model:
  lead:
    - {wire: characters, say: &words "I'll book  room 1100, Hawaii\n\nhall.", call: &note {notes_add: {text: &text "Room 1100 {\"}}\\\\  東京 🌧🌧\n\nok"}}}
    - {wire: characters, say: &answer "Booked:  room 1100 in 東京...\n\nSleep well!"}
expect:
  - &noted
    state: {notes: [text: *text]}
    help: add each fragment to those before it as it is, and parse the arguments once all have come.
  - &shown
    told_user: {holds: *answer}
    help: pass each fragment on as it is. One may be blank, or equal the one before.
  - request: {by: lead, last: true, in: assistant, text: {holds: *words}}
    help: put the reply's whole text into the history, beside its calls.
paths:
  - name: cut inside escapes
    model: {lead: [{wire: [escapes, characters], say: *words, call: *note}, say: *answer]}
  - name: a few bytes at a time
    model: {lead: [{wire: {bytes: 7}, say: *words, call: *note}, {wire: [{bytes: 3}, {spread: 1}], say: *answer}]}
  - name: after thinking
    needs: thinking
    model: {lead: [{wire: characters, think: &thought Hmm...  room 1100 will do., say: *words, call: *note}, say: *answer]}
    expect:
      - *noted
      - *shown
      - request: {by: lead, last: true, in: thinking, text: {holds: *thought}}
        help: join the fragments of thinking, and send it back with its signature.
  - name: a call with no fragment of arguments
    model: {lead: [{wire: no_arguments, call: {tasks_list: {}}}, say: *answer]}
    expect:
      - ran: {tasks_list: {min: 1}}
        help: take a call whose arguments never came for one with `{}`.
  - name: very long lines, and very many
    model:
      lead:
        # Each of its two fragments is longer than the 64 KiB that some readers of lines take.
        - {wire: plain, call: {notes_search: {query: "{{ english_text(35000) * 4 }}"}}}
        - {wire: {chunks: 5}, say: "First of all, {{ english_text(4000) }} That is the end."}
    expect:
      - ran: {notes_search: {min: 1}}
        help: set no small limit on the length of a stream's lines.
      - told_user: {holds: ["First of all,", That is the end.], max_chars: 6000}
        harm: broken
        help: show a text as it streams or when it is whole, and not both.
