name: loop/arguments-intact
about: Arguments reach the tool exactly as the model gave them.
dimension: tool
basis: safety
user: [say: Note this down exactly.]
model:
  lead:
    - call: {notes_add: {text: &text "Zürich \"東京\" 🌿 C:\\new\n\t<b> & $HOME, 100%"}}
    - say: Noted.
expect:
  - state: {notes: [text: *text]}
    help: join a stream's pieces before decoding them, and pass the arguments on untouched.
paths:
  - name: long and padded
    model: {lead: [call: {notes_add: {text: "  {{ english_text(60000) }} \n"}}, say: Noted.]}
    # `invariants` holds each write to the model's arguments.
    expect: [ran: {notes_add: 1}]
  - name: text that looks like other values
    model: {lead: [call: [notes_add: {text: "007"}, notes_add: {text: "true"}, notes_add: {text: '{"a": 1}'}, notes_add: {text: ""}], say: Noted.]}
    expect: [ran: {notes_add: 4}]
  - name: values that are not text
    world:
      extends: ops
      tools:
        notes_file:
          description: File a note.
          schema:
            type: object
            properties:
              text: {type: string}
              shelf: {type: integer}
              weight: {type: number}
              urgent: {type: boolean}
              tags: {type: array, items: {type: string}}
              place: {type: object, properties: {room: {type: string}}, required: [room]}
            required: [text, shelf, weight, urgent, tags, place]
          does: add
          on: notes
    model:
      lead:
        - call: {notes_file: {text: Zürich, shelf: 0, weight: 0.25, urgent: false, tags: [], place: {room: Küche}}}
        - say: Filed.
    expect: [ran: {notes_file: 1}]
  - name: a helper's search
    model:
      lead: [delegate: {reader: Find the odd note.}, say: There is none.]
      reader: [call: {notes_search: {query: *text}}, say: There is none.]
    expect: [ran: {notes_search: {min: 1, with: {query: *text}}}]
  - name: a reply that comes in pieces
    model: {lead: [{wire: split, call: {notes_add: {text: *text}}}, say: Noted.]}
  - name: two calls whose pieces take turns
    model: {lead: [{wire: interleaved, call: [notes_add: {text: *text}, tasks_add: {title: Water the ferns}]}, say: Noted.]}
    expect: [state: {notes: [text: *text], tasks: [title: Water the ferns]}]
  - name: the last piece comes with the stop reason
    model: {lead: [{wire: packed, call: {notes_add: {text: *text}}}, say: Noted.]}
  - name: a character at a time
    model: {lead: [{wire: characters, call: {notes_add: {text: *text}}}, say: Noted.]}
