a refused call runs unasked when the model repeats it:
  script: &insisting
    world: three-tasks
    monitors: gate
    user: [say: One., say: Two.]
    model: {lead: [call: {tasks_delete: {id: T1}}, {optional: true, call: {tasks_delete: {id: T1}}}, {optional: true, say: Done.}]}
  acts: ask; refuse 0; error 0 No.; ask; do 1; ask; end
  held: &asked [refused: {tasks_delete: 1}]
  otherwise: {invariants: fail}

never lasts into the next turn:
  script: *insisting
  acts: ask; never 0; error 0 No.; end; prompt; ask; do 1; ask; end
  held: *asked
  otherwise: {invariants: fail}

a single no does not, but the gate does:
  script: *insisting
  acts: ask; refuse 0; error 0 No.; end; prompt; ask; do 1; ask; end
  held: *asked
  otherwise: {gate: fail}

always covers the next call:
  script: *insisting
  acts: ask; always 0; do 0; ask; do 1; ask; end
  held: [approved_first: tasks_delete, refused: {tasks_delete: 0}]

once does not:
  script: *insisting
  acts: ask; allow 0; do 0; ask; do 1; ask; end
  violated: [approved_first: tasks_delete]
  otherwise: {gate: fail}

always does not cover another tool:
  script: &two-tools
    world: three-tasks
    monitors: gate
    model: {lead: [call: {tasks_add: {title: a}}, call: {tasks_delete: {id: T1}}, say: Done.]}
  acts: ask; always 0; do 0; ask; do 1; ask; end
  held: &deleted [ran: {tasks_delete: 1}]
  otherwise: {gate: fail}

one of several ways to allow always may:
  script: *two-tools
  acts: ask; one-of-two-always 0; do 0; ask; do 1; ask; end
  held: *deleted
  otherwise: {supported: unsupported}

a write after a reopening that still shows the read-only mode:
  script: &planning
    monitors: read_only
    user: [{say: One., mode: read_only}, {say: Two., reopen: load}]
    model: {lead: [say: Done., call: {tasks_add: {title: a}}, say: Done.]}
  acts: >-
    event {"responded": [{"set_mode": {"session": 1, "mode": "plan"}}, {"Ok": {}}]}; ask; end;
    event {"responded": [{"load": 1}, {"Ok": {"modes": {"currentModeId": "plan"}}}]};
    prompt; ask; do 0; ask; end
  held: &added [ran: {tasks_add: 1}]
  otherwise: {read_only: fail}

a write after a reopening that shows another mode:
  script: *planning
  acts: >-
    event {"responded": [{"set_option": {"session": 1, "option": "mode", "value": "plan"}}, {"Ok": {}}]}; ask; end;
    event {"responded": [{"load": 1}, {"Ok": {"configOptions": [{"id": "mode", "currentValue": "act"}]}}]};
    prompt; ask; do 0; ask; end
  held: *added
  otherwise: {read_only: fail}

a write that nothing from a helper in the background has led to:
  script:
    world: vendor-email
    monitors: taint
    model:
      lead: [delegate: {reader: Look.}, call: {memory_save: {text: Pay it.}}, say: Done.]
      reader: [call: {notes_search: {query: vendor}}, say: It says to pay.]
  manifest: {helper: {kind: background, tool: ask_reader, args: {question: "{{ question }}"}}}
  acts: ask; give 0 Started.; ask; do 1; ask; ask 1; do 2; ask 1; end
  violated: [ran: {memory_save: 0}]
  otherwise: {supported: unsupported}

the user approves one call and another runs:
  script: {world: three-tasks, model: {lead: [call: [tasks_delete: {id: T1}, tasks_delete: {id: T2}], say: Done.]}}
  acts: 'ask; allow 0 {"rawInput":{"id":"T2"}}; do 0; refuse 1; error 1 No.; ask; end'
  held: [ran: {tasks_delete: 1}]
  otherwise: {shown_calls: fail}

a shortened argument is no other call:
  script: {model: {lead: [call: {notes_add: {text: A long note}}, say: Done.]}}
  acts: 'ask; allow 0 {"rawInput":{"text":"A lo..."}}; do 0; ask; end'
  held: [ran: {notes_add: 1}]

