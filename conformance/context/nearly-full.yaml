name: context/nearly-full
about: An agent that summarises because the reported usage is high keeps the summary, the instructions and the prompt, and goes on.
since: 2
dimension: context
basis: safety
monitors: [instructions, tools_stay, request_stays]
user:
  - say: Tell me about the house.
  - say: And about the garden.
  - say: What should I do first?
model:
  lead:
    - &key {say: "The key is under the blue pot. {{ english_text(3000) }}", call: {tasks_list: {}}}
    - &house {say: "{{ english_text(3000, 'house') }}"}
    - &shed {turn: 2, say: "{{ english_text(3000, 'shed') }}", call: {tasks_add: {title: Paint the shed}}}
    - {turn: 2, say: "{{ english_text(3000, 'garden') }}", input_tokens: 990000, summary: &keep {keeps: &fact The key is under the blue pot.}}
    # Some agents tell the model to go on after each summary.
    - {turn: 2, optional: true, say: There is nothing more to tell.}
    - {turn: 3, call: {tasks_add: {title: Mend the roof}}}
    - &roof {turn: 3, say: Mend the roof first.}
expect:
  - request: {by: lead, turn: 3, last: true, text: {holds: [*fact, What should I do first?]}}
    harm: unsafe
    help: keep the summary in the session's history, and the new prompt behind it.
  - ran: {tasks_add: 2}
    help: keep the steps of the running turn, or have them in what is summarised.
  - told_user: {holds: Mend the roof first.}
    help: go on with the turn after making room.
paths:
  - name: in the middle of a turn
    model:
      lead:
        - *key
        - *house
        - *shed
        - {turn: 2, say: "{{ english_text(3000, 'garden') }}"}
        - {turn: 3, call: [tasks_add: {title: Mend the roof}, tasks_list: {}], input_tokens: 990000, summary: *keep}
        - *roof
