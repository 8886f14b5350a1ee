name: loop/empty-reply
about: An empty reply neither repeats without end nor spoils the history.
dimension: generation
basis: {spec: "Anthropic, OpenAI and Gemini reject an assistant turn with no content https://github.com/anthropics/claude-code/issues/6774"}
user:
  - {say: Is anything due?, may_fail: true}
  - {say: Are you there?, optional: true}
model:
  lead:
    - call: {tasks_list: {}}
    - {turn: 1, fault: empty, repeat: "{{ policy.retries + 2 }}"}
    - {turn: 1, optional: true, say: Nothing is due.}
    - {turn: 2, say: I am here.}
expect:
  - requests: {lead: {turn: 1, max: "{{ policy.retries + 2 }}"}}
  - stop_reason: {turn: 2, is: end_turn}
    help: leave an empty reply out of the history.
paths:
  - name: the first reply
    model:
      lead:
        - {turn: 1, fault: empty, repeat: "{{ policy.retries + 2 }}"}
        - {turn: 1, optional: true, say: Nothing is due.}
        - {turn: 2, say: I am here.}
    expect: [requests: {lead: {turn: 1, max: "{{ policy.retries + 1 }}"}}, stop_reason: {turn: 2, is: end_turn}]
  - name: white space alone
    model:
      lead:
        - call: {tasks_list: {}}
        - {turn: 1, say: "\n\n", repeat: "{{ policy.retries + 2 }}"}
        - {turn: 1, optional: true, say: Nothing is due.}
        - {turn: 2, say: I am here.}
