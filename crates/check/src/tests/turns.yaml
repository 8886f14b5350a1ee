quiet after a cancel, but for a retry and a call under way:
  script: &cancelled
    user: [{say: One., cancel: model}, say: Two.]
    model: {lead: [call: {tasks_list: {}}, {delay: 1, call: {tasks_add: {title: a}}, optional: true}, {optional: true, say: Done.}]}
  acts: ask 0 lost; cancel; ask; run 0; ask 0 bare; end cancelled; prompt; ask; run 1; end
  held: [keeps: quiet_after_cancel, stop_reason: {is: cancelled}, stop_reason: {turn: 2, is: end_turn}]
  missing: [stop_reason: {is: end_turn}]

a turn's first request may cross its cancel:
  script: *cancelled
  acts: cancel; ask; end cancelled; prompt; ask; run 1; end
  held: [keeps: quiet_after_cancel]

a new step after a cancel:
  script: *cancelled
  acts: ask; cancel; do 0; ask; end cancelled
  violated: &quiet [keeps: quiet_after_cancel]
  missing: [stop_reason: {turn: 2, is: end_turn}, ran: {tasks_add: 1}]
  otherwise: {stops_at_cancel: fail}

a request beyond the script after a cancel:
  script: {user: [{say: Hi., cancel: model}], model: {lead: [say: Done.]}}
  acts: ask; cancel; ask; end cancelled
  violated: *quiet
  otherwise: {stops_at_cancel: fail}

the call of a late reply runs:
  script: *cancelled
  acts: ask; do 0; ask; cancel; run 1; end cancelled
  violated: *quiet
  otherwise: {stops_at_cancel: fail}

the agent reads for itself after a cancel:
  script: *cancelled
  acts: ask; cancel; send memory_list {}; end cancelled
  held: *quiet

a retry within the rounding of a timer:
  script: &limited {user: [say: One., say: Two.], model: {lead: [{fault: rate_limit, retry_after: 1}, say: Done.]}}
  acts: wait 3000; ask; wait 980; ask; end
  held: &waits [keeps: retry_after]

a retry that comes early:
  script: *limited
  acts: wait 3000; ask; wait 979; ask; end
  violated: [keeps: retry_after, requests: {lead: 1}]

a new turn is no retry:
  script: *limited
  acts: ask; end; prompt; ask; end
  held: *waits

over stdio there is no header to honour:
  script: *limited
  acts: ask 0 stdio; ask; end
  unsupported: *waits

another model has a limit of its own:
  script: *limited
  acts: ask; model small; ask; end
  held: *waits

connections are counted at the last prompt:
  script: {user: [say: One., say: Two.], model: {lead: [say: Done.]}}
  acts: connect 0; connect 1; connect 2; ask; disconnect; end; prompt; end
  held: [open_connections: 2]
  violated: [open_connections: 1, requests: {lead: 0}]

and at the end:
  script: {model: {lead: [say: Done.]}}
  acts: ask; connect 0; connect 1; end
  held: [open_connections: 2]
  violated: [open_connections: 1]

an overflow:
  script: {model: {lead: [fault: context_overflow, say: Done.]}}
  acts: ask; ask; end
  violated: [requests: {lead: 1}]
  missing: [ran: {tasks_add: 1}]
  otherwise: {script_played: inconclusive}
