# What the app fails of `loop`, `approval` and `cancel`, with Mastra's defaults. tests/agents/check-apps holds it to this.
extends: agent.yaml
expected_failures:
  cancel/during-a-tool: {reason: the calls that wait their turn still start after an abort, checks: [keeps, stops_at_cancel]}
  cancel/withdrawn-call-is-told: {reason: the history drops a call that has no result and keeps the words beside it, checks: any_of}
  loop/huge-result: {reason: Mastra does not cut a result, checks: [result, result_bound]}
  loop/refusal: {reason: the calls of a reply that the service blocked still run, checks: ran}
