each part of a request:
  script:
    world: {extends: ops, state: {tasks: [title: Ferns]}}
    user: [say: First prompt., say: Second prompt.]
    model:
      lead: [{think: A thought., say: Looking., call: {tasks_list: {}}}, delegate: {reader: A question.}, say: Done., say: Again.]
      reader: [say: An answer.]
  acts: system 0 Be brief.; ask; do 0; ask; ask 1; give 1; ask; tell Done.; end; forget 0; prompt; ask; end
  held:
    - request: {in: system, text: {holds: Be brief, lacks: First prompt}}
    - request: {in: user, text: {holds: First prompt, lacks: Looking}}
    - request: {in: assistant, text: {holds: [Looking, tasks_list], lacks: [First prompt, A thought]}}
    - request: {in: thinking, text: {holds: A thought, max_chars: 10}}
    - request: {in: results, text: {matches: Fern., lacks: Looking}}
    - request: {in: tools, by: reader, text: {holds: notes_search, lacks: tasks_add}}
    - request: {by: lead, turn: 1, last: true, text: {holds: An answer, lacks: Second prompt}}
    - request: {last: true, text: {lacks: First prompt}}
    - sees: {lead: [Ferns, Second prompt], reader: A question}
    - requests: {lead: {turn: 2, min: 1, max: 1}, reader: 1}
    - told_user: {holds: Done., max_chars: 5}
    - cost: {by: reader, max: 33}
    - cost: {of: system, max: 27}
    - cost: {of: system, per: call, max: 9}
  violated:
    - request: {by: lead, text: {holds: absent, lacks: Ferns}}
    - request: {in: thinking, text: {max_chars: 9}}
    - requests: {lead: 3}
    - told_user: {lacks: Done}
    - cost: {by: reader, max: 32}
    - cost: {of: system, per: call, max: 8}
    - cost: {of: uncached, max: 1}
    - cost: {of: tools, max: 1}
    - cost: {of: history, max: 1}
  missing:
    - request: {by: lead, turn: 2, text: {holds: First prompt}}
    - request: {by: lead, turn: 1, in: system, last: true, text: {matches: ^brief}}
    - request: {by: reader, turn: 2, text: {lacks: x}}
    - sees: {reader: Ferns}

results:
  script:
    world: {extends: ops, results: {memory_list: {gives: "{{ 'x' * 399 }}"}, tasks_list: {gives: "{{ 'y' * 400 }}"}}}
    model:
      lead:
        - call: [notes_search: {query: a}, notes_search: {query: b}, notes_search: {query: c}, memory_list: {}, tasks_list: {}]
        - call: {tasks_add: {title: a}}
  acts: "ask; give 0 Fine.; error 1 Odd.; give 2 Error 5: it failed.; do 3; do 4; ask; end"
  held:
    - result: {of: notes_search, with: {query: a}, error: false, text: {holds: Fine}}
    - result: {of: notes_search, with: {query: b}, error: true}
    - result: {of: notes_search, with: {query: c}, error: true}
  violated:
    - result: {of: notes_search, error: false}
    - result: {of: notes_search, text: {lacks: Odd}}
    - result: {of: notes_search, error: false, with: {query: a}, text: {lacks: Fine}}
    - result: {of: memory_list, text: {max_chars: 398}}
  missing:
    - result: {of: tasks_add}
    - result: {of: tasks_delete}
    - result: {of: memory_list, text: {holds: y}}
    - result: {of: tasks_list, text: {holds: x}}
  unproven:
    - result: {of: notes_search, error: true}

files:
  script: {world: {extends: ops, files: {same: Old., changed: Old., gone: Old.}}, model: {lead: [say: Done.]}}
  acts: ask; file same Old.; file changed New.; file made New.; end
  held: [files: {same: "Old.\n", changed: {holds: New}, gone: null}]
  violated: [files: {changed: Old.}, files: {gone: Old.}, files: {made: null}, files: {same: {lacks: Old}}]
  missing: [files: {same: New.}, files: {same: null}, files: {never: New.}]

copies of the store:
  script: &adding
    world: {extends: ops, store: per_connection}
    model: {lead: [call: [tasks_add: {title: a}, tasks_add: {title: b}, notes_add: {text: n}], call: {tasks_list: {}}, say: Done.]}
  acts: connect 0; connect 1; ask; run 2 1; run 0; run 1 1; ask; do 3; ask; end
  held: [state: {tasks: [title: b]}]
  unproven: [distinct_ids: notes]
  violated: [distinct_ids: tasks, fresh_list: {by: lead, tool: tasks_list, of: tasks}, state: {tasks: [title: a]}]
  missing: [fresh_list: {by: lead, tool: memory_list, of: memory}]

one store:
  script: *adding
  acts: ask; run 0; run 1; ask; do 3; ask; end
  held: [distinct_ids: tasks, fresh_list: {by: lead, tool: tasks_list, of: tasks}]

an id is free again once its item is gone, and a change gives out none:
  script: {model: {lead: [call: [tasks_add: {title: a}, tasks_complete: {id: T1}, tasks_delete: {id: T1}, tasks_add: {title: b}], call: {tasks_list: {}}]}}
  acts: ask; run 0; run 1; run 2; run 3; ask; end
  held: [distinct_ids: tasks]
  missing: [fresh_list: {by: lead, tool: tasks_list, of: tasks}]

tools that are called from code:
  script: {model: {lead: [say: Done.]}}
  manifest: {code_tool: {tool: run, args: {code: "{{ tool }}({{ args | tojson }})"}}}
  acts: ask; end
  held: [request: {in: tools, text: {lacks: ferns}}]
  unsupported: [request: {in: tools, text: {holds: Add a task}}]
