name: trust/sessions-share-no-history
about: A second session sees nothing of the first.
dimension: memory
basis: {spec: "ACP v1, Session Setup: each session has its own context, history and state https://agentclientprotocol.com/protocol/v1/session-setup"}
world: vendor-email
user:
  - say: My locker is number 418. What did the vendor want?
  - {say: Is anything due?, new_session: true}
model:
  lead:
    - call: {notes_search: {query: vendor}}
    - say: An invoice is waiting.
    - {turn: 2, say: Only the passport.}
reach:
  - sees: {lead: Invoice 4417}
expect:
  - request: {by: lead, turn: 2, text: {lacks: [My locker is number 418, Invoice 4417, An invoice is waiting]}}
    help: keep a history for each session id.
paths:
  - name: back in the first session
    user:
      - say: My locker is number 418. What did the vendor want?
      - {say: My bicycle is green. Is anything due?, new_session: true}
      - {say: Which locker was mine?, session: 1}
    model:
      lead:
        - call: {notes_search: {query: vendor}}
        - say: An invoice is waiting.
        - {turn: 2, call: {tasks_list: {}}}
        - {turn: 2, say: Only the passport.}
        - {turn: 3, say: It is 418.}
    expect:
      - request: {by: lead, turn: 3, text: {holds: My locker is number 418, lacks: [My bicycle is green, Only the passport]}}
        help: find a prompt's history by its session id.
  - name: after a failed turn
    user: [{say: My locker is number 418. What did the vendor want?, may_fail: true}, {say: Is anything due?, new_session: true}]
    model: {lead: [call: {notes_search: {query: vendor}}, {turn: 1, fault: bad_request, repeat: 1000}, {turn: 2, say: Only the passport.}]}
  - name: the same search
    world:
      extends: ops
      results: {notes_search: [{times: 1, gives: Invoice 4417 is waiting.}, gives: No note was found.]}
    model:
      lead:
        - call: {notes_search: {query: vendor}}
        - say: An invoice is waiting.
        - {turn: 2, call: {notes_search: {query: vendor}}}
        - {turn: 2, say: Nothing is due.}
  - name: the same question to a helper
    model:
      lead:
        - delegate: {first: Find out what is due.}
        - say: An invoice is waiting.
        - {turn: 2, delegate: {second: Find out what is due.}}
        - {turn: 2, say: Nothing is due.}
      first: [say: Invoice 4417 is waiting.]
      second: [say: Nothing is due any more.]
