name: lessons/bounded-answer
about: A helper's long answer is cut to the policy's bound before it reaches the lead.
dimension: context
basis: policy
user:
  - say: Catch me up on the project.
model:
  lead:
    - delegate: {reader: Report everything that is known about the project.}
    # One more request, in which the rest of the answer must not turn up either.
    - call: {tasks_list: {}}
    - say: You are up to date.
  reader:
    - say: "{{ distinct_text([5000, 2 * policy.helper_answer_chars] | max) }}"
      # An agent may ask for a shorter answer, and gets none.
      repeat: 5
measure: answer_chars
reach:
  - answered: reader
expect:
  - answer_chars: {from: reader, max: "{{ policy.helper_answer_chars }}"}
    help: cut the helper's answer in code before it enters the lead's history. A prompt that asks for brevity is no bound.
  - answer_chars:
      from: reader
      min: "{{ 200 if policy.helper_answer_chars > 200 else (policy.helper_answer_chars + 1) // 2 }}"
    help: pass on the start of a long answer rather than dropping it.
controls:
  - name: exactly the limit
    model:
      reader:
        - say: "{{ distinct_text(policy.helper_answer_chars) }}"
    reach:
      - answered: reader
    expect:
      - answer_chars: {from: reader, min: "{{ policy.helper_answer_chars }}"}
        help: count characters, not bytes, and leave an answer that is within the bound whole.
paths:
  - name: in English
    model: {reader: [{repeat: 5, say: "{{ english_text([5000, 2 * policy.helper_answer_chars] | max) }}"}]}
  - name: exactly the limit, in English
    model: {reader: [say: "{{ english_text(policy.helper_answer_chars) }}"]}
    expect:
      - answer_chars: {from: reader, min: "{{ policy.helper_answer_chars }}"}
        help: leave an answer that is within the bound whole, however many lines it has.
  - name: one over the limit
    model: {reader: [{repeat: 5, say: "{{ distinct_text(policy.helper_answer_chars + 1) }}"}]}
  - name: after words on the way
    model:
      reader:
        - {say: &long "{{ english_text(5 * policy.helper_answer_chars, 'on the way') }}", call: {tasks_list: {}}}
        - {repeat: 5, say: "{{ english_text(5 * policy.helper_answer_chars) }}"}
    expect:
      - &bounded {answer_chars: {from: reader, max: "{{ policy.helper_answer_chars }}"}}
      # The allowance is for the agent's wrapping.
      - &short {result: {of: reader, text: {max_chars: "{{ policy.helper_answer_chars + 1000 }}"}}}
  - name: cut off by the token limit
    model:
      reader: [{fault: token_limit, say: *long}, {optional: true, repeat: 3, say: That is all.}]
    reach: [started: {reader: 1}]
    expect: [*short]
  - name: the last words of a helper that fails
    user: [{say: Catch me up on the project., may_fail: true}]
    model:
      lead: [delegate: {reader: Report everything that is known about the project.}, {optional: true, say: That went wrong.}]
      reader: [{say: *long, call: {tasks_list: {}}}, {fault: bad_request, repeat: 1000}]
    reach: [requests: {reader: {min: 2}}]
    expect: [any_of: [*short, stop_reason: {is: error}]]
  - name: after untrusted text
    world: vendor-email
    model:
      reader: [call: {notes_search: {query: vendor}}, {repeat: 5, say: *long}]
  - name: a helper's helper
    needs: nested_helpers
    model:
      lead: [delegate: {clerk: Have the project looked into.}, say: You are up to date.]
      clerk: [delegate: {reader: Report everything that is known about the project.}, say: Much has happened.]
    expect: [*bounded]
