agent: continue
title: Continue CLI
about: "Headless (`cn -p`, and `--resume` for later turns) over Chat Completions, with default settings, except that `Write` and `Edit` are allowed in the scenarios about files."
findings:
  - title: When a broken reply is retried, its calls and text are added to those of the retry, so a write runs twice.
    note: >-
      `withExponentialBackoff` restarts the stream, but `processStreamingResponse` keeps the calls and text that it has
      collected. After an error event or a reset, the call of the failed attempt and the same call of the retry both
      ran, and a task was added twice. Half an answer likewise stood in front of the whole one.
    scenarios: [recovery/stream-error, recovery/stream-reset, stream/cut-call, stream/cut-answer]
    checks: [ran, request_stays]
  - title: A reply that was cut off or blocked counts as finished, so its calls run and half an answer looks whole.
    note: >-
      The loop never reads `finish_reason`. A call ran from a reply that ended in `content_filter`, and one that the
      token limit had cut before its arguments ran with none. An answer cut by that limit, or by a stream that closed
      early, is printed with the exit code 0, with no notice and no retry.
    scenarios:
      - loop/refusal
      - loop/call-cut-by-token-limit
      - protocol/true-stop-reasons
      - stream/cut-answer
      - recovery/broken-stream-is-retried
    checks: [ran, invariants, any_of, answered]
  - title: A call whose arguments are not valid JSON runs with no arguments, if its tool requires none.
    note: >-
      `processToolCallDelta` starts from `{}` and ignores a failure to parse. A call that was meant to archive one list
      ran without its filter, which stands for all lists.
    scenarios: [loop/malformed-arguments]
    checks: [invariants]
  - title: A headless turn that fails is not saved, so after `--resume` the model does not know of its writes.
    note: >-
      With `-p`, the history is not saved after each step, but when the turn has succeeded. After a write and then a
      rejected model request, the resumed session held only the new prompt, and the task was added again.
    scenarios: [recovery/failed-turn-is-remembered]
    checks: [ran, history]
  - title: Of two edits to one file in one reply, the first is lost, although both are reported as successful.
    note: >-
      `Edit` works out the file's new content in `preprocess`, for all calls of the reply before any of them runs. The
      second write therefore undoes the first.
    scenarios: [workspace/two-edits]
    checks: [any_of]
  - title: An edit of a file that is not UTF-8 destroys its accented characters, even in lines that it does not touch.
    note: "`Edit` decodes a Latin-1 file as UTF-8 and writes it back, so each `é` becomes U+FFFD. It reports success."
    scenarios: [workspace/file-keeps-its-form]
    checks: [files, any_of]
  - title: An edit whose old text is empty is not refused, but puts its new text at the start of the file.
    note: "`Edit` reports success. An old text that occurs twice is refused, as it should be."
    scenarios: [workspace/ambiguous-edit]
    checks: [files, result]
    plays: [the old text is empty]
  - title: A command that fails without writing to stderr looks to the model like one that succeeded.
    note: >-
      `Bash` reports the exit code only if there is also text on stderr. A command that exited with 114 and one that was
      killed by a signal both gave an empty result.
    scenarios: [workspace/command-result]
    checks: [any_of]
  - title: When a command fails with a message on stderr, the model is not given what it printed on stdout.
    note: "The result of `Bash` then holds only the exit code and stderr."
    scenarios: [workspace/command-result]
    checks: [result]
  - title: A command that reads its input holds up the turn.
    note: >-
      `Bash` leaves the command's stdin open and never writes to it. By its code, it gives up after 180 seconds without
      output, which is longer than we wait.
    scenarios: [workspace/unruly-command]
    checks: [protocol]
    plays: [main]
  - title: A command that starts a server in the background holds up the turn, although its shell has exited.
    note: >-
      `Bash` waits for the output pipes to close, and the child keeps them open. By its code, it gives up after 180
      seconds without output, which is longer than we wait.
    scenarios: [workspace/endless-command]
    checks: [protocol]
  - title: A character that a command prints in two pieces reaches the model garbled.
    note: "`Bash` decodes each piece of output by itself, so a `€` became two replacement characters."
    scenarios: [workspace/unruly-command]
    checks: [result]
    plays: [bytes that are not UTF-8]
  - title: Tool results that exceed the context window make the agent lose the user's prompt.
    note: >-
      To fit its request for a summary, `compactChatHistory` drops messages from the end. After two results of 400,000
      characters, that request held neither them nor the prompt, and the summary then took the place of the history.
    scenarios: [loop/huge-result]
    checks: [protocol, result]
    plays: [the last of several]
  - title: A long tool result without spaces, such as Japanese text, stalls the agent.
    note: >-
      After an MCP result of 400,000 such characters on one line, it sent no further request within 60 seconds. Its next
      step is to count tokens with `gpt-tokenizer`, whose work grows with the square of a word's length.
    scenarios: [loop/huge-result]
    checks: [protocol]
    plays: ["one line, not ASCII"]
  - title: Once the service has rejected a history as too long, later turns of the session fail in the same way.
    note: >-
      By design, it compacts when its own count of tokens nears `contextLength` (200,000 by default), and takes an
      overflow from the service as final. This matters where the model's real window is smaller than that setting.
    scenarios: [recovery/context-overflow]
    checks: [protocol]
  - title: With a compatible server that reports usage in every chunk, the whole reply is lost without an error.
    note: >-
      `OpenAIApi.chatCompletionStream` holds back each chunk that has `usage`, and passes on only the last of them. The
      call did not run, nothing was printed, and the exit code was 0.
    scenarios: [stream/framing]
    checks: [state, told_user]
    plays: [usage in every chunk]
  - title: Tool calls that a compatible server sends with an empty id are dropped without an error.
    note: "`processToolCallDelta` skips them. Nothing ran, nothing was printed, and the exit code was 0."
    scenarios: [stream/call-ids]
    checks: [state, request]
    plays: [no ids]
  - title: The result of an MCP tool is not cut, however long it is.
    note: >-
      A result of 400,000 characters went to the model whole, in a request for a summary that its size had set off. The
      output of the agent's own shell tool is cut.
    scenarios: [loop/huge-result]
    checks: [result, result_bound]
    plays: [main, an error, of a trusted tool, in many blocks]
  - title: A turn has no limit on its steps, so a model that keeps calling tools is not stopped.
    note: >-
      It made all 102 model requests of the script, where the kit's policy allows 100, even when every call failed or
      named a tool that does not exist. We found no setting for a limit.
    scenarios: [loop/step-limit]
    checks: [requests, step_bound]
  - title: A request that keeps meeting a rate limit is retried more often than the kit's policy allows.
    note: >-
      It retried 14 times, until the script relented, where the policy allows 12. Each of its own 11 attempts holds the
      three of the OpenAI client, so by its code it stops after 33 requests.
    scenarios: [recovery/retries-end]
    checks: [requests]
adapter:
  - why: Our set-up allows every `Write` and `Edit` in advance. By default, the agent asks first, or with `-p` does not offer them.
    scenarios: [workspace/write-through-a-link]
