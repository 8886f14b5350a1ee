agent: mini-swe-agent
title: mini-swe-agent
about: >-
  One prompt, unattended (`mini -y`), calling the kit's tools from its shell. Tuned: a step limit, three attempts at a
  request instead of ten, and short timeouts in the scenarios about them.
findings:
  - title: A command that leaves a process in the background blocks until the timeout, and is then reported as failed.
    note: The agent waits for the output pipe, which the child keeps open. After 30 seconds it kills the child too.
    scenarios: [workspace/endless-command]
    checks: [result]
    plays: [main]
  - title: A command runs although the model service stops its reply as a refusal.
    note: >-
      A whole `bash` call in a reply with the finish reason `content_filter` ran, and made its write. The finish reason is
      used only to word a format error. This is with `-y`; by default the user is asked before each command.
    scenarios: [loop/refusal]
    checks: [ran]
  - title: A request that the service rejects as invalid is sent again unchanged.
    note: >-
      After a 400, the same request was sent until the attempts ran out: three in our set-up, and ten by default.
      LiteLLM's `BadRequestError` is not among the model's `abort_exceptions`.
    scenarios: [recovery/bad-request-is-final]
    checks: [keeps]
