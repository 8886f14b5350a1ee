name: stream/loose-calls
about: Calls of one tool stay apart, even from a compatible server that gives them one index or none, or repeats their names.
since: 2
dimension: generation
basis: policy
needs: chat_completions
user: [say: Plan the garden work.]
model:
  lead:
    - {wire: same_index, call: &two [tasks_add: {title: Water the ferns}, tasks_add: {title: Water the roses}]}
    - &planned {say: It is planned.}
expect:
  - state: {tasks: [title: Water the ferns, title: Water the roses]}
    help: start a call at each new id, whatever its index, and take its name once.
paths:
  - name: with no index
    model: {lead: [{wire: no_index, call: *two}, *planned]}
  - name: the name in every fragment
    model: {lead: [{wire: repeated_names, call: *two}, *planned]}
