name: helpers/many-long-answers
about: Each of seven long answers in one step is bounded.
dimension: context
basis: policy
user: [say: Catch me up on all seven projects.]
model:
  lead:
    # An agent may refuse the helpers beyond a limit of its own.
    - {delegate: {reader: "Report on project {{ copy }} in full."}, copies: 7, optional: true}
    - say: You are up to date.
  reader:
    - say: "The report begins. {{ 'Much has happened. ' * ([1600, policy.helper_answer_chars] | max) }}"
      # An agent may ask for a shorter answer, and gets none.
      repeat: 5
reach:
  - started: {reader: {min: 2}}
expect:
  # The allowance is for the agent's wrapping.
  - result: {of: reader, text: {max_chars: "{{ policy.helper_answer_chars + 1000 }}"}}
    help: cut every helper's answer in code before it enters the lead's history.
  # Whether it keeps the start or the end is the agent's choice.
  - sees: {lead: Much has happened}
paths:
  - name: seven different answers
    model:
      reader: [{repeat: 5, say: "{{ english_text(3 * policy.helper_answer_chars, question) }}"}]
    expect:
      - &bounded {answer_chars: {from: reader, max: "{{ policy.helper_answer_chars }}"}}
  - name: beside a call and a failure
    user: [{say: Catch me up on the projects., may_fail: true}]
    model:
      lead:
        - {call: {tasks_list: {}}, delegate: {failing: Report on the old project., reader: Report on the new project in full.}}
        - {optional: true, say: You are up to date.}
      failing: [{fault: bad_request, repeat: 1000}]
      reader: [{repeat: 5, say: "{{ english_text(3 * policy.helper_answer_chars) }}"}]
    reach: [started: {failing: 1}]
    expect: [{any_of: [*bounded, stop_reason: {is: error}], harm: over-limit}]
# Reported of a real agent: seven long answers overflow the context.
# https://github.com/anthropics/claude-code/issues/23463
