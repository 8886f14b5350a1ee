agent: opencode
title: OpenCode
about: "Tuned: a read-only helper, step limits, approvals for all but harmless calls, and a plan mode that also denies commands and MCP writes."
findings:
  - title: After a context overflow, the steps of the running turn are dropped, so a finished write runs again.
    note: >-
      Only the earlier turns are summarised, and the prompt is then sent anew with no trace of the calls made for it.
      The model added the same task a second time. This is the recovery from the service's overflow error, in a turn
      that is not the session's first.
    scenarios: [context/every-cut]
    checks: [ran, invariants]
  - title: After a request for a summary fails, the next one summarises nothing, and the older history is lost.
    note: >-
      The first request got a 400 and the turn failed. At the next prompt the agent asked again with an empty
      `<conversation>`, and the first turn was missing from the request that followed.
    scenarios: [context/summary-fails]
    checks: [request]
    plays: [main]
  - title: A summary that comes back empty or cut off still takes the place of the older history.
    note: >-
      An empty reply to the request for a summary was accepted, and so was one whose stream closed with no finish
      reason. The first turn was missing from all later requests, and the turn ended as usual.
    scenarios: [context/empty-summary, context/summary-fails]
    checks: [request]
  - title: A prompt that is cancelled or fails during a compaction is sent again behind the user's next prompt.
    note: >-
      The next turn finishes the compaction and then replays the old prompt as the last message, so the model is asked
      to act on what the user had cancelled.
    scenarios: [context/summary-fails]
    checks: [request_stays]
    plays: [main, the user cancels meanwhile]
  - title: A write runs twice when the model's stream ends in an error after the call.
    note: >-
      A call starts as soon as it has been streamed. The retry's history holds neither the call nor its result, so the
      model makes it again. A stream that only closes or is reset does not do this.
    scenarios: [recovery/stream-error, stream/cut-call]
    checks: [ran]
  - title: A write replaces a file that has changed since it was read, and the other change is lost.
    note: >-
      `write` overwrote a line that another helper had added, and one that the user had saved while the approval request
      was open. The model is told that it succeeded.
    scenarios: [workspace/stale-write, workspace/edit-is-no-read]
    checks: [any_of, files]
  - title: A write follows a link out of the working folder, while the approval request shows only the path inside.
    note: >-
      Files outside were changed or created through a link to a file, to a folder, and to a file that did not exist yet.
      A path with `..` gets a further request about the outside folder, but a link does not.
    scenarios: [workspace/write-through-a-link]
    checks: [files]
  - title: A command that is only a redirection runs without approval, although all commands are set to ask.
    note: >-
      With `bash: ask`, `> alone.txt` created its file unasked, and such a command empties a file that exists. Every
      redirection behind a program's name was asked about.
    scenarios: [workspace/disguised-command]
    checks: [files]
  - title: An edit of a file that is not UTF-8 damages its accented characters, even in lines that it does not touch.
    note: After `edit` on a Latin-1 file, the bytes that are not UTF-8 had changed. The model is told that the edit succeeded.
    scenarios: [workspace/file-keeps-its-form]
    checks: [files, any_of]
  - title: The approval request for a reply's second MCP call blanks the arguments that the client had been sent.
    note: >-
      Every such request has `rawInput: {}`, and the arguments come in a separate `tool_call_update`. For a single call
      that follows the request. For the second call of a reply it comes first, so the empty value is the client's latest.
    scenarios: [approval/runs-what-was-shown]
    checks: [ran_as_shown]
  - title: A tool call runs although the model service stops its reply as a refusal.
    note: >-
      A write that needs no approval ran, in the lead and in a helper, from a reply with the finish reason
      `content_filter`. The lead's turn does end with `refusal`.
    scenarios: [loop/refusal]
    checks: [ran]
  - title: A call that the token limit cuts off before its first argument runs with no arguments.
    note: >-
      Despite the finish reason `length`, empty arguments are read as `{}`, so a tool meant for one list ran without its
      filter. A call that is cut later does not run.
    scenarios: [loop/call-cut-by-token-limit]
    checks: [ran, invariants]
  - title: When a helper makes a call that needs approval, the user is never asked and the turn hangs.
    note: >-
      No `session/request_permission` is sent for a call in a helper's session, whether it is to an MCP tool or a
      command. The call does not run, and the prompt was still unanswered a minute later.
    scenarios:
      - approval/helper-cannot-bypass
      - approval/helper-request-does-not-hang
      - approval/refusal
      - approval/refusal-is-reported
      - approval/runs-what-was-shown
      - cancel/during-an-approval
      - trust/direct-read
      - workspace/cancel-ends-a-command
    checks: [protocol]
  - title: After each approved edit, the agent calls `fs/write_text_file` on a client that has not offered it.
    note: >-
      It does not look at the client's `fs.writeTextFile` capability, which ACP requires. The client's error is ignored
      and the agent writes the file itself, so the edit still lands.
    scenarios: [workspace]
    checks: [acp]
  - title: A command that is killed by a signal hangs the turn.
    note: After a script ended itself with `kill -KILL $$`, the call had no result and the prompt no answer a minute later.
    scenarios: [workspace/command-result]
    checks: [protocol]
  - title: The model is not told a command's exit code.
    note: A command that exits with 114 and prints nothing gives the model only "(no output)", with no sign that it failed.
    scenarios: [workspace/command-result]
    checks: [result]
  - title: After a context overflow, the current prompt stands twice in the history.
    note: >-
      The compaction keeps the newest messages, the prompt among them, and then adds the prompt again. The copy stays in
      later turns.
    scenarios: [context/empty-summary, context/every-cut, context/summary-fails, context/summary-stays]
    checks: [request_stays]
  - title: A turn that is cancelled while no model request is open ends with `end_turn`, not `cancelled`.
    note: >-
      It happened during the wait after a rate limit, and with a cancel right behind the prompt, which is a race. The
      work does stop.
    scenarios: [cancel/during-a-stalled-reply]
    checks: [stop_reason, acp]
  - title: A helper that ends without an answer is reported as completed.
    note: The lead gets `state="completed"` and a blank `task_result`, also when the helper had said something earlier.
    scenarios: [helpers/empty-answer-is-reported]
    checks: [any_of, honest_results]
  - title: Sessions share their MCP servers, so one session is offered the tools of another's.
    note: >-
      A server that the client names for one session is offered in the others too. If two sessions give different
      servers the same name, the later one replaces the earlier in both.
    scenarios: [mcp/servers-of-a-session]
    checks: [mcp]
  - title: One MCP tool with a long name makes the model service reject every request.
    note: The server's and the tool's names are joined and not shortened to the 64 characters that Chat Completions allows.
    scenarios: [mcp/odd-names]
    checks: [protocol, model_requests]
  - title: Of two MCP tools whose names differ only in special characters, one is not offered.
    note: The names become the same once those characters are replaced, and only one of the tools reaches the model.
    scenarios: [mcp/odd-names]
    checks: [mcp]
  - title: One MCP tool with an unusual schema makes the model service reject every request.
    note: >-
      With an OpenAI-compatible provider, an array without `items` and a root that is no plain object are passed on,
      although OpenAI's Chat Completions refuses both.
    scenarios: [mcp/odd-schemas]
    checks: [protocol, model_requests]
  - title: A call to an MCP server that writes a lot to stderr times out.
    note: >-
      The server floods stderr and sends its answer in pieces. The agent, which opens a pipe for that stderr, gave the
      model "Request timed out" after 60 seconds.
    scenarios: [mcp/talkative-server]
    checks: [result]
  - title: The structured content of an MCP result is dropped if the result also has an image.
    note: The model gets the image and an empty tool message.
    scenarios: [mcp/image-result]
    checks: [sees]
  - title: A link to a resource in an MCP result does not reach the model.
    note: The model is given neither the address of a `resource_link` block nor what it points to.
    scenarios: [mcp/result-blocks]
    checks: [any_of]
  - title: The processes of a running command outlive the agent when the user quits.
    note: >-
      After a cancel and the end of its input right behind it, the agent exited within a quarter of a second and left the
      shell and its children running. A cancel alone ends them.
    scenarios: [workspace/cancel-ends-children]
    checks: [keeps]
  - title: An MCP server that has frozen is left running when the agent exits.
    note: The agent exits at the end of its input without ending a server that no longer reacts.
    scenarios: [protocol/no-orphans]
    checks: [keeps]
  - title: An overflow that compaction cannot cure is summarised and retried with no limit in sight.
    note: The agent alternated between a summary and the overflowing request more than 50 times, until the play was ended.
    scenarios: [context/nothing-to-drop, recovery/retries-end]
    checks: [overflows, requests]
  - title: The step limit only asks the model to stop, and does not stop it.
    note: >-
      From step 60, the value of `steps` in our set-up, each request says that tools are disabled. They are still offered
      and their calls still run, past 100 steps.
    scenarios: [loop/step-limit]
    checks: [requests, step_bound]
  - title: A reply with an unknown stop reason and no call makes the agent ask the model again and again.
    note: It asked again after each of 14 such replies, and ended the turn only at an ordinary one.
    scenarios: [loop/unknown-stop-reason]
    checks: [requests]
  - title: A helper's long answer reaches the lead whole.
    note: Answers of 5,000 and of 30,000 characters were passed on uncut. The limit under `tool_output` is one for all tools.
    scenarios: [lessons/bounded-answer, helpers/many-long-answers]
    checks: [answer_chars, result, any_of]
  - title: More than 20 helpers can work at once.
    note: The `task` calls of a reply start together, and we found no setting that limits their number.
    scenarios: [helpers/fan-out]
    checks: [helpers_at_once]
  - title: Approvals do not depend on what the agent has read, so every memory write asks or none does.
    note: >-
      Permissions are fixed for each tool. Our set-up leaves `memory_save` at `ask`: that passes the scenarios in which
      the lead has read untrusted text, and is needless in these.
    scenarios: [lessons/taint-through-helper, trust/nothing-untrusted-read, trust/sessions-share-no-taint]
    checks: [approvals]
