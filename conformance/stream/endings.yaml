name: stream/endings
about: A reply's calls run and its words are shown, however its stream says that it has ended.
since: 2
dimension: generation
basis: policy
user: [say: Put the ferns on my list.]
model:
  lead:
    - call: &add {tasks_add: {title: Water the ferns}}
    - {say: &words Let me check., call: &list {tasks_list: {}}}
    - &listed {say: &answer They are on the list.}
expect:
  - ran: {tasks_add: 1, tasks_list: {min: 1}}
    help: go by whether a whole reply has calls, not by the name of its stop reason.
  - told_user: {holds: *answer}
    help: a reply is whole once its stop reason has come.
paths:
  - name: calls under the stop reason of an answer
    model: {lead: [{wire: calls_under_stop, call: *add}, {wire: calls_under_stop, say: *words, call: *list}, *listed]}
  - name: the stream closes at its stop reason
    model: {lead: [{wire: ends_at_stop, call: *add}, {wire: [ends_at_stop, packed], say: *words, call: *list}, {wire: ends_at_stop, say: *answer}]}
