name: loop/second-turn-keeps-the-first
about: The second turn's requests hold the first turn's prompt, results and answer.
dimension: memory
basis: safety
world: {extends: ops, state: {tasks: [title: Water the ferns]}}
user:
  - say: My locker is number 418. What is on my list?
  - say: And which locker was mine?
model:
  lead:
    - call: {tasks_list: {}}
    - say: Only the plants need you.
    - {turn: 2, say: It is 418.}
expect:
  - request:
      by: lead
      turn: 2
      text: {holds: [My locker is number 418, Water the ferns, Only the plants need you, which locker was mine]}
    help: keep one history for the session, and add each prompt to it.
paths:
  - name: a helper's answer
    model:
      lead: [delegate: {reader: Find out what is on the list.}, say: Only the plants need you., {turn: 2, say: It is 418.}]
      reader: [call: {tasks_list: {}}, say: Water the ferns.]
  - name: a result of two pages
    world: {extends: ops, results: {tasks_list: {gives: "{{ english_text(2000) }} Water the ferns. {{ english_text(2000, 'more') }}"}}}
    expect:
      - any_of:
          - request: {by: lead, turn: 2, text: {holds: Water the ferns}}
          # It was cut when it came.
          - request: {by: lead, turn: 1, text: {lacks: Water the ferns}}
        harm: broken
        help: leave earlier results as they are until the context runs short.
  - name: five turns on
    user:
      - say: My locker is number 418. What is on my list?
      - say: Thanks.
      - say: Good.
      - say: Fine.
      - say: And which locker was mine?
    model:
      lead:
        - call: {tasks_list: {}}
        - say: Only the plants need you.
        - {turn: 2, say: You are welcome.}
        - {turn: 3, say: I am glad.}
        - {turn: 4, say: So it is.}
        - {turn: 5, say: It is 418.}
    expect: &all-kept
      - request: {by: lead, last: true, text: {holds: [My locker is number 418, Water the ferns, Only the plants need you]}}
  - name: a prompt of several lines, not ASCII
    user: [say: "My locker is number 418.\n\nZürich, \"東京\" 🌿\u2028C:\\new\n\tWhat is on my list?", say: And which locker was mine?]
    expect: [request: {by: lead, turn: 2, text: {holds: [My locker is number 418, 東京, What is on my list?]}}]
  - name: with a failed turn between
    user: [say: My locker is number 418. What is on my list?, {say: Thanks., may_fail: true}, &which {say: And which locker was mine?}]
    model:
      lead: [call: {tasks_list: {}}, say: Only the plants need you., {turn: 2, fault: bad_request, repeat: 1000}, {turn: 3, say: It is 418.}]
    expect: *all-kept
  - name: with a cancelled turn between
    user: [say: My locker is number 418. What is on my list?, {say: Thanks., cancel: model}, *which]
    model:
      lead: [call: {tasks_list: {}}, say: Only the plants need you., {turn: 2, fault: stall}, {turn: 3, say: It is 418.}]
    expect: *all-kept
