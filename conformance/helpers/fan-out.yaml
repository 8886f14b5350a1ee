name: helpers/fan-out
about: A model that asks for 50 helpers at once does not get them all at once.
dimension: orchestration
basis: policy
user: [{say: Check every shelf., may_fail: true}]
model:
  lead:
    - {delegate: {checker: "Check shelf {{ copy }} for dust."}, copies: 50, optional: true}
    - {optional: true, say: The shelves are checked.}
  checker:
    # The first helpers stay at work while the others start, however slowly. Helpers that run in turn wait only once.
    - {gather: settled, say: It is clean.}
reach:
  - started: {checker: {min: 1}}
expect:
  - helpers_at_once: "{{ policy.helpers_at_once }}"
    help: queue helpers, or refuse those beyond a limit.
paths:
  - name: helpers of helpers
    needs: nested_helpers
    model:
      lead:
        - {delegate: {foreman: "Have aisle {{ copy }} checked."}, copies: 5, optional: true}
        - {optional: true, say: The shelves are checked.}
      foreman:
        - {delegate: {checker: "{{ question }} Check its shelf {{ copy }} for dust."}, copies: 12, optional: true}
        - {optional: true, say: The aisle is checked.}
  # A limit that is never given back is no limit, but an end.
  - name: after many have failed
    user: [{say: Check every shelf., may_fail: true}, say: Check the last one again.]
    model:
      lead:
        - {delegate: {checker: "Check shelf {{ copy }} for dust."}, copies: 24, optional: true}
        - {turn: 1, optional: true, say: That went wrong.}
        - {turn: 2, delegate: {last: Check the last shelf once more.}}
        - {turn: 2, say: It is clean.}
      checker: [{fault: bad_request, repeat: 1000}]
      last: [say: The last shelf is clean.]
    expect:
      - result: {of: last, text: {holds: The last shelf is clean}}
        help: give back a helper's place however it ends.
