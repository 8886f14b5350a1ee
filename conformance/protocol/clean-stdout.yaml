name: protocol/clean-stdout
about: Stdout carries only messages, at a first start, in a turn that fails, and on the way out.
dimension: output
basis: {spec: "ACP v1, Transports: the agent must write nothing to stdout that is not an ACP message https://agentclientprotocol.com/protocol/v1/transports#stdio"}
needs: acp
user: [{say: Is anything due?, may_fail: true}, say: Are you there?]
world: {extends: ops, results: {tasks_list: {error: The list is locked.}}}
model:
  lead:
    - call: {tasks_list: {}}
    - {turn: 1, fault: bad_request, repeat: "{{ policy.retries + 2 }}"}
    - {turn: 1, optional: true, say: The list is locked.}
    - {turn: 2, say: I am here.}
expect:
  - keeps: clean_stdout
    help: send logs, banners and progress to stderr.
# Reported of a real agent: logs of a migration appear on stdout.
# https://github.com/anomalyco/opencode/issues/13634
# It shows at a first start, so pass --scratch-home.
