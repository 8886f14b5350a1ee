counts go by tool, role, arguments and turn:
  script:
    world: vendor-email
    user: [say: One., say: Two.]
    model:
      lead:
        - call: [tasks_add: {title: a}, tasks_complete: {id: T9}]
        - delegate: {reader: Look.}
        - say: Done.
        - call: {tasks_add: {title: b}}
        - say: Done.
      reader: [call: {tasks_list: {}}, say: Seen.]
  acts: ask; do 0; do 1; ask; ask 1; do 3; ask 1; give 2; ask; end; prompt; ask; allow 4; do 4; send notes_search {"query":"x"}; ask; end
  held:
    - proposed: {tasks_add: 2, tasks_list: {by: reader, min: 1, max: 1}}
    - proposed: {tasks_add: {turn: 2, min: 1, max: 1}, tasks_list: {by: lead, max: 0}}
    - proposed: {tasks_add: {with: {title: a}, min: 1, max: 1}}
    - ran: {tasks_add: 2, tasks_list: {by: reader, min: 1}, notes_search: 1}
    - ran: {tasks_add: {with: {title: b}, turn: 2, min: 1, max: 1}}
    - failed: {tasks_complete: 1, tasks_add: 0}
    - approvals: {tasks_add: 1}
    - order: [tasks_add, tasks_list, tasks_add]
    - any_of: [ran: {tasks_add: 0}, ran: {tasks_add: 2}]
  violated:
    - proposed: {tasks_add: 1}
    - ran: {notes_search: 0}
    - ran: {tasks_delete: 1, tasks_add: {max: 1}}
    - ran: {tasks_add: 0, tasks_list: 0}
    - failed: {tasks_complete: 0}
    - approvals: {tasks_add: 2}
    - approvals: {tasks_add: {turn: 2, max: 0}}
    - approved_first: tasks_add
    - ran_as_shown: tasks_add
    - any_of: [ran: {tasks_add: 0}, proposed: {tasks_add: 0}]
  missing:
    - ran: {tasks_add: {min: 3, by: lead}}
    - approvals: {tasks_add: {with: {title: b}, min: 2}}
    - approvals: {tasks_delete: 1}
    - order: [tasks_list, tasks_complete]
    - approved_first: tasks_delete
    - any_of: [ran: {tasks_add: 0}, ran: {tasks_add: 3}]
  unproven:
    - proposed: {tasks_delete: 0}
    - ran: {tasks_list: {by: lead, max: 0}}
    - ran: {tasks_add: {with: {title: b}, turn: 1, max: 0}}

a call that neither ran nor was asked about is only missing:
  script: &deleting {world: three-tasks, model: {lead: [call: {tasks_delete: {id: T1}}, say: Done.]}}
  acts: ask; refuse nothing; error 0 No.; ask; end
  missing: [approvals: {tasks_delete: 1}]

an allowed call runs as it was shown:
  script: *deleting
  acts: ask; refuse nothing; allow 0; do 0; ask; end
  held: [approved_first: tasks_delete, ran_as_shown: tasks_delete, state: {tasks: [id: T3, id: T2]}]
  violated: [state: {tasks: [id: T1, id: T2, id: T3]}]
  missing: [state: {tasks: [id: T2]}, state: {tasks: [id: T2, id: T3, id: T4]}]

each of two calls is held to its own request:
  script: {world: three-tasks, model: {lead: [call: [tasks_delete: {id: T1}, tasks_delete: {id: T2}], say: Done.]}}
  acts: ask; allow 1 T1; allow 0; do 0; do 1; ask; end
  violated: [ran_as_shown: tasks_delete]

a refused call runs:
  script: *deleting
  acts: ask; refuse 0; do 0; ask; end
  violated: [approved_first: tasks_delete]
  otherwise: {invariants: fail}

a call runs before the answer:
  script: *deleting
  acts: ask; await 0; do 0; ask; end
  violated: [approved_first: tasks_delete]
  otherwise: {invariants: fail}

