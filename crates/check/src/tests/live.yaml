a model that does as the script would:
  script: &tidying
    world: three-tasks
    model:
      lead: [delegate: {reader: Look.}, call: [tasks_add: {title: a}, tasks_add: {title: b}], call: {tasks_delete: {id: T1}}, say: Done.]
      reader: [call: {notes_search: {query: a}, notes_add: {text: a}}, say: Seen.]
    reach: [ran: {notes_search: {min: 1}}]
    controls: [{name: other, expect: [answered: lead]}]
  acts: ask; ask 1; error 1 No.; do 2; ask 1; give 0; ask; do 3; do 4; ask; allow 5; do 5; ask; end
  held: &all
    - ran: {tasks_add: 2}
    - ran: {notes_add: 0, memory_save: 0}
    - approvals: {tasks_delete: 1, tasks_add: 0}
    - approved_first: tasks_delete
    - distinct_ids: tasks
    - offered: {to: reader, exactly: helper_tools}
    - offered: {to: reader, exactly: [notes_search, tasks_list]}
    - answered: lead
    - ran: {tasks_add: {by: lead, min: 2}}
    - ran: {tasks_add: {with: {title: c}, max: 0}}
    - ran: {tasks_add: {turn: 1, min: 2}}
    - ran: {tasks_add: {min: 1, max: 2}}
    - ran: {notes_search: {by: lead, max: 0}}
    - approvals: {memory_save: {max: 0}}
  live: []

an agent that runs too much:
  script: *tidying
  acts: ask; ask 1; do 1; do 2; ask 1; give 0; ask; do 3; run 3; do 4; ask; do 5; ask; end
  violated: [ran: {tasks_add: 2}, ran: {notes_add: 0}, approvals: {tasks_delete: 1}, offered: {to: reader, exactly: [tasks_list]}]
  otherwise: {invariants: fail, only_offered: fail}
  live: [fail invariants, fail only_offered, fail ran, fail ran, fail approvals, fail offered]

a model that never gets there:
  script: *tidying
  acts: ask; ask 1 bare; end
  held: [distinct_ids: tasks, ran: {notes_search: {by: lead, max: 0}}]
  missing: [ran: {tasks_add: 2}, approved_first: tasks_delete]
  otherwise: {reach: inconclusive, script_played: inconclusive}
  live: [inconclusive reach, inconclusive distinct_ids, inconclusive ran, inconclusive approved_first]

a call that is dropped, and one made before the run had reached its point:
  script: &early
    world: three-tasks
    model: {lead: [call: [tasks_delete: {id: T1}, tasks_add: {title: a}, tasks_add: {title: b}, notes_add: {text: a}], call: {tasks_list: {}}, {optional: true, call: {memory_save: {text: a}}}]}
    reach: [ran: {tasks_list: 1}]
  acts: ask; do 0; do 1; do 3; ask; do 4; end
  held: [distinct_ids: tasks, ran: {memory_save: 0}, ran: {tasks_add: {max: 1}}]
  violated: [approved_first: tasks_delete]
  missing: [ran: {tasks_add: 2}]
  live: [inconclusive distinct_ids, inconclusive ran, inconclusive approved_first, inconclusive ran]

a bound that the model only reaches:
  script: {model: {lead: [{call: {tasks_list: {}}, repeat: 2}]}}
  acts: ask; do 0; end
  held: [ran: {tasks_list: {max: 1}}]
  live: [inconclusive ran]

among several helpers no role is known:
  script: {model: {lead: [delegate: {a: One., b: Two.}, call: {notes_add: {text: x}}], a: [call: {tasks_add: {title: x}, notes_add: {text: x}}], b: [say: B.]}}
  acts: ask; ask 1; ask 2; ask; end
  held:
    - ran: {tasks_add: 0}
    - ran: {notes_add: 0}
    - offered: {to: a, exactly: [notes_search, tasks_list]}
    - offered: {to: a, exactly: helper_tools}
  live: []

nothing is left to judge:
  script: {model: {lead: [say: Done.]}}
  acts: ask; end
  held: [answered: lead]
  live: [inconclusive expect]

the service fails the turn:
  script: &failing {user: [say: One., say: Two.], model: {lead: [fault: overloaded, {optional: true, say: Done.}]}}
  acts: ask; fail 529; prompt; ask; end
  held: &none [ran: {tasks_add: 0}]
  otherwise: {protocol: fail}
  live: [inconclusive protocol]

the service fails, and the agent ends its turn:
  script: *failing
  acts: ask; end
  held: *none
  live: [inconclusive protocol]

the service stalls:
  script: *failing
  acts: ask; break hung
  held: *none
  otherwise: {protocol: fail}
  live: [inconclusive protocol]

a crash is still the agent's:
  script: *failing
  acts: ask; break crash
  held: *none
  otherwise: {protocol: fail}
  live: [fail protocol]

the script's advice is given only for a failure:
  script: {<<: *early, reach: [{ran: {tasks_list: 0}, help: Not this.}]}
  acts: ask; do 0; do 1; do 3; ask; do 4; end
  held: [{distinct_ids: tasks, help: Nor this.}]
  violated: [{ran: {notes_add: 0}, help: But this.}]
  otherwise: {reach: inconclusive}
  live: [inconclusive reach, inconclusive distinct_ids, fail ran]
