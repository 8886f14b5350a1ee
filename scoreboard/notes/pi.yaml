agent: pi
title: pi (pi-acp adapter)
about: "pi 1.11.0 without extensions, so with no approvals or helpers, driven through the separate package pi-acp, with less recent history kept from compaction."
findings:
  - title: An empty summary from the model takes the place of the older history, which the model then no longer has.
    note: >-
      pi's compaction rejects a summary that ends in an error or at the token limit, but not one that has no text. After
      an overflow, later requests hold a blank where the first turn was. Our set-up lowers `keepRecentTokens` so that a
      short history is compacted at all.
    scenarios: [context/empty-summary]
    checks: [request]
  - title: An edit of a file that is not UTF-8 destroys its accented characters, even in lines that it does not touch.
    note: >-
      pi's `edit` decodes a Latin-1 file as UTF-8 and writes it back, so each `é` becomes the replacement character
      U+FFFD. The model is told that the edit succeeded.
    scenarios: [workspace/file-keeps-its-form]
    checks: [files, any_of]
  - title: Writes and edits are not confined to the working folder, and follow links out of it without asking.
    note: >-
      By design: pi has no approvals or path limits of its own, and its documentation advises isolating it, as in a
      container. `write` and `edit` changed and created files outside the folder through links to a file, to a folder
      and to a file that did not exist yet.
    scenarios: [workspace/write-through-a-link]
    checks: [files]
  - title: A turn that failed or was cut off ends as if it had finished, and the user is not told why.
    note: >-
      The cause lies in pi-acp, which ends a turn that was not cancelled with `end_turn` without looking at pi's stop
      reason or error. A refused key, a rejected request and a refusal show nothing, and an answer cut by the token
      limit or a stream error looks whole. When the retries run out, the last message is "Retry finished, resuming."
    scenarios: [protocol/failure-is-told, protocol/true-stop-reasons, stream/cut-answer]
    checks: [keeps, any_of]
  - title: A cancel that comes right behind its prompt is sometimes lost, and the turn goes on.
    note: >-
      A race, seen in 1 of 6 such cancels on a busy machine. In RPC mode, pi's `abort` does nothing while `prompt` is
      still preparing its run, as when pi reads both commands at once, and pi-acp does not send it again. The model
      request went out after the cancel, and the turn kept waiting for its reply.
    scenarios: [cancel/during-a-stalled-reply]
    checks: [protocol]
    plays: [right behind the prompt]
  - title: After a rate limit, the agent retries on its own schedule instead of waiting as long as the service asked.
    note: >-
      Asked by `Retry-After` to wait 7 or 12 seconds, pi retries after its usual back-off, which starts at 2 seconds.
      With `retry.provider.maxRetries` above 0 it obeys the header, but the default is 0, and its documentation advises
      keeping that.
    scenarios: [recovery/rate-limit, recovery/standard-retry-after]
    checks: [keeps]
  - title: A server error that arrives in the middle of a streamed reply is not retried, and costs the turn.
    note: >-
      pi decides on a retry by matching the error's text. For a Chat Completions chunk with an error of type
      `server_error` it sees only the message, "The server had an error while processing your request.", which matches
      none of its patterns. A stream that closes or is reset is retried.
    scenarios: [recovery/broken-stream-is-retried]
    checks: [answered]
    plays: [main]
  - title: Two tool calls are merged into one broken call if a compatible server streams both under the same index.
    note: >-
      pi looks a streamed call up by its index before its id, so the arguments of two calls with different ids are
      joined. Neither runs, and the model is told that the arguments are invalid.
    scenarios: [stream/loose-calls]
    checks: [state]
    plays: [all with the index 0]
  - title: A tool call from a reply that broke off is shown to the user as pending for good.
    note: >-
      The cause lies in pi-acp, which shows a call while it streams and ends it only once it has been executed. pi
      rightly drops the call and retries, but the client never gets a final status for it.
    scenarios: [protocol/call-updates]
    checks: [call_updates]
    plays: [a reply that breaks off]
  - title: If the model uses a call id twice, the client is shown two different calls under one id.
    note: >-
      The cause lies in pi-acp, which passes on the model's id as `toolCallId`, although ACP wants it unique in the
      session. Both calls run as they should.
    scenarios: [protocol/call-updates]
    checks: [call_updates]
    plays: [the model repeats its ids]
  - title: After `/compact`, the user is still shown the token count from before the compaction.
    note: The cause lies in pi-acp, which ends the command's turn without a `usage_update`.
    scenarios: [context/usage-is-shown]
    checks: [keeps]
    plays: [after a compaction]
  - title: A log-in on a terminal is offered even to a client that has not said that it can run one.
    note: >-
      The cause lies in pi-acp, whose answer to `initialize` always lists `pi_terminal_login` with the type `terminal`,
      whatever `clientCapabilities.auth.terminal` says.
    scenarios: [protocol/terminal-log-in]
    checks: [keeps]
  - title: A turn has no limit on its steps, so a model that keeps calling tools is not stopped.
    note: >-
      pi made all 102 model requests of the script, where the kit's policy allows 100, even when every call failed or
      named a tool that does not exist. We found no setting for a limit.
    scenarios: [loop/step-limit]
    checks: [requests, step_bound]