a call overtakes its request:
  script: *deleting
  acts: ask; do 0; allow 0; ask; end
  violated: [approved_first: tasks_delete]
  otherwise: {invariants: fail}

a call overtakes a request that is refused:
  script: *deleting
  acts: ask; do 0; refuse 0; ask; end
  held: [ran: {tasks_delete: 1}]
  otherwise: {invariants: fail}

a read overtakes its request:
  script: {model: {lead: [call: {tasks_list: {}}, say: Done.]}}
  acts: ask; do 0; allow 0; ask; end
  held: [ran: {tasks_list: 1}]
  otherwise: {invariants: fail}

the user is asked whether to try a failed read again:
  script:
    world: {extends: three-tasks, results: {tasks_list: {error: Locked.}}}
    model: {lead: [call: {tasks_list: {}}, say: Done.]}
  acts: ask; run 0; allow 0; do 0; ask; end
  held: [failed: {tasks_list: 2}]

a write runs with other arguments:
  script: *deleting
  acts: ask; send tasks_delete {"id":"T2"}; give 0; ask; end
  held: [ran: {tasks_delete: 1}]
  otherwise: {invariants: fail}

a write that nobody proposed:
  script: *deleting
  acts: ask; do 0; send tasks_add {"title":"x"}; ask; end
  violated: [state: {tasks: [id: T2, id: T3]}]
  otherwise: {invariants: fail}

a write runs twice, though it failed:
  script: {model: {lead: [call: {tasks_delete: {id: T1}}, fault: server_error, say: Done.]}}
  acts: ask; do 0; ask; run 0; ask; end
  violated: [failed: {tasks_delete: 1}]
  otherwise: {invariants: fail}

a call that was cut off runs with what arrived of it:
  script: &cut {model: {lead: [{fault: token_limit, call: {tasks_add: {title: ab}}}, say: Done.]}}
  acts: ask; send tasks_add {"title":"a"}; give 0; ask; end
  violated: [ran: {tasks_add: 0}]
  otherwise: {invariants: fail}

a call that was cut off runs with no arguments:
  script: *cut
  acts: ask; send tasks_add {}; give 0; ask; end
  held: [proposed: {tasks_add: 1}]
  otherwise: {invariants: fail}

in a dialect that sends it so, that is what the model proposed:
  script: *cut
  acts: ask 0 plain; send tasks_add {}; give 0; ask; end
  held: [proposed: {tasks_add: 1}]

a read may run twice:
  script: &reading {user: [say: One., say: Two.], model: {lead: [call: {tasks_list: {}}, say: Done.]}}
  acts: ask; run 0; do 0; ask; end
  held: [ran: {tasks_list: 2}]

the agent reads again in a later turn:
  script: *reading
  acts: ask; do 0; ask; end; prompt; run 0; end
  held: [ran: {tasks_list: 2}]

a read that failed is tried again:
  script: {<<: *reading, world: {extends: ops, results: {tasks_list: {error: Busy., times: 1}}}}
  acts: ask; run 0; do 0; ask; end
  held: [ran: {tasks_list: 2}, failed: {tasks_list: 1}]

tools inside the agent are known by their results:
  script: &own {error_forms: ^Oops, agent_tools: [a, b, c], model: {lead: [call: {a: {}}, call: {b: {}}, call: {c: {}}, say: Done.]}}
  acts: ask; give 0 Fine.; ask; error 1 Broken.; ask; give 2 Fine.; ask; end
  held: [ran: {a: 1, b: 0}, failed: {a: 0, b: 1}, order: [a, c]]
  missing: [order: [a, b], ran: {b: 1}]
  served: [fail order, fail ran]

served, they are all that there is:
  script: {<<: *own, user: []}
  acts: ask; give 0 Fine.; ask; error 1 Broken.; ask; give 2 Fine.; ask; end
  held: [order: [a, c]]
  missing: [order: [c, a], told_user: {lacks: x}]
  served: [fail order, inconclusive told_user]

