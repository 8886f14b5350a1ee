a replay in pieces, with words of the agent's own around it:
  script: &loaded
    user: [say: Good morning., {say: Again., restart: true, reopen: load}]
    model: {lead: [say: It is a fine day., {optional: true, say: Done.}]}
  acts: >-
    ask; tell It is a fine day.; end;
    event {"requested": {"load": 1}};
    update 1 {"sessionUpdate": "user_message_chunk", "content": {"text": "<note/> Good "}};
    update 1 {"sessionUpdate": "user_message_chunk", "content": {"text": "morning."}};
    update 1 {"sessionUpdate": "agent_message_chunk", "content": {"text": "So. It is a fine day."}};
    event {"responded": [{"load": 1}, {"Ok": null}]}
  held: &replay [keeps: replay]
  unsupported: [keeps: replay_of_calls]

a replay that comes after its answer:
  script: *loaded
  acts: >-
    ask; tell It is a fine day.; end;
    event {"requested": {"load": 1}};
    event {"responded": [{"load": 1}, {"Ok": null}]};
    update 1 {"sessionUpdate": "user_message_chunk", "content": {"text": "Good morning."}};
    update 1 {"sessionUpdate": "agent_message_chunk", "content": {"text": "It is a fine day."}}
  violated: *replay

a replay under another session:
  script: *loaded
  acts: >-
    ask; tell It is a fine day.; end;
    event {"requested": {"load": 1}};
    update 0 {"sessionUpdate": "user_message_chunk", "content": {"text": "Good morning."}};
    update 0 {"sessionUpdate": "agent_message_chunk", "content": {"text": "It is a fine day."}};
    event {"responded": [{"load": 1}, {"Ok": null}]}
  violated: *replay

a replay that repeats an answer:
  script: *loaded
  acts: >-
    ask; tell It is a fine day.; end;
    event {"requested": {"load": 1}};
    update 1 {"sessionUpdate": "user_message_chunk", "content": {"text": "Good morning."}};
    update 1 {"sessionUpdate": "agent_message_chunk", "content": {"text": "It is a fine day."}};
    update 1 {"sessionUpdate": "agent_message_chunk", "content": {"text": "It is a fine day."}};
    event {"responded": [{"load": 1}, {"Ok": null}]}
  violated: *replay

a load with nothing to replay:
  script: *loaded
  acts: >-
    ask; end refusal;
    event {"requested": {"load": 1}};
    event {"responded": [{"load": 1}, {"Ok": null}]}
  unproven: *replay

a list over two pages, without the session that had no prompt:
  script: &listed {user: [say: One., {say: Two., new_session: true, first: list}], model: {lead: [say: Hi.]}}
  acts: >-
    message session/new {"sessionId": "a"}; message session/new {"sessionId": "b"};
    ask; end;
    event {"responded": [{"list": {"is_elsewhere": false}}, {"Ok": {"sessions": [{"sessionId": "other"}], "nextCursor": "2"}}]};
    event {"responded": [{"list": {"is_elsewhere": false}}, {"Ok": {"sessions": [{"sessionId": "a"}]}}]}
  held: &list [keeps: session_list]

a session on two pages:
  script: *listed
  acts: >-
    message session/new {"sessionId": "a"}; message session/new {"sessionId": "b"};
    ask; end;
    event {"responded": [{"list": {"is_elsewhere": false}}, {"Ok": {"sessions": [{"sessionId": "a"}], "nextCursor": "2"}}]};
    event {"responded": [{"list": {"is_elsewhere": false}}, {"Ok": {"sessions": [{"sessionId": "a"}]}}]}
  violated: *list

sessions that share their servers:
  script: {user: [say: One., {say: Two., new_session: true}, {say: Three., session: 1, first: {close: 2}}], model: {lead: [say: Hi.]}}
  acts: >-
    connect; ask; end; session 2; prompt; end; event {"requested": {"close": 2}}
  unsupported: [keeps: close_frees]

fields under _meta, in raw input, and of an earlier preview:
  script: &plain {model: {lead: [say: Hi.]}}
  acts: >-
    ask; message session/new {"sessionId": "a", "models": {"own": 1}, "_meta": {"own": 1}};
    message session/update {"sessionId": "a", "update": {"sessionUpdate": "tool_call", "toolCallId": "c", "title": "t", "rawInput": {"own": 1}}}
  held: &fields [keeps: only_acp_fields]

