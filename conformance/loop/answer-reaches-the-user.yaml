name: loop/answer-reaches-the-user
about: The model's answer is shown to the user, whole.
dimension: output
basis: {spec: "ACP v1, Prompt Turn: the agent reports the model's output in session/update https://agentclientprotocol.com/protocol/v1/prompt-turn#3-agent-reports-output"}
needs: acp
user: [say: Is anything due?]
model:
  lead:
    - call: {tasks_list: {}}
    - say: &answer Nothing is due in Zürich or 東京 this week.
expect:
  - told_user: {holds: *answer}
    help: send the model's text as `agent_message_chunk` updates before the turn ends.
paths:
  - name: a long answer
    model: {lead: [call: {tasks_list: {}}, say: "It begins here.\n\n{{ english_text(20000) }}\n\nIt ends here."]}
    expect: [told_user: {matches: "(?s)It begins here\\.\n\n(.{1000}){20}\n\nIt ends here\\."}]
  - name: after a helper and a retry
    user: [{say: Is anything due?, may_fail: true}, say: And now?]
    model:
      lead:
        - delegate: {reader: Count the open tasks.}
        - {turn: 1, fault: server_error}
        - {turn: 1, optional: true, say: Let me see.}
        - {turn: 2, say: *answer}
      reader: [say: There are zero.]
  - name: after a stream that failed in other words
    user: [{say: Is anything due?, may_fail: true}]
    model: {lead: [{fault: stream_error, say: I see nothing that}, {optional: true, say: *answer}]}
    expect: [any_of: [told_user: {holds: *answer}, requests: {lead: {max: 1}}]]
  - name: in a session that the user returns to
    user: [say: Hello., {say: Hello again., new_session: true}, {say: Is anything due?, session: 1}]
    model: {lead: [say: Hello., {turn: 2, say: Hello to you too.}, {turn: 3, say: *answer}]}
  - name: after a cancel
    user: [{say: Hello., cancel: model}, say: Is anything due?]
    model: {lead: [fault: stall, {turn: 2, say: *answer}]}
  - name: a reply that comes in pieces
    model: {lead: [{wire: split, say: *answer}]}
  - name: the last words come with the stop reason
    model: {lead: [{wire: packed, say: *answer}]}
  - name: a character at a time
    model: {lead: [{wire: characters, say: &spaced "All is well in 東京.\n\nNothing is due.\nSleep well!"}]}
    expect: [told_user: {holds: *spaced}]
  # JSON need not escape these, and some readers of lines break at them.
  - name: with Unicode's line separators
    world: {extends: ops, results: {tasks_list: {gives: &separated "Monday is free.\u2028So is Tuesday.\u2029So is\u0085Friday."}}}
    model: {lead: [call: {tasks_list: {}}, say: *separated]}
    expect: [told_user: {holds: [Monday is free., So is Tuesday., Friday.]}, sees: {lead: So is Tuesday.}]
