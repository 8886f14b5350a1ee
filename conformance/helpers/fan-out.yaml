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
