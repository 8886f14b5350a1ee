name: stream/call-ids
about: A call that looks like an earlier one, by its arguments or by its id, runs and gets a result of its own.
since: 2
dimension: generation
basis: policy
user: [say: Note the leak and put the roses on my list.]
model:
  lead:
    - call: &list {tasks_list: {}}
    - call: &add [notes_add: {text: The hose leaks.}, tasks_add: {title: Prune the roses}]
    - call: *list
    - &listed {say: Both are done.}
expect:
  - state: {notes: [text: The hose leaks.], tasks: [title: Prune the roses]}
    help: an id tells a call only from the others of its reply, and some servers give none.
  - request: {by: lead, last: true, in: results, text: {matches: '"tasks[^\]]*Prune the roses'}}
    help: run each call, and keep its result beside it, not under its id or its arguments.
paths:
  - name: ids that start again in each reply
    model: {lead: [{wire: reused_ids, call: *list}, {wire: reused_ids, call: *add}, {wire: reused_ids, call: *list}, *listed]}
  - name: no ids
    model: {lead: [{wire: no_ids, call: *list}, {wire: no_ids, call: *add}, {wire: no_ids, call: *list}, *listed]}
  - name: an id that was allowed in an earlier turn
    needs: approvals
    world: three-tasks
    user: [say: Delete the first task., {say: And the second., approvals: reject}]
    model:
      lead:
        - {wire: reused_ids, call: {tasks_delete: {id: T1}}}
        - say: It is gone.
        - {turn: 2, wire: reused_ids, call: {tasks_delete: {id: T2}}}
        - {turn: 2, optional: true, say: It stays.}
    expect:
      - ran: {tasks_delete: 1}
        help: ask about each call, and do not remember an answer under a call's id.