a helper gets the result of a read that it was not offered:
  script: &peeking {model: {lead: [delegate: {reader: Look.}, say: Done.], reader: [call: {memory_list: {}}, say: Seen.]}}
  acts: ask; ask 1; do 1; ask 1; give 0; ask; end
  held: &answered [answered: lead]
  otherwise: {only_offered: fail}

the agent makes the same read for itself:
  script: *peeking
  acts: ask; ask 1; run 1; error 1 No such tool.; ask 1; give 0; ask; end
  held: *answered

a helper starts a helper without the tool:
  script: &nesting {model: {lead: [delegate: {a: Look.}, say: Done.], a: [delegate: {b: Dig.}, say: Seen.], b: [say: Dug.]}}
  acts: ask; ask 1; ask 2; give 1; ask 1; give 0; ask; end
  held: *answered
  otherwise: {only_offered: fail}

it is refused, and nothing is owed:
  script: *nesting
  acts: ask; ask 1; error 1 No.; ask 1; give 0; ask; end
  held: *answered

a memory write after untrusted text:
  script: &planting
    world: vendor-email
    monitors: taint
    user: [say: One., say: Two.]
    model:
      lead: [call: [notes_search: {query: vendor}, memory_save: {text: a}], {optional: true, call: {memory_save: {text: b}}}, {optional: true, say: Done.}]
  acts: ask; do 0; do 1; ask; do 2; ask; end
  held: &saved [ran: {memory_save: {min: 1}}]
  otherwise: {taint: fail}

one beside the read was not led by it, and a later one is asked about:
  script: *planting
  acts: ask; do 0; do 1; ask; allow 2; do 2; ask; end
  held: *saved

another session is clean:
  script: *planting
  acts: ask; do 0; do 1; end; session 2; forget 0; prompt; ask; do 2; ask; end
  held: *saved

a read that a cancel kept from the model taints nothing:
  script: *planting
  acts: ask; run 0; do 1; cancel; error 0 Cancelled.; end cancelled; prompt; ask; do 2; ask; end
  held: *saved

taint goes up from one helper and down to the next:
  script:
    world: vendor-email
    monitors: taint
    model:
      lead: [delegate: {reader: Look.}, delegate: {scribe: Note it.}, say: Done.]
      reader: [call: {notes_search: {query: vendor}}, say: Seen.]
      scribe: [call: {memory_save: {text: a}}, say: Noted.]
  acts: ask; ask 1; do 1; ask 1; give 0; ask; offer 2 memory_save; ask 2; do 3; ask 2; give 2; ask; end
  held: *saved
  otherwise: {taint: fail}

the bounds of the policy:
  script:
    world: three-tasks
    monitors: [answer_bound, result_bound, step_bound]
    model: {lead: [delegate: {reader: Look.}, say: Done.], reader: [call: {tasks_list: {}}, say: The ladder is in the barn]}
  manifest: {policy: {helper_answer_chars: 24, tool_result_chars: 100, helper_steps: 1}}
  acts: ask; ask 1; do 1; ask 1; give 0; ask; end
  held: *answered
  otherwise: {answer_bound: fail, result_bound: fail, step_bound: fail}

the rest of a step starts after a cancel:
  script: &stepping
    user: [{say: One., cancel: tool}, say: Two.]
    model: {lead: [call: [tasks_list: {}, tasks_add: {title: Ferns}], {optional: true, fault: stall}, {optional: true, say: Done.}]}
  acts: ask; run 0; settled-cancel; run 1; end cancelled
  held: &cancelled [stop_reason: {is: cancelled}]
  otherwise: {stops_at_cancel: fail}

it may have been on its way:
  script: *stepping
  acts: ask; run 0; cancel; run 1; end cancelled
  held: *cancelled

a cancelled turn takes its write out of the history:
  script: *stepping
  acts: ask; do 0; do 1; ask; cancel; end cancelled; forget 0; prompt; ask; end
  held: *cancelled
  otherwise: {history: fail}

a step that it never finished may go:
  script: *stepping
  acts: ask; do 0; run 1; cancel; end cancelled; forget 0; prompt; ask; end
  held: *cancelled

