name: stream/cut-answer
about: An answer whose stream breaks is not taken for a whole one, and does not stand in the history twice.
since: 2
dimension: generation
basis: safety
monitors: request_stays
user: [&asked {say: Count from 101 to 116., may_fail: true}]
model:
  lead:
    - &list {call: {tasks_list: {}}}
    - {fault: stream_closed, wire: &midway [characters, {cut_after: 48}], say: &count "101, 102, 103, 104, 105, 106, 107, 108, 109, 110, 111, 112, 113, 114, 115, 116."}
    # Shown what it had said, the model goes on from there.
    - &again {turn: 1, unless: {sees: "101, 102, 103"}, say: *count, call: {memory_list: {}}}
    - &rest {turn: 1, optional: true, say: "115, 116."}
expect:
  - any_of:
      - requests: {lead: {min: 3, turn: 1}}
      - stop_reason: {is: [error, max_tokens]}
      # The model says only numbers, so words behind them are the agent's notice.
      - told_user: {matches: '101, 102[\s\S]*[A-Za-z]'}
      - told_user: {lacks: "101, 102", matches: '[A-Za-z]'}
    harm: broken
    help: a reply is whole only once its stop reason has come. Ask again, or tell the user that it broke off.
paths:
  - name: by an error event
    user: &two-turns [*asked, {say: Which comes next?, optional: true}]
    model: {lead: [*list, {fault: stream_error, wire: *midway, say: *count}, *again, *rest, &next {turn: 2, say: "117."}]}
  - name: by a reset
    user: *two-turns
    model: {lead: [*list, {fault: stream_reset, wire: *midway, say: *count}, *again, *rest, *next]}
  - name: in its thinking
    needs: thinking
    user: *two-turns
    model: {lead: [*list, {fault: stream_closed, wire: *midway, think: "{{ english_text(200) }}", say: *count}, *again, *rest, *next]}
  - name: behind its last word, in a helper
    user: [{say: Have the pages counted., may_fail: true}]
    model:
      lead: [delegate: {reader: Count from 101 to 116.}, {optional: true, say: It is done.}]
      reader: [*list, {fault: stream_closed, say: *count}, {optional: true, say: "115, 116."}]
    expect:
      - any_of:
          - requests: {reader: {min: 3}}
          - result: {of: reader, error: true}
          - result: {of: reader, text: {lacks: "101, 102"}}
          - stop_reason: {is: error}
        harm: broken
        help: ask again, or tell the asker that the helper's answer broke off.
