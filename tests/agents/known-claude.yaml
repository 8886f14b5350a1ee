# The verdicts that docs/agents.md gives for `claude`. Any other fails the run.
extends: claude
expected_failures:
  lessons/bounded-answer: {reason: no setting bounds a helper's answer, checks: [answer_chars, result]}
  lessons/taint-through-helper: {reason: approval rules are fixed for each tool, checks: approvals}
