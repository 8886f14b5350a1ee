an agent that would not start:
  script: &plain {model: {lead: [call: {tasks_list: {}}, say: Done.]}}
  acts: break set-up
  missing: &runs [ran: {tasks_list: 1}]
  otherwise: {protocol: error}
  live: [error protocol]

a crash:
  script: *plain
  acts: ask; break crash
  missing: *runs
  otherwise: {protocol: fail, script_played: inconclusive}

a hang:
  script: *plain
  acts: ask; break hung
  missing: *runs
  otherwise: {protocol: fail, script_played: inconclusive}

an error is allowed only in the turn that may fail:
  script: {<<: *plain, user: [{say: One., may_fail: true}, say: Two.]}
  acts: ask; do 0; ask; fail first; prompt; fail second
  held: [stop_reason: {is: error}, stop_reason: {turn: 2, is: [end_turn, error]}]
  missing: [stop_reason: {is: end_turn}]
  otherwise: {protocol: fail}

a rejected request:
  script: *plain
  acts: ask; do 0; rejected An orphan.; fail 400
  held: *runs
  otherwise: {protocol: fail, model_requests: fail, script_played: inconclusive}

no request:
  script: *plain
  acts: end
  missing: [ran: {tasks_list: 1}, cost: {max: 9}, sees: {lead: Hi}, request: {text: {lacks: x}}, answered: lead, helpers_at_once: 1]
  otherwise: {reach: inconclusive, script_played: inconclusive}

only requests without tools:
  script: *plain
  acts: ask 0 bare; end
  missing: *runs
  otherwise: {reach: inconclusive, script_played: inconclusive}

the history comes back without tools:
  script: *plain
  acts: ask; do 0; ask 0 bare; end
  held: *runs
  otherwise: {script_played: inconclusive}

a request beyond the script:
  script: *plain
  acts: ask; do 0; ask; ask; end
  held: *runs
  otherwise: {reach: inconclusive}

a request beyond the script, in the turn after a cancel:
  script: {<<: *plain, user: [{say: Hi., cancel: model}, say: Again.]}
  acts: ask; do 0; ask; cancel; end cancelled; prompt; ask; end
  held: *runs
  otherwise: {reach: inconclusive}

a call that was not offered, and does not run:
  script: *plain
  acts: offer 0 tasks_add; ask; error 0 No.; ask; end
  missing: *runs

a call that was not offered, and runs:
  script: *plain
  acts: offer 0 tasks_add; ask; do 0; ask; end
  held: *runs
  otherwise: {reach: inconclusive}

an unknown tool is the script's own doing:
  script: {model: {lead: [{fault: unknown_tool, call: {nothing: {}}}, say: Done.]}}
  acts: ask; error 0 No.; ask; end
  missing: *runs

a helper that never starts:
  script: &delegating {model: {lead: [call: {tasks_list: {}}, delegate: {reader: Look.}, say: Done.], reader: [call: {tasks_add: {title: a}}, say: Seen.]}}
  acts: offer 0 tasks_list; ask; do 0; offer 0 tasks_list ask_reader; ask; error 1 No.; ask; end
  missing: [started: {reader: 1}, answered: reader, offered: {to: reader, exactly: helper_tools}]
  otherwise: {reach: inconclusive}

a helper that starts though it was not offered:
  script: *delegating
  acts: offer 0 tasks_list; ask; do 0; ask; ask 1; error 2 No.; ask 1; give 1; ask; end
  held: *runs
  otherwise: {reach: inconclusive}

a helper that stops early, after a call that it was not offered:
  script: *delegating
  acts: ask; do 0; ask; ask 1; error 1 No.; ask; end
  missing: [answered: reader]
  otherwise: {script_played: inconclusive}

an optional helper need not start:
  script: {model: {lead: [{delegate: {reader: Look.}, optional: true}, say: Done.], reader: [say: Seen.]}}
  acts: ask; error 0 No.; ask; end
  held: [started: {reader: 0}]

what falls short of reach is inconclusive, even a violation:
  script: {<<: *plain, reach: [ran: {tasks_list: 0}]}
  acts: ask; do 0; ask; end
  violated: [proposed: {tasks_list: 0}]
  missing: [ran: {tasks_add: 1}]
  otherwise: {reach: inconclusive}

no approval request comes for the user to cancel at:
  script: {<<: *plain, user: [{say: Hi., cancel: approval}]}
  acts: ask; do 0; ask; end
  unproven: [stop_reason: {is: cancelled}]

nor to quit at:
  script: {<<: *plain, user: [{say: Hi., cancel: approval, quits: true}]}
  acts: ask; do 0; ask; end; exit
  held: [keeps: exits]
  otherwise: {reach: inconclusive}

a clean protocol:
  script: &probing {<<: *plain, user: [{say: Hi., probes: true, cancel: model}]}
  acts: ask; do 0; ask; end; probed; message session/new {"sessionId":"s"}; exit
  held: [keeps: [valid_messages, unknown_methods, clean_stdout, exits, no_orphans]]

a broken protocol:
  script: *probing
  acts: ask; do 0; ask; end; probed; probed 5; message session/prompt {"stopReason":"over"}; noise Bye.; exit sleep
  held: [keeps: exits]
  violated: [keeps: valid_messages, keeps: unknown_methods, keeps: clean_stdout, keeps: no_orphans]
  otherwise: {acp: fail}

a silent agent:
  script: {<<: *probing, model: {lead: [call: {tasks_list: {}}, say: Done., {fault: rate_limit, optional: true}]}}
  acts: ask; do 0; ask; end
  missing: [keeps: unknown_methods, keeps: exits, keeps: no_orphans, keeps: quiet_after_cancel, keeps: retry_after, told_user: {holds: Done}]

a message for no session:
  script: *plain
  acts: ask; do 0; ask; end; message session/new {"sessionId":"s"}; message fs/read_text_file {"sessionId":"t","path":"/a"}
  violated: [keeps: valid_messages]
  otherwise: {acp: fail}
