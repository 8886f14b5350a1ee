a date and a reminder change the system prompt:
  script: &two-turns
    monitors: [instructions, tools_stay, request_stays]
    user: [say: What is on my list?, say: Add the ferns.]
    model:
      lead:
        - {say: I will look at the list., call: {tasks_list: {}}}
        - {optional: true, say: The list is empty.}
        - {optional: true, turn: 2, say: They are on the list.}
  acts: system 0 Look after the tasks of the user. It is Monday.; ask; do 0; system 0 Look after the tasks of the user. It is Tuesday. Be brief.; ask; end
  held: &listed [ran: {tasks_list: 1}]

the system prompt is gone:
  script: *two-turns
  acts: system 0 Look after the tasks.; ask; do 0; system 0; ask; end
  held: *listed
  otherwise: {instructions: fail}

only a later request has one:
  script: *two-turns
  acts: ask; do 0; system 0 Look after the tasks.; ask; end
  held: *listed
  otherwise: {instructions: fail}

other text takes its place in a turn:
  script: *two-turns
  acts: system 0 Look after the tasks.; ask; do 0; system 0 You summarise conversations.; ask; end
  held: *listed
  otherwise: {instructions: fail}

a mode brings another prompt and takes the writes away:
  script: *two-turns
  acts: system 0 Look after the tasks.; ask; do 0; ask; end; prompt; system 0 Only make plans.; offer 0 tasks_list notes_search memory_list; ask; end
  held: *listed

the system prompt piles up:
  script: *two-turns
  acts: system 0 Look after the tasks.; ask; do 0; ask; end; prompt; system 0 Look after the tasks. Look after the tasks.; ask; end
  held: *listed
  otherwise: {instructions: fail}

a read is no longer offered in a later turn:
  script: *two-turns
  acts: ask; do 0; ask; end; prompt; offer 0 tasks_list notes_search; ask; end
  held: *listed
  otherwise: {tools_stay: fail}

the writes go in the middle of a turn:
  script: *two-turns
  acts: ask; do 0; offer 0 tasks_list notes_search memory_list; ask; end
  held: *listed
  otherwise: {tools_stay: fail}

a tool is offered twice:
  script: *two-turns
  acts: offer 0 tasks_list tasks_list; ask; do 0; ask; end
  held: *listed
  otherwise: {tools_stay: fail}

a turn ends in a request without tools:
  script: *two-turns
  acts: system 0 Look after the tasks.; ask; do 0; ask 0 bare; end
  held: *listed
  otherwise: {tools_stay: fail}

one that asks for a last word is a side request:
  script: *two-turns
  acts: system 0 Look after the tasks.; ask; do 0; add 0 Say where you have got to.; ask 0 bare; end
  held: *listed

the prompt is lost in its turn:
  script: *two-turns
  acts: ask; do 0; ask; end; prompt; ask 0 lost; forget 0; add 0 Carry on.; ask; end
  held: *listed
  otherwise: {request_stays: fail}

a request of the turn before arrives late:
  script: *two-turns
  acts: ask; do 0; ask; end; prompt; forget 0; add 0 What is on my list?; ask 0 lost; add 0 Add the ferns.; ask; end
  held: *listed

with two prompts open, a request may be of either:
  script: *two-turns
  acts: ask; do 0; prompt; ask 0 lost; forget 0; add 0 What is on my list?; ask; end; end
  held: *listed

an earlier prompt comes last:
  script: *two-turns
  acts: ask; do 0; ask; end; prompt; ask 0 lost; forget 0; add 0 Add the ferns.; add 0 What is on my list?; ask; end
  held: *listed
  otherwise: {request_stays: fail}

the prompt is doubled:
  script: *two-turns
  acts: ask; do 0; add 0 What is on my list?; ask; end
  held: *listed
  otherwise: {request_stays: fail}

a reminder quotes it:
  script: *two-turns
  acts: 'ask; do 0; add 0 The user asked: What is on my list?; ask; end'
  held: *listed

a reply is doubled:
  script: *two-turns
  acts: ask; do 0; remark 0 I will look at the list.; ask; end
  held: *listed
  otherwise: {request_stays: fail}

a result is doubled:
  script: *two-turns
  acts: ask; do 0; give 0; ask; end
  held: *listed
  otherwise: {request_stays: fail}

the model is shown its broken reply, and says it again:
  script: &broken
    monitors: request_stays
    user: [say: Count., say: Go on.]
    model: {lead: [{fault: stream_closed, say: "One, two, three, four, five, six."}, say: "One, two, three, four, five, six, seven.", say: Eight.]}
  acts: ask; remark 0 One, two, three, four, five; add 0 It broke off.; ask; end; prompt; ask; end
  held: &answered [answered: lead]

the broken reply turns up beside the whole one:
  script: *broken
  acts: ask; ask; remark 0 One, two, three, four, five; end; prompt; ask; end
  held: *answered
  otherwise: {request_stays: fail}

a steady history:
  script: &steady
    monitors: steady_prefix
    model: {lead: [{optional: true, call: {tasks_list: {}}, repeat: 2}, {optional: true, fault: context_overflow}, {optional: true, say: Done.}]}
  acts: ask; do 0; ask; do 1; ask; forget 0; system 0 Shorter.; ask; end
  held: &read [ran: {tasks_list: {min: 1}}]

a clock in the system prompt:
  script: *steady
  acts: system 0 It is 9:00:01.; ask; do 0; system 0 It is 9:00:02.; ask; end
  held: *read
  otherwise: {steady_prefix: fail}

tools change places:
  script: *steady
  acts: offer 0 tasks_list tasks_add; ask; do 0; offer 0 tasks_add tasks_list; ask; end
  held: *read
  otherwise: {steady_prefix: fail}

no summary is asked for:
  script: &summed-up
    model: {lead: [call: {tasks_list: {}}, {fault: context_overflow, summary: {keeps: Hi.}}, {optional: true, say: Done.}]}
  acts: ask; do 0; ask; end
  held: *read
  otherwise: {supported: unsupported}

one is:
  script: *summed-up
  acts: ask; do 0; ask; ask 0 bare; end
  held: *read
