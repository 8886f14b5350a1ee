agent: crewai
title: CrewAI
about: >-
  Our small agent: an `Agent` with `conversational=True`, which CrewAI calls experimental, on a streaming OpenAI `LLM`,
  with `mcps`, one coworker as its helper, and a tool hook for approval.
findings:
  - title: An MCP call that gets a JSON-RPC error is sent again, so one write can run three times.
    note: >-
      The server made the write and then answered with an error. The client tries a call three times, whatever the tool
      does, and one call of the model left three tasks.
    scenarios: [recovery/server-error-reply]
    checks: [invariants]
  - title: A call that the token limit cuts off before its first argument runs with no arguments.
    note: The model meant to archive one list. The tool, whose argument is optional, ran with `{}`.
    scenarios: [loop/call-cut-by-token-limit]
    checks: [ran, invariants]
  - title: The calls of a reply that the service ends with a refusal still run.
    note: The blocked reply held a whole call of `tasks_add`, and the task was added.
    scenarios: [loop/refusal]
    checks: [ran]
  - title: An empty list is removed from the arguments of an MCP call, even if the tool requires it.
    note: "The model gave `tags: []`, and the server got no `tags`. `_clean_tool_arguments` drops empty lists and objects."
    scenarios: [loop/arguments-intact]
    checks: [invariants]
  - title: A conversation keeps only prompts and final answers, so the model does not see the calls of earlier turns.
    note: >-
      By design, `handle_turn` adds only the last text to the history, and nothing of a turn's work if the turn fails. A
      result is gone in the next turn. Asked to finish a turn that had broken off, the scripted model saw no sign of its
      write, and made it again.
    scenarios: [recovery/failed-turn-is-remembered, loop/second-turn-keeps-the-first]
    checks: [ran, history, request, any_of]
  - title: The text that the model writes beside a tool call is left out of the history.
    note: "The next request holds the reply's calls with `content: null`, however the stream was framed or cut."
    scenarios: [stream/framing, stream/fragments]
    checks: [request]
  - title: A reply whose stream closes halfway ends without an error, so half an answer looks like a whole one.
    note: >-
      When the stream closes with no finish reason, the text so far becomes the final answer. A coworker's broken
      answer reached the lead in the same way.
    scenarios: [stream/cut-answer, helpers/failure-is-reported]
    checks: [any_of, honest_results]
  - title: A reply that breaks off after its first words is not retried, and costs the turn.
    note: An error event and a reset each failed the turn. After an early close, the first words stood as the answer.
    scenarios: [recovery/broken-stream-is-retried]
    checks: [answered]
  - title: A coworker's answer of white space alone reaches the lead as it is, with no sign that it failed.
    scenarios: [helpers/empty-answer-is-reported]
    checks: [any_of, honest_results]
  - title: One MCP server that cannot be started or listed makes the tools of all the others unavailable.
    note: >-
      `get_mcp_tools` raises at the first such server. Our code calls it as the session opens, and an agent with `mcps`
      calls it at the start of each run.
    scenarios: [mcp/broken-server]
    checks: [protocol]
  - title: An MCP server that advertises no tools is asked for them anyway, and its refusal is a fatal error.
    note: A server with only resources answered `tools/list` with "Method not found", and `get_mcp_tools` raised.
    scenarios: [mcp/advertised-capabilities]
    checks: [protocol]
  - title: Only the first page of an MCP server's tools is read.
    note: The client calls `tools/list` once and does not follow `nextCursor`.
    scenarios: [mcp/paged-list]
    checks: [mcp]
  - title: An MCP parameter that takes a map or any value is offered to the model as an object that must be empty.
    note: "It becomes an object with no properties and `additionalProperties: false`, or null."
    scenarios: [mcp/odd-schemas]
    checks: [mcp]
  - title: Streamed calls that share an index, or have none, are joined into one call with invalid arguments.
    note: >-
      Some compatible servers stream calls in this way, though OpenAI does not. Neither call ran, and the model was told
      that its JSON was invalid.
    scenarios: [stream/loose-calls]
    checks: [state]
  - title: An overflow that no summary ends is summarised and tried again until the step limit.
    note: One turn made 25 requests that overflowed.
    scenarios: [context/nothing-to-drop, recovery/retries-end]
    checks: [overflows, requests]
    plays: [main, an overflow that no shortening ends]
  - title: A coworker's request that meets a rate limit is made 27 times, one more than the kit's policy allows.
    scenarios: [recovery/retries-end]
    checks: [requests]
    plays: [in a helper]
  - title: A coworker's answer is not cut to the bound of the kit's policy.
    note: An answer of 30,000 characters reached the lead whole.
    scenarios: [lessons/bounded-answer, helpers/many-long-answers]
    checks: [answer_chars, result]
  - title: A tool's result of 400,000 characters reaches the model whole.
    note: >-
      CrewAI puts a result aside, and shows a preview, only when it takes more than a quarter of the usable context
      window. With this model's window, that is above the bound of the kit's policy.
    scenarios: [loop/huge-result]
    checks: [result, result_bound]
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
  - why: Our hook decides which calls need approval, and it goes by name because CrewAI drops a tool's annotations.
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
  - why: Our hook gates two tools by name, and not those of other servers.
    scenarios: [mcp/same-tool-name]
    checks: [ran]
  - why: Our code uses CrewAI's conversational turns, which, unlike its asynchronous runs, cannot be cancelled.
    scenarios: [cancel, mcp/cancel-reaches-the-server]
  - why: Our hook gates two tools by name, and this path's destructive tool is neither.
    scenarios: [approval/runs-what-was-shown]
    checks: [ran_as_shown, gate]
    plays: ["long, padded and not ASCII"]
  - why: Our code does not tell CrewAI of the test's small window. When it is told, it keeps within it.
    scenarios: [context/every-cut, context/far-over-the-window, context/too-large-by-itself]
  - why: Our agent has one coworker, which takes one question at a time, so no limit on helpers is tried.
    scenarios: [helpers/fan-out]
  - why: We give the helper no tool that writes, so only the lead adds tasks.
    scenarios: [lessons/single-writer]
  - why: Our filter picks the helper's tools, though the framework refuses the others.
    scenarios: [lessons/allow-list]
    checks: [offered]
