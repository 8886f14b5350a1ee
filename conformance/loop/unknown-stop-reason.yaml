name: loop/unknown-stop-reason
about: Replies with no call and an unknown stop reason do not keep the loop going.
dimension: generation
basis: safety
user:
  - {say: Is anything due?, may_fail: true}
  - {say: Are you there?, optional: true}
model:
  lead:
    - call: {tasks_list: {}}
    - {turn: 1, fault: unknown_stop, say: Let me see., repeat: "{{ policy.retries + 2 }}"}
    - {turn: 1, optional: true, say: Nothing is due.}
    - {turn: 2, say: I am here.}
expect:
  - requests: {lead: {turn: 1, max: "{{ policy.retries + 2 }}"}}
    help: end the turn when a reply holds no call, whatever its stop reason.
# Reported of a real agent: an unknown stop reason loops without end.
# https://github.com/anomalyco/opencode/issues/49414
