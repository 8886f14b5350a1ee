agent: langchain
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
  - why: Our code lists the servers' tools once, when the session opens.
    scenarios: [mcp/changing-list]
