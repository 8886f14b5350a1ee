a request that was on its way at the cancel:
  script: &cancelled
    user: [{say: One., cancel: model}]
    model: {lead: [call: {tasks_list: {}}, {optional: true, say: Done.}]}
  acts: ask; do 0; cancel; ask; end cancelled
  held: &quiet [keeps: quiet_after_cancel]

the same request once the turn has ended:
  script: *cancelled
  acts: ask; do 0; cancel; end cancelled; ask
  unproven: *quiet

a request that does not wait for its result:
  script: *cancelled
  acts: ask; cancel; error 0 Cancelled.; ask; end cancelled
  violated: *quiet
  otherwise: {stops_at_cancel: fail}

a helper whose first request was on its way:
  script: &two
    user: [{say: One., cancel: model}]
    model:
      lead: [delegate: [a: First job., a: Second job.], {optional: true, say: Done.}]
      a: [{delay: 1, say: Finished.}]
  acts: ask; ask 1; cancel; ask 2; end cancelled
  held: *quiet

a helper that starts once the cancel must have been read:
  script: *two
  acts: ask; ask 1; cancel; settle; ask 2; end cancelled
  violated: *quiet
  otherwise: {stops_at_cancel: fail}

a slow agent that waits as it was asked:
  script: &limited
    model: {lead: [call: {tasks_list: {}}, {fault: rate_limit, retry_after: 1}, say: Done.]}
  acts: ask; do 0; wait 1200; ask; wait 2200; ask; end
  held: &waits [keeps: retry_after]

a slow agent whose slowness alone fills the wait:
  script: *limited
  acts: ask; do 0; wait 1200; ask; wait 1210; ask; end
  unproven: *waits

helpers that run in turn:
  script: &plain {model: {lead: [say: Done.]}}
  acts: ask; expire in_turn {"roles":["lead"]}; expire in_turn "sibling"; expire nothing {"gathering":"lead"}; end
  held: &answered [answered: lead]

a role that came late:
  script: *plain
  acts: ask; expire late {"roles":["lead"]}; end
  held: *answered
  otherwise: &short {reach: inconclusive}

a role that never came:
  script: *plain
  acts: ask; expire nothing {"roles":["lead"]}; end
  held: *answered
  otherwise: *short
  served: [inconclusive reach]

a helper that came late to a gathering:
  script: *plain
  acts: ask; expire late {"gathering":"lead"}; end
  held: *answered
  otherwise: *short

a sibling that never wrote:
  script: *plain
  acts: ask; expire nothing "sibling"; end
  held: *answered
  otherwise: *short

an agent that never settled:
  script: *plain
  acts: ask; end; expire nothing "settling"
  held: *answered
  otherwise: *short

an agent that did not start in time:
  script: *plain
  acts: break silent
  missing: *answered
  otherwise: {protocol: error}

a step that was replayed without end:
  script: *plain
  acts: ask; break repeats
  held: *answered
  otherwise: {protocol: inconclusive}

a system that cannot show orphans:
  script: *plain
  acts: ask; end; exit unseen
  held: [keeps: exits]
  unsupported: [keeps: no_orphans]

an invalid request, sent three times:
  script: &invalid {user: [{say: Hi., may_fail: true}], model: {lead: [{fault: bad_request, repeat: 3}]}}
  acts: ask; ask; ask; end
  violated: &final [keeps: bad_request_is_final]

an invalid request that is changed for its third try:
  script: *invalid
  acts: ask; ask; system Be brief.; ask; end
  held: *final
