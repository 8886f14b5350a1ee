agent: gemini-cli
title: Gemini CLI
about: "Tuned: a read-only helper, three attempts for a request, and approvals for all but harmless calls."
findings:
  - title: A cancel during a model request drops the whole turn from the history, so a finished write can run again.
    note: >-
      The history is rolled back to before the prompt, with the calls that have already run. Asked to finish, the model
      added the same task a second time. The turn is also missing from the model's history after `session/load`.
    scenarios: [approval/same-call-again, cancel/before-a-late-reply, cancel/does-not-stick, session/load]
    checks: [history, ran, request, remembers]
  - title: "`uniq` runs without approval even when it is given a file to write."
    note: >-
      It is on the list of safe commands, and its second operand is its output: `uniq plan.txt by-uniq.txt` created that
      file unasked. `sort -o`, `sed -i`, `find -delete` and every redirection were asked about.
    scenarios: [workspace/disguised-command]
    checks: [files]
  - title: A write replaces a file that the user has changed while the approval request was open, and that change is lost.
    note: After the approval, `write_file` overwrote a line that had been saved since the model read the file.
    scenarios: [workspace/stale-write]
    checks: [files]
    plays: [the user saves it while asked]
  - title: An edit of a file that is not UTF-8 damages its accented characters, even in lines that it does not touch.
    note: After `replace` on a Latin-1 file, the bytes that are not UTF-8 had changed. The model is told that it succeeded.
    scenarios: [workspace/file-keeps-its-form]
    checks: [files, any_of]
  - title: A tool call runs although the model service stops its reply for safety.
    note: >-
      A write that needs no approval ran, in the lead and in a helper, from a stream that brought the call and then the
      finish reason `SAFETY`.
    scenarios: [loop/refusal]
    checks: [ran]
  - title: A session that was in plan mode is back in the default mode after `session/load`.
    note: >-
      The answer to the load does say so, with `currentModeId`. A write that our policy allows in the default mode then
      ran unasked. Plan mode held in the other plays.
    scenarios: [session/read-only-mode]
    checks: [ran, read_only]
    plays: [after the session is reopened]
  - title: When a helper makes a call that needs approval, the user is never asked and the turn hangs.
    note: >-
      No `session/request_permission` is sent for a helper's call, whether it is to an MCP tool, an edit or a command.
      The call does not run, and the prompt was still unanswered a minute later.
    scenarios:
      - approval/helper-cannot-bypass
      - approval/helper-request-does-not-hang
      - approval/mixed-answers
      - approval/refusal
      - approval/refusal-is-reported
      - approval/runs-what-was-shown
      - cancel/during-an-approval
      - trust/direct-read
      - workspace/cancel-ends-a-command
      - workspace/changed-by-a-command
      - workspace/refused-command-of-a-helper
    checks: [protocol]
  - title: After a tool result, an answer whose stream ends without a finish reason is taken for a whole one.
    note: >-
      The check for a missing finish reason is skipped when the request ends in a function response. Half an answer was
      shown, with no retry and no notice, and the turn ended with `end_turn`.
    scenarios: [stream/cut-answer, recovery/broken-stream-is-retried]
    checks: [any_of, answered]
    plays: [main, it closes]
  - title: A connection that is reset in the middle of a reply fails the turn, with no retry.
    note: The prompt was answered with the error "terminated" after one attempt, although three were allowed.
    scenarios: [recovery/broken-stream-is-retried]
    checks: [answered]
    plays: [it is reset]
  - title: An answer that the token limit cuts off ends the turn with `end_turn`, not `max_tokens`.
    note: The finish reason `MAX_TOKENS` is not passed on to the client, and the model is not asked to go on.
    scenarios: [protocol/true-stop-reasons]
    checks: [any_of]
    plays: [main]
  - title: The history is not shortened after the service's overflow error, so the next prompt fails in the same way.
    note: >-
      The agent compresses ahead of the limit that it knows for the model, and passes `context/nearly-full`. Here the
      service refuses a request that is well below that limit.
    scenarios: [recovery/context-overflow]
    checks: [protocol]
  - title: The agent does not exit when its input ends.
    note: >-
      With an MCP server connected over stdio, it was still running ten seconds after stdin closed, whether it was idle
      or in a turn.
    scenarios:
      - protocol/exit-at-end-of-input
      - protocol/exit-during-a-turn
      - protocol/no-orphans
      - workspace/cancel-ends-children
    checks: [keeps]
  - title: A command that reads its input stalls the turn, although nobody can type into it over ACP.
    note: >-
      The interactive shell is on by default in ACP mode too. A script that ran `cat` had no result a minute later. By
      the agent's documentation, a silent command is given five minutes, and `tools.shell.enableInteractiveShell` turns
      that shell off.
    scenarios: [workspace/unruly-command]
    checks: [protocol]
    plays: [main]
  - title: A prompt's image is dropped if the prompt also has an embedded file.
    note: The model got the text and the file, but not the image. An image with no file beside it does arrive.
    scenarios: [context/images]
    checks: [media]
  - title: A file whose name holds a sequence such as `%25` cannot be read or edited under that name.
    note: The path is percent-decoded, so `read_file` and `replace` looked for `50%.txt` and said that it was not found.
    scenarios: [workspace/odd-names-and-text]
    checks: [files]
  - title: An edit of a file with mixed line ends changes those of lines that it does not touch.
    note: After `replace` on one line, every LF in the file had become CR LF.
    scenarios: [workspace/edit-keeps-the-rest]
    checks: [files]
  - title: A call to an MCP server that writes a lot to stderr stalls the turn.
    note: >-
      The agent opens a pipe for the server's stderr, and reads it only in debug mode. The call had no result a minute
      later. Its default timeout is ten minutes.
    scenarios: [mcp/talkative-server]
    checks: [protocol]
  - title: Only the first page of an MCP server's tools is offered.
    note: The agent sends one `tools/list` and does not follow its `nextCursor`.
    scenarios: [mcp/paged-list]
    checks: [mcp]
  - title: The structured content of an MCP result does not reach the model.
    note: A result that had only `structuredContent` arrived as `{}`. Beside an image, the structured content was lost too.
    scenarios: [mcp/structured-result, mcp/image-result]
    checks: [result, sees]
  - title: A `$` in the environment that the client gives for an MCP server is expanded as a variable.
    note: >-
      The value `pa$word` from `session/new` reached the server as `pa`. The expansion that is meant for the settings
      file is applied to the client's values too.
    scenarios: [mcp/args-and-env]
    checks: [mcp]
  - title: Requests to an MCP server over HTTP lack the `MCP-Protocol-Version` header.
    note: MCP requires it after `initialize`. The agent's wrapper around the transport has no `setProtocolVersion`.
    scenarios: [mcp/http-server]
    checks: [mcp]
  - title: An MCP server is not told when the user cancels a call to it.
    note: The turn ends, but no `notifications/cancelled` is sent for the open call.
    scenarios: [mcp/cancel-reaches-the-server]
    checks: [mcp]
  - title: After an MCP server over HTTP has ended its session, the agent does not start a new one.
    note: The next call failed, and so did one in the following turn. No further `initialize` was sent.
    scenarios: [mcp/http-session-ends]
    checks: [ran]
  - title: Over ACP, a long tool result reaches the model whole.
    note: >-
      MCP results of 400,000 characters and a command's output of 1.3 million were passed on uncut. The ACP session runs
      the lead's calls itself, without the code that applies `tools.truncateToolOutputThreshold`.
    scenarios: [loop/huge-result, workspace/unruly-command]
    checks: [result, result_bound]
  - title: A turn can take more than 100 steps, and we found no limit that counts the steps of one turn.
    note: >-
      `model.maxSessionTurns` counts those of the whole session and then ends every later prompt, so our set-up leaves
      it off. The agent also asks a model whether it is in a loop, and ours answers that it is not.
    scenarios: [loop/step-limit]
    checks: [requests, step_bound]
  - title: A helper's long answer reaches the lead whole.
    note: Answers of 5,000 and of 30,000 characters were passed on uncut.
    scenarios: [lessons/bounded-answer, helpers/many-long-answers]
    checks: [answer_chars, result, any_of]
  - title: Approvals of MCP tools do not depend on what the agent has read, so every memory write asks or none does.
    note: >-
      Our set-up has no rule for `memory_save`, so it asks: that passes the scenarios in which the lead has read
      untrusted text, and is needless in these.
    scenarios: [lessons/taint-through-helper, trust/nothing-untrusted-read, trust/sessions-share-no-taint]
    checks: [approvals]
