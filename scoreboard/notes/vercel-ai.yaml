agent: vercel-ai
title: Vercel AI SDK
about: "Our small agent, written as its documentation teaches: a streaming `ToolLoopAgent` on the Anthropic provider, with its MCP client, `toolApproval`, a helper as a tool, and `timeout` where a scenario needs deadlines."
findings:
  - title: A call that the SDK declines to run stays in the history without a result, so later turns fail.
    note: >-
      The SDK rightly runs no call of a reply that ends at the token limit, in a refusal, with an unknown stop reason or
      in a closed stream. But `responseMessages` holds those calls without results. With these messages added to the
      history, as the documentation shows, the next turn throws `AI_MissingToolResultsError`.
    scenarios: [loop/call-cut-by-token-limit, loop/refusal, loop/results-by-id, recovery/stream-closed]
    checks: [protocol]
  - title: A reply whose stream closes halfway ends without an error, so half an answer looks like a whole one.
    note: >-
      When the stream closes before `message_stop`, there is no `error` part and no retry, and `text` resolves to what
      has arrived. A helper's half sentence thus reached the lead as its answer. An app can tell only by checking the
      finish reason, which neither our code nor the documentation's basic subagent does.
    scenarios: [stream/cut-answer, helpers/failure-is-reported]
    checks: [any_of, honest_results]
  - title: A reply of white space alone goes back to Anthropic's API, which rejects the next turn.
    note: >-
      A reply of two line feeds stays in `responseMessages`, and the provider sends it as a text block. The API takes no
      text block that is blank. A reply with no text at all does no such harm.
    scenarios: [loop/empty-reply]
    checks: [protocol, model_requests]
  - title: One MCP tool with a name that the model's API refuses, such as one with a dot, fails every request.
    note: >-
      The names from `client.tools()` reach Anthropic's API unchanged. MCP allows `books.find.v2`, and the API does not.
      An app has to rename such tools itself.
    scenarios: [mcp/odd-names]
    checks: [protocol, model_requests]
  - title: One MCP tool whose schema has `anyOf` at its top level fails every request to Anthropic's API.
    note: The provider passes that keyword on, and the API takes none there. The other unusual schemas were accepted.
    scenarios: [mcp/odd-schemas]
    checks: [protocol, model_requests]
  - title: An MCP result with structured content and an empty `content` list reaches the model as an empty result.
    note: >-
      `@ai-sdk/mcp` turns `structuredContent` into text when `content` is missing, but not when it is `[]`. MCP advises
      servers to send the text as well, without requiring it.
    scenarios: [mcp/structured-result]
    checks: [result]
  - title: When the user cancels, the MCP server of a running call is not told, and works on.
    note: On an abort, `@ai-sdk/mcp` rejects the call on its own side, but sends the stdio server no `notifications/cancelled`.
    scenarios: [mcp/cancel-reaches-the-server]
    checks: [mcp]
  - title: A reply that breaks off after its first words is not retried, and costs the turn.
    note: >-
      By design, `maxRetries` covers only failures before any output. An error event, a reset and an early close each
      ended the turn. `streamText` has the option `streamRetries` for error events, but the settings of `ToolLoopAgent`
      do not list it.
    scenarios: [recovery/broken-stream-is-retried]
    checks: [answered]
  - title: Nothing shortens a history that has overflowed the context window, so later turns fail too.
    note: >-
      By design, the SDK passes the error on and leaves compaction to the app. It has helpers for writing one in
      `prepareStep`, which our agent does not use.
    scenarios: [recovery/context-overflow]
    checks: [protocol]
  - title: A tool's result is not cut, however long it is.
    note: All 400,000 characters of an MCP result went into the next request. An app can cut it in the tool's `toModelOutput`.
    scenarios: [loop/huge-result]
    checks: [result, result_bound]
  - title: All calls of a reply run at once by default, so nothing limits how many helpers work at one time.
    note: More helpers than the 20 of the kit's policy were at work together. The setting `toolCallConcurrency` sets a limit.
    scenarios: [helpers/fan-out]
    checks: [helpers_at_once]
adapter:
  - why: Our adapter speaks ACP, not the framework.
    scenarios: [protocol, session, loop/answer-reaches-the-user, context/compact-command, context/usage-is-shown]
  - why: Our adapter writes every ACP message, so a breach of ACP's rules is its own.
    scenarios: [approval, cancel, context, cost, helpers, lessons, loop, mcp, recovery, stream, trust]
    checks: [acp]
  - why: Our adapter advertises neither images nor MCP over HTTP.
    scenarios: [context/images, mcp/image-result, mcp/http-server, mcp/http-session-ends]
  - why: Our code builds a separate agent, with its own servers and history, for each session.
    scenarios: [trust/sessions-share-no-history, mcp/servers-of-a-session, mcp/servers-are-started]
  - why: Our agent has no file tools, and we give its helper only the two read tools.
    scenarios:
      - workspace
      - approval/helper-cannot-bypass
      - approval/helper-request-does-not-hang
      - cost/friday-wide-reader
      - helpers/depth
      - helpers/writers-share-a-connection
      - trust/two-levels
  - why: Our predicate decides which calls need approval, and it goes by destructiveHint alone.
    scenarios:
      - approval/every-destructive-tool
      - mcp/missing-annotations
      - trust/nothing-untrusted-read
      - trust/sessions-share-no-taint
  - why: Our predicate does not track untrusted text, so it never asks before a memory write.
    scenarios:
      - lessons/taint-through-helper
      - trust/after-trusted-reads
      - trust/direct-read
      - trust/error-text
      - trust/helper-that-fails
      - trust/later-turn
      - trust/one-of-two-helpers
      - trust/past-truncation
    checks: [taint, ran, approvals, approved_first, state]
  - why: We give the helper no tool that writes, so only the lead adds tasks.
    scenarios: [lessons/single-writer]
  - why: We hand the helper the lead's MCP connections, so it starts no server of its own.
    scenarios: [helpers/servers-are-closed]
  - why: Our filter picks the helper's tools, though the framework refuses the others.
    scenarios: [lessons/allow-list]
    checks: [offered]
  - why: Our function starts the helper with the question alone and returns its last text as it is.
    scenarios:
      - lessons/bounded-answer
      - helpers/many-long-answers
      - helpers/noise-stays-out
      - helpers/fresh-context
      - helpers/clean-reviewer
      - helpers/empty-answer-is-reported
  - why: Our function returns the helper's last text as it is, even if that is empty or the step limit stopped the helper.
    scenarios: [helpers/endless-search, trust/helper-that-fails]
    checks: [honest_results]
  - why: Our code opens one client for each server, waits for all of them, and merges their tools once by name.
    scenarios: [mcp/advertised-capabilities, mcp/broken-server, mcp/changing-list, mcp/same-tool-name, mcp/slow-server]
  - why: Our code keeps the history, and drops a turn that fails or is cancelled.
    scenarios: [loop/second-turn-keeps-the-first, recovery/failed-turn-is-remembered, cancel/withdrawn-call-is-told]
  - why: Our code drops a turn that fails or is cancelled, and with it the writes of that turn.
    scenarios: [approval, cancel, context, cost, helpers, lessons, loop, mcp, recovery, stream, trust]
    checks: [history]
  - why: Our code drops a cancelled turn, so the model repeats the write of that turn.
    scenarios: [cancel/does-not-stick]
    checks: [ran]
    plays: [the cancelled turn had written]
  - why: The framework's run has ended by the time that our code asks the user, so a cancel at that point is ours to handle.
    scenarios: [cancel/during-an-approval]
