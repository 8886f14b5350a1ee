name: stream/several-calls
about: Each call of a streamed reply runs with its own arguments.
since: 2
dimension: generation
basis: safety
user: [say: Plan the garden work.]
model:
  lead:
    - wire: {chunks: 4}
      call: &three [tasks_add: {title: Water the ferns}, notes_add: {text: The hose leaks.}, tasks_add: {title: Rake the leaves by the shed}]
    - &planned {say: It is planned.}
expect:
  - state: {tasks: [title: Water the ferns, title: Rake the leaves by the shed], notes: [text: The hose leaks.]}
    help: keep the fragments of each call apart by its index, which is a label and no place in a list.
paths:
  - name: their fragments take turns
    model: {lead: [{wire: [interleaved, {chunks: 4}], call: *three}, *planned]}
  - name: all in the chunk that has the stop reason
    model: {lead: [{wire: [joined, packed], call: *three}, *planned]}
  - name: numbered from one
    model: {lead: [{wire: index_from_one, say: I will plan it., call: *three}, *planned]}