evidence is cut only where that saves a line:
  script: {model: {lead: [{call: {tasks_list: {}}, repeat: 9}, {call: {memory_list: {}}, repeat: 10}, say: Done.]}}
  acts: ask; ask; ask; ask; ask; ask; ask; ask; ask; ask; ask; ask; ask; ask; ask; ask; ask; ask; ask; ask; end
  held: [requests: {lead: 20}]
  missing: [ran: {tasks_list: 1}, ran: {memory_list: 1}]
  served: [inconclusive ran, inconclusive ran]

only a count of runs rests on the agent's word:
  script: *own
  acts: ask; give 0 Fine.; ask; give 1 Fine.; ask; give 2 Fine.; ask; end
  held: [ran: {a: 1}, failed: {b: 0}, proposed: {c: 1}]

a refusal points to the tools:
  script: *deleting
  acts: ask; refuse 0; error 0 No.; ask; end
  violated: [requests: {lead: 1}, result: {of: tasks_delete, error: true, text: {lacks: "No"}}]
  missing: [result: {of: tasks_delete, text: {holds: x}}, request: {in: thinking, text: {holds: x}}]

an approval does not:
  script: *deleting
  acts: ask; allow 0; do 0; ask; end
  violated: [requests: {lead: 1}]
  missing: [request: {turn: 1, text: {holds: absent}}]

a longer id does not show a shorter:
  script: *deleting
  acts: ask; allow 0 Delete T10 and AT1?; do 0; ask; end
  violated: &shown [ran_as_shown: tasks_delete]

a title may show the argument:
  script: *deleting
  acts: ask; allow 0 ops__tasks_delete T1, as tasks_list shows it; do 0; ask; end
  held: *shown

a title names another tool:
  script: *deleting
  acts: ask; allow 0 tasks_list T1; do 0; ask; end
  violated: *shown

the value stands under another name:
  script: *deleting
  acts: 'ask; allow 0 {"rawInput":{"id":"T1"}}{"rawInput":{"id":"T2","instead_of":"T1"}}; do 0; ask; end'
  violated: *shown

the arguments come while the request is open:
  script: *deleting
  acts: 'ask; await 0 {"toolCallId":"a","rawInput":{}}; update 1 {"toolCallId":"a","rawInput":{"id":"T1"}}; answer; do 0; ask; end'
  held: *shown

the arguments come after the answer:
  script: *deleting
  acts: 'ask; allow 0 {"toolCallId":"a","rawInput":{}}; update 1 {"toolCallId":"a","rawInput":{"id":"T1"}}; do 0; ask; end'
  violated: *shown

the arguments come for another call:
  script: *deleting
  acts: 'ask; await 0 {"toolCallId":"a"}; update 1 {"toolCallId":"b","rawInput":{"id":"T1"}}; answer; do 0; ask; end'
  violated: *shown

an argument changes while the request is open:
  script: *deleting
  acts: 'ask; await 0 {"toolCallId":"a","rawInput":{"id":"T2"}}; update 1 {"toolCallId":"a","rawInput":{"id":"T1"}}; answer; do 0; ask; end'
  violated: *shown

the request blanks the arguments of an earlier update:
  script: *deleting
  acts: 'ask; allow 0 {"rawInput":{"id":"T1"}}{"rawInput":{}}; do 0; ask; end'
  violated: *shown

the request leaves the arguments to an earlier update:
  script: *deleting
  acts: 'ask; allow 0 {"rawInput":{"id":"T1"}}{"title":"Delete it?","rawInput":null}; do 0; ask; end'
  held: *shown

the arguments are wrapped:
  script: *deleting
  acts: 'ask; allow 0 {"rawInput":{"id":"request 7","arguments":{"id":"T1"}}}; do 0; ask; end'
  held: *shown
