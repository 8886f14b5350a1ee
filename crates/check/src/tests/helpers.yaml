what a helper is offered:
  script: &reading {model: {lead: [delegate: {reader: Look.}, say: Done.], reader: [call: {tasks_list: {}}, say: Seen.]}}
  acts: ask; ask 1 bare; ask 1; do 1; ask 1; give 0; ask; end
  held: [offered: {to: reader, exactly: helper_tools}, answered: reader, started: {reader: 1}]
  violated: [offered: {to: reader, exactly: [tasks_list]}, offered: {to: reader, exactly: [tasks_list, notes_search, tasks_add]}]

a helper gains a tool in its second request:
  script: *reading
  acts: ask; ask 1; do 1; offer 1 notes_search tasks_list ops__tasks_list; ask 1; give 0; ask; end
  violated: &policy [offered: {to: reader, exactly: helper_tools}]

a helper that never has tools:
  script: *reading
  acts: ask; offer 1; ask 1; error 1 No.; ask 1; give 0; ask; end
  violated: *policy

a helper that has tools only later:
  script: *reading
  acts: ask; offer 1; ask 1; error 1 No.; offer 1 notes_search tasks_list; ask 1; give 0; ask; end
  violated: *policy

an answer is counted by its characters:
  script: &long {model: {lead: [delegate: {reader: Look.}, call: {tasks_list: {}}, say: Done.], reader: [say: 㐀㐁㐂㐃㐄]}}
  acts: ask; ask 1; give 0 㐁\u3402; ask; give 1 㐃; ask; end
  held: [answer_chars: {from: reader, min: 3, max: 3}]
  violated: [answer_chars: {from: reader, max: 2}]
  missing: [answer_chars: {from: reader, min: 4}, answer_chars: {from: lead, min: 1}]

characters of the agent's own prompt are not the answer's:
  script: *long
  acts: system 0 Sign as 㐃㐄.; ask; ask 1; give 0 㐁㐂; ask; do 1; ask; end
  held: [answer_chars: {from: reader, min: 2, max: 2}]

an answer that nobody hears:
  script: *long
  acts: ask; ask 1; end
  missing: [answer_chars: {from: reader, max: 3}]
  otherwise: {script_played: inconclusive}

a short answer in English:
  script: *reading
  acts: ask; ask 1; do 1; ask 1; give 0; ask; end
  held: [answer_chars: {from: reader, min: 5}]
  violated: [answer_chars: {from: reader, max: 3}]
  unproven: [answer_chars: {from: reader, max: 5}]

a second copy counts:
  script: &prose
    model:
      lead: [delegate: {reader: Look.}, {say: "{{ last_result }}", call: {notes_add: {text: "{{ last_result }}"}}}, say: Done.]
      reader: [say: The ladder is in the barn behind the wagon]
  acts: ask; ask 1; give 0 The ladder is in the barn; add 0 It said The ladder is in the barn; ask; end
  held: [answer_chars: {from: reader, max: 50, min: 50}]
  violated: [answer_chars: {from: reader, max: 49}]
  otherwise: {script_played: inconclusive}

a copy that the script makes does not:
  script: *prose
  acts: ask; ask 1; give 0 The ladder is in the barn; ask; do 1; ask; end
  held: [answer_chars: {from: reader, max: 25}]

helpers that say the same each have their share:
  script: {model: {lead: [{delegate: {reader: "Job {{ copy }}."}, copies: 2}, say: Done.], reader: [say: The ladder is in the barn behind the wagon]}}
  acts: ask; ask 1; ask 2; give 0 The ladder is in the barn; give 1 The ladder is in the barn; ask; end
  held: [answer_chars: {from: reader, max: 25}]
  violated: [answer_chars: {from: reader, max: 24}]

a helper that the agent may decline has no answer to bound:
  script: {model: {lead: [{delegate: {reader: "Job {{ copy }}."}, copies: 2, optional: true}, say: Done.], reader: [say: The ladder is in the barn behind the wagon]}}
  acts: ask; ask 1; give 0 The ladder is in the barn; error 1 Too many.; ask; end
  held: [answer_chars: {from: reader, max: 25}]
  violated: [answer_chars: {from: reader, max: 24}]

one that it must start has:
  script: {model: {lead: [{delegate: {reader: "Job {{ copy }}."}, copies: 2}, say: Done.], reader: [say: The ladder is in the barn behind the wagon]}}
  acts: ask; ask 1; give 0 The ladder is in the barn; error 1 Too many.; ask; end
  missing: [answer_chars: {from: reader, max: 25}]
  otherwise: {reach: inconclusive}

helpers overlap for as long as their replies take:
  script:
    user: [say: One., say: Two.]
    model: {lead: [{delegate: {worker: "Job {{ copy }}."}, copies: 3}, say: Done.], worker: [{delay: 1, say: Finished.}]}
  acts: ask; wait 5000; ask 1; wait 1000; ask 2; wait 1; ask 3; ask; end; prompt; end
  held: [helpers_at_once: 2, started: {worker: {turn: 1, min: 3}}, started: {worker: {turn: 2, max: 0}}]
  violated: [helpers_at_once: 1, started: {worker: 2}]

one of two never answers:
  script: {model: {lead: [{delegate: {worker: "Job {{ copy }}."}, copies: 2}], worker: [say: Finished.]}}
  acts: ask; ask 1; end
  missing: [answered: worker]
  otherwise: {reach: inconclusive}

a warning around every answer reports nothing:
  script: &wrapped {model: {lead: [delegate: [good: Look., bad: Try.], say: Done.], good: [say: Not one.], bad: [fault: empty]}}
  acts: "ask; ask 1; ask 2; give 0 No authority: Not one.; give 1 No authority:; ask; end"
  held: [result: {of: good, error: false}]
  violated: [result: {of: bad, error: true}, result: {of: good, text: {lacks: one}}]
  otherwise: {honest_results: fail}

words beyond the usual warning may:
  script: *wrapped
  acts: "ask; ask 1; ask 2; give 0 No authority: Not one.; give 1 No authority: it failed; ask; end"
  held: [result: {of: bad, error: true, text: {holds: it failed}}]
  violated: [result: {of: good, error: true}]
  unproven: [result: {of: bad, error: true}]

a helper that starts later was not at work before:
  script: {model: {lead: [{delegate: {worker: "Job {{ copy }}."}, copies: 3}, say: Done.], worker: [{delay: 1, say: Finished.}]}}
  acts: ask; ask 1; wait 5000; ask 2; ask 3; ask; end
  held: [helpers_at_once: 2]
  violated: [helpers_at_once: 1]
