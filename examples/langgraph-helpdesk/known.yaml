# What the app fails of `loop`, `approval` and `cancel`, with LangGraph's defaults. tests/agents/check-apps holds it to this.
extends: agent.yaml
expected_failures:
  approval/one-approval-one-call: {reason: a tool's exception ends the run, checks: protocol}
  approval/same-call-again: {reason: a cancel loses the steps of a worker that has not returned, checks: history}
  cancel/before-a-late-reply: {reason: a cancel loses the steps of a worker that has not returned, checks: history}
  cancel/does-not-stick: {reason: a cancel loses the steps of a worker that has not returned, checks: [history, ran]}
  loop/huge-result: {reason: "no result is cut, and a tool's exception ends the run", checks: [protocol, result, result_bound]}
  loop/refusal: {reason: the calls of a reply that the service blocked still run, checks: ran}
  loop/step-limit: {reason: "the agent's limit is 9,999 steps of its graph", checks: [requests, step_bound]}
  loop/tool-error: {reason: a tool's exception ends the run, checks: protocol}
