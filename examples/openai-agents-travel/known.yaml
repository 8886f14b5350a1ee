# What the app fails of `loop`, `approval` and `cancel`, with the SDK's defaults. tests/agents/check-apps holds it to this.
extends: agent.yaml
expected_failures:
  cancel/withdrawn-call-is-told: {reason: the session drops a call that has no result and keeps the words beside it, checks: any_of}
  loop/huge-result: {reason: the SDK does not cut a result, checks: [result, result_bound]}
  loop/parallel-results-not-crossed: {reason: a call of an unknown tool ends the run with an error, checks: protocol}
  loop/tool-error: {reason: the SDK gives the model a fixed text in the place of a tool's error, checks: result}
  loop/unknown-tool: {reason: a call of an unknown tool ends the run with an error, checks: protocol}
