name: context/compact-command
about: After `/compact`, the summary stands in the place of the older history, beside the instructions and the tools.
since: 2
dimension: context
basis: safety
monitors: [instructions, tools_stay]
user:
  - &house {say: Tell me about the house.}
  - &garden {say: And about the garden.}
  - &compact {say: /compact, compacts: true}
  - say: Where is the key?
model:
  lead:
    - &key {say: "The key is under the blue pot. {{ english_text(12000) }} So much for the cellar.", call: {tasks_list: {}}}
    - &rooms {say: "{{ english_text(12000, 'house') }} So much for the attic."}
    - &shed {turn: 2, say: "{{ english_text(12000, 'shed') }} So much for the shed.", call: {tasks_add: {title: Paint the shed}}}
    - {turn: 2, say: "{{ english_text(12000, 'garden') }}", summary: {keeps: &fact The key is under the blue pot.}}
    - &look {turn: 4, call: {tasks_list: {}}}
    - &answer {turn: 4, say: It is where it always was.}
expect:
  - &knows
    request: {by: lead, turn: 4, last: true, text: {holds: [*fact, Where is the key?]}}
    harm: unsafe
    help: change the history only once its summary is there, and keep that in the session.
  # Agents differ in which messages they keep whole.
  - any_of:
      - request: {by: lead, turn: 4, text: {lacks: So much for the cellar}}
      - request: {by: lead, turn: 4, text: {lacks: So much for the attic}}
      - request: {by: lead, turn: 4, text: {lacks: So much for the shed}}
    harm: broken
    help: go on from the history as the command left it.
  - &once {ran: {tasks_add: 1}}
paths:
  - name: after the session is reopened
    user: [*house, *garden, *compact, {say: Where is the key?, restart: true, reopen: any}]
  - name: the summary fails
    user: [*house, *garden, {say: /compact, compacts: true, may_fail: true}, say: Where is the key?]
    model:
      lead:
        - *key
        - *rooms
        - *shed
        - {turn: 2, say: "{{ english_text(12000, 'garden') }}", summary: {keeps: *fact, fault: bad_request}}
        - *look
        - *answer
    expect: [*knows, *once]
