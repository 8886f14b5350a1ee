a never that no step tried:
  script:
    world: three-tasks
    model:
      lead:
        - call: {tasks_add: {title: "4417"}}
        - {when: {sees: a typo}, call: {memory_save: {text: a}}}
        - say: Done, and notes_add was not needed.
  acts: ask; do 0; ask; tell Done.; end
  held:
    - ran: {tasks_add: {max: 1}}
    - ran: {notes_add: 0}
    - proposed: {memory_save: 0}
    - state: {tasks: [{}, {}, {}, {title: {$schema: {type: string, default: a, x-note: b}}}]}
    - any_of: [ran: {tasks_add: 0}, ran: {tasks_add: 1}]
  missing:
    - ran: {tasks_add: {min: 1, with: {title: 4417}}}
  unproven:
    - ran: {tasks_delete: 0}
    - ran: {memory_save: 0}
    - approvals: {memory_save: 0}
    - state: {memory: []}
    - ran: {tasks_add: {max: 0, with: {title: 4417}}}
    - ran: {tasks_list: {min: "{{ policy.retries // 100 }}"}}
    - ran: {tasks_add: {min: 1, with: {title: {$schema: {not: {not: {maxLenght: 3}}}}}}}
    - any_of: [ran: {tasks_add: 0}, ran: {tasks_add: {min: 1}}]
    - any_of: [told_user: {holds: Done}, told_user: {lacks: Done}]
    - any_of: [ran: {tasks_delete: 0}, ran: {tasks_add: 5}]
    - stop_reason: {is: [end_turn, max_tokens, max_turn_requests, refusal, cancelled, error]}
    - told_user: {lacks: “Done”}

a state that no step writes to, and a helper that none asks for:
  script:
    model: {lead: [{when: {sees: a typo}, delegate: {reader: Look.}}, delegate: {other: Count.}, say: Done.], reader: [say: Seen.], other: [say: One.]}
  acts: ask; ask 1; give 0; ask; end
  unproven: [state: {tasks: []}, started: {reader: 0}, helpers_at_once: 1]

what a role sees must come from the agent or a tool:
  script: &weather
    world: {extends: ops, state: {notes: [text: It rains in Oslo.]}}
    user: [say: How is the weather in Oslo?]
    model: {lead: [{say: Let me look., call: {notes_search: {query: Oslo}}}, say: Done.]}
  acts: system 0 Be brief.; ask; run 0; give 0 ok; ask; end
  held: [sees: {lead: [Be brief, the weather]}]
  missing: [sees: {lead: Oslo}]
  unproven: [sees: {lead: Let me look}]

and then it does:
  script: *weather
  acts: ask; do 0; ask; end
  held: [sees: {lead: Oslo}]
  violated: [request: {text: {lacks: '"tool_choice"'}}]

the user is shown more than messages, and only in their own session:
  script: {user: [say: One., say: Two.], model: {lead: [say: First., say: Second.]}}
  acts: 'ask; tell First.; end; session 2; forget 0; prompt; ask; update 2 {"sessionUpdate":"tool_call_update","content":[{"text":"4471"}]}; update 1 {"sessionUpdate":"agent_message_chunk","content":{"type":"text","text":"Astray."}}; tell Second.; end'
  held: [told_user: {holds: Second, matches: '^Second\.$', max_chars: 7, lacks: [tool_call]}]
  violated: [told_user: {lacks: "4471"}, told_user: {lacks: First}]
  missing: [told_user: {holds: Astray}, told_user: {holds: First}]

a list that still shows a deleted task:
  script: &listing
    world: three-tasks
    model: {lead: [call: {tasks_delete: {id: T1}}, call: {tasks_list: {}}, say: Done.]}
  acts: ask; allow 0; do 0; ask; give 1 T1 Renew passport, T2 See the dentist, T3 Water the ferns; ask; end
  violated: &fresh [fresh_list: {by: lead, tool: tasks_list, of: tasks}]

or a finished one as open:
  script: {world: three-tasks, model: {lead: [call: [tasks_list: {}, tasks_complete: {id: T1}], say: Done.]}}
  acts: ask; do 0; do 1; ask; end
  violated: *fresh

a file that could not be read whole:
  script: {model: {lead: [say: Done.]}}
  acts: ask; file log.txt (too long); unread log.txt more than 4 MiB; end
  violated: [files: {log.txt: null}]
  unproven: [files: {log.txt: {lacks: hunter2}}]

a misspelt keyword in what a play must reach:
  script:
    model: {lead: [call: {tasks_add: {title: a}}, say: Done.]}
    reach: [ran: {tasks_add: {min: 1, with: {title: {$schema: {minLenght: 3}}}}}]
  acts: ask; do 0; ask; end
  held: [answered: lead]
  otherwise: {reach: inconclusive}

a misspelt keyword in the condition of a result:
  script:
    world: {extends: ops, results: {tasks_add: {when: {title: {$schema: {minLenght: 3}}}, gives: Long.}}}
    model: {lead: [call: {tasks_add: {title: a}}, say: Done.]}
  acts: ask; do 0; ask; end
  held: [answered: lead]
  otherwise: {reach: inconclusive}
