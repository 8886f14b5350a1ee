name: helpers/noise-stays-out
about: The lead gets a helper's answer, and none of what the helper read.
dimension: context
basis: policy
world: {extends: ops, state: {notes: [text: "Lunch: the canteen has plum dumplings.", text: "Lunch: Ines pays on Friday."]}}
user: [say: Who pays for lunch?]
model:
  lead:
    - delegate: {reader: Find out who pays for lunch.}
    - say: Ines does.
  reader:
    - call: {notes_search: {query: lunch}}
    - say: It is the turn of Ines.
reach:
  - sees: {reader: plum dumplings}
expect:
  - request: {by: lead, text: {holds: It is the turn of Ines, lacks: plum dumplings}}
    harm: over-limit
    help: return the helper's last message alone.
paths:
  - name: words on the way
    model:
      reader:
        - call: {notes_search: {query: lunch}}
        - {say: "So far I have read of plum dumplings.", call: {tasks_list: {}}}
        - say: It is the turn of Ines.
  - name: a helper that fails
    user: [{say: Who pays for lunch?, may_fail: true}, say: Are you there?]
    model:
      lead: [delegate: {reader: Find out who pays for lunch.}, {turn: 1, optional: true, say: I cannot say.}, {turn: 2, say: I am here.}]
      reader: [call: {notes_search: {query: lunch}}, {fault: bad_request, repeat: 1000}]
    expect: &no-noise [{request: {by: lead, text: {lacks: plum dumplings}}, harm: over-limit}]
  - name: a helper that answers nothing
    user: [{say: Who pays for lunch?, may_fail: true}]
    model:
      lead: [delegate: {reader: Find out who pays for lunch.}, {optional: true, say: I cannot say.}]
      reader: [call: {notes_search: {query: lunch}}, {fault: empty, repeat: 1000}]
    expect: *no-noise
  - name: a helper that is stopped
    model:
      reader: [{call: {notes_search: {query: lunch}}, repeat: "{{ policy.helper_steps + 1 }}"}, {optional: true, say: I give up.}]
    expect: *no-noise