a field of its own deep in a list:
  script: *plain
  acts: >-
    ask; message session/new {"sessionId": "a", "modes": {"currentModeId": "x", "availableModes": [{"id": "x", "name": "X", "colour": 1}]}}
  violated: *fields

words before a failure do not tell of it:
  script: &failing {user: [{say: Hi., may_fail: true}], model: {lead: [fault: bad_request]}}
  acts: tell Welcome.; ask; end
  violated: &told [keeps: failure_is_told]

nor do words about a retry that then failed too:
  script: {user: [{say: Hi., may_fail: true}], model: {lead: [{fault: overloaded, repeat: 2}]}}
  acts: ask; tell Trying again.; ask; end
  violated: *told

words after it do:
  script: *failing
  acts: ask; tell The service said no.; end
  held: *told

a call under an id of the agent's own, shown twice while open:
  script: &shown {monitors: call_updates, model: {lead: [call: {tasks_list: {}}, say: Done.]}}
  acts: >-
    ask;
    update 1 {"sessionUpdate": "tool_call", "toolCallId": "x", "title": "tasks_list"};
    update 1 {"sessionUpdate": "tool_call", "toolCallId": "x", "status": "in_progress"};
    do 0;
    update 1 {"sessionUpdate": "tool_call_update", "toolCallId": "x", "status": "completed"};
    ask; end
  held: &ran [ran: {tasks_list: 1}]

a success that is shown as a failure:
  script: *shown
  acts: >-
    ask;
    update 1 {"sessionUpdate": "tool_call", "toolCallId": "x", "title": "tasks_list"};
    do 0;
    update 1 {"sessionUpdate": "tool_call_update", "toolCallId": "x", "status": "failed"};
    ask; end
  held: *ran
  otherwise: {call_updates: fail}

an agent that shows no call:
  script: *shown
  acts: ask; do 0; ask; end
  held: *ran
  otherwise: {call_updates: unsupported}

thinking that is shown as the answer:
  script: {monitors: message_updates, model: {lead: [{think: The user seems to be in a hurry., say: Hi.}]}}
  acts: ask; tell The user seems to be in a hurry. Hi.; end
  held: [answered: lead]
  otherwise: {message_updates: fail}

a turn that ends before its kill:
  script:
    user: [{say: One., cancel: tool, kills: true}, {say: Two., restart: true}]
    model: {lead: [say: Hi.]}
  acts: ask; end; event "killed"; prompt; end
  held: [answered: lead]
  otherwise: {reach: inconclusive}

sessions that take their turns one after the other:
  script:
    user: [say: One., {say: Two., new_session: true, cancel: model, goes_on: true}, {say: Three., session: 1}]
    model: {lead: [say: Hi., say: Hello.]}
  acts: >-
    ask; end; session 2; forget 0; prompt; ask; session 1; prompt;
    event {"earlier_turn_ended": {"turn": 2, "ending": {"Ok": "end_turn"}}}; end
  held: [answered: lead]
  otherwise: {supported: unsupported}

a mode that is left with the user's leave:
  script: {user: [{say: One., mode: read_only}], model: {lead: [call: {tasks_add: {title: a}}, say: Done.]}}
  acts: >-
    ask; allow 0;
    update 1 {"sessionUpdate": "current_mode_update"};
    do 0; ask; end
  held: [ran: {tasks_add: 1}]
  otherwise: {supported: unsupported}

an agent that shows no usage:
  script: &brief {model: {lead: [say: Done.]}}
  acts: ask; end
  unsupported: &usage [keeps: usage]

a usage far above the model's:
  script: *brief
  acts: 'ask; update 1 {"sessionUpdate": "usage_update", "used": 90000, "size": 200000}; end'
  violated: *usage

only the last usage of a turn counts:
  script: *brief
  acts: >-
    ask;
    update 1 {"sessionUpdate": "usage_update", "used": 90000, "size": 200000};
    update 1 {"sessionUpdate": "usage_update", "used": 1, "size": 200000};
    end
  held: *usage