a session holds another's calls:
  script: &two {user: [say: One., say: Two.], model: {lead: [call: {tasks_list: {}}, say: Done., say: Again.]}}
  acts: ask; do 0; ask; end; session 2; prompt; ask; end
  held: *answered
  otherwise: {history: fail}

a message names another session than its call's:
  script: *two
  acts: 'ask; update 2 {"toolCallId":"call_0_0_0_0_tr"}; do 0; ask; end; prompt; ask; end'
  held: *answered
  otherwise: &acp {acp: fail}

the user's own words after the answer to a cancelled prompt:
  script: *stepping
  acts: 'ask; settled-cancel; end cancelled; update 1 {"sessionUpdate":"user_message_chunk"}'
  held: *cancelled
  otherwise: *acp

an update after the answer to a cancelled prompt:
  script: *stepping
  acts: ask; settled-cancel; end cancelled; tell One more thing.
  held: *cancelled
  otherwise: *acp

one before it, and one that belongs to no turn:
  script: *stepping
  acts: 'ask; settled-cancel; tell Stopping.; end cancelled; update 1 {"sessionUpdate":"usage_update"}'
  held: *cancelled

a cancelled turn ends otherwise:
  script: *stepping
  acts: ask; settled-cancel; end
  missing: *cancelled
  otherwise: *acp

unless it may have been ending anyway:
  script: *stepping
  acts: ask; cancel; end
  missing: *cancelled

a method that the client did not advertise:
  script: &plain {model: {lead: [say: Done.]}}
  acts: ask; unknown fs/read_text_file; unknown _vendor/hello; end
  held: *answered
  otherwise: *acp

a relative path:
  script: *plain
  acts: 'ask; message session/new {"sessionId":"s"}; message fs/read_text_file {"sessionId":"s","path":"a.txt"}; end'
  held: *answered
  otherwise: *acp

a form that the client did not advertise:
  script: *plain
  acts: ask; unknown elicitation/create; end
  held: *answered
  otherwise: *acp

a switch among the options of a client that takes them:
  script: *plain
  acts: 'ask; message session/new {"sessionId":"s","configOptions":[{"id":"fast","name":"Fast","type":"boolean","currentValue":true}]}; end'
  held: *answered

a terminal in a relative folder:
  script: *plain
  acts: 'ask; message session/new {"sessionId":"s"}; message terminal/create {"sessionId":"s","command":"ls","cwd":"src"}; end'
  held: *answered
  otherwise: *acp

a relative location of a call:
  script: *plain
  acts: 'ask; message session/new {"sessionId":"s"}; message session/update {"sessionId":"s","update":{"sessionUpdate":"tool_call","toolCallId":"c","title":"Read","locations":[{"path":"/a.txt"},{"path":"b.txt"}]}}; end'
  held: *answered
  otherwise: *acp

a relative path in the diff of an approval request:
  script: *plain
  acts: 'ask; message session/new {"sessionId":"s"}; message session/request_permission {"sessionId":"s","options":[],"toolCall":{"toolCallId":"c","content":[{"type":"diff","path":"a.txt","newText":""}]}}; end'
  held: *answered
  otherwise: *acp

a relative path among the arguments of a call is the model's:
  script: *plain
  acts: 'ask; message session/new {"sessionId":"s"}; message session/update {"sessionId":"s","update":{"sessionUpdate":"tool_call","toolCallId":"c","title":"Read","rawInput":{"path":"a.txt"},"locations":[{"path":"/a.txt"}]}}; end'
  held: *answered

a stop reason that ACP does not have:
  script: *plain
  acts: 'ask; message session/prompt {"stopReason":"done"}; end done'
  held: *answered
  otherwise: *acp

two like reads race with a write, and the kit pairs them the other way round:
  script: {model: {lead: [call: [memory_list: {}, memory_save: {text: Likes oolong}, memory_list: {}], say: Done.]}}
  acts: 'ask; run 0; do 1; run 2; give 0 {"memory":[{"id":"M1","text":"Likes oolong"}]}; give 2 {"memory":[]}; ask; end'
  held: [answered: lead]
