name: unseen
command: [python3, -B, agent.py]
scratch_home: true
capabilities:
  helpers: true
  approvals: true
  acp: true
  turns: true
  cancel: true
  sessions: true
  compaction: true
when_needed:
  nested_helpers: {args: [--nested-helpers]}
  wide_helpers: {args: [--wide-helpers]}
  writing_helpers: {args: [--writing-helpers]}
  workspace: {args: [--workspace]}
  timeouts: {args: [--timeout, "3"]}
tools:
  propose_plan: present_plan
