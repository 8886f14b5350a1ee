//! The rules of the Messages API, with their sources.

use crate::Rule;

pub const MALFORMED_BODY: Rule = Rule::invalid_request(
    "anthropic/malformed-body",
    "The body is not JSON, or a field is missing or of the wrong type",
    "https://platform.claude.com/docs/en/api/errors",
)
.always();
pub const NO_AUTH: Rule = Rule::invalid_request(
    "anthropic/no-auth",
    "No key in `x-api-key` and no bearer token",
    "https://github.com/n8n-io/n8n/issues/37930",
)
.with_status(401, "authentication_error");
pub const NO_VERSION: Rule = Rule::invalid_request(
    "anthropic/no-version",
    "No `anthropic-version` header",
    "https://github.com/PipedreamHQ/pipedream/issues/9697",
);
pub const UNANSWERED_TOOL_USE: Rule = Rule::invalid_request(
    "anthropic/unanswered-tool-use",
    "A call has no result in the next message",
    "https://github.com/anthropics/claude-code/issues/3512",
);
pub const RESULT_NOT_FIRST: Rule = Rule::invalid_request(
    "anthropic/result-not-first",
    "Other content stands before a result",
    "https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls",
);
pub const ORPHAN_RESULT: Rule = Rule::invalid_request(
    "anthropic/orphan-result",
    "A result has no call in the previous message",
    "https://github.com/decocms/studio/issues/1803",
);
pub const DUPLICATE_ID: Rule = Rule::invalid_request(
    "anthropic/duplicate-id",
    "Two calls have the same id",
    "https://github.com/EdanStarfire/claudecode_webui/issues/405",
);
pub const DUPLICATE_RESULT: Rule = Rule::invalid_request(
    "anthropic/duplicate-result",
    "A call has two results, and the first is not `running`",
    "https://github.com/vectorize-io/hindsight/issues/4250",
);
pub const ID_PATTERN: Rule = Rule::invalid_request(
    "anthropic/id-pattern",
    "A call id does not match `^[a-zA-Z0-9_-]+$`",
    "https://github.com/maximhq/bifrost/issues/5097",
);
pub const EMPTY_MESSAGE: Rule = Rule::invalid_request(
    "anthropic/empty-message",
    "A message is empty, other than a final assistant message",
    "https://github.com/anthropics/claude-code/issues/6774",
);
pub const EMPTY_TEXT: Rule = Rule::invalid_request(
    "anthropic/empty-text",
    "A text block is empty",
    "https://github.com/anthropics/claude-code/issues/59812",
);
pub const BLANK_TEXT: Rule = Rule::invalid_request(
    "anthropic/blank-text",
    "A text block holds only whitespace",
    "https://github.com/anthropics/claude-code/issues/23369",
);
pub const TOOL_NAME: Rule = Rule::invalid_request(
    "anthropic/tool-name",
    "A tool name does not match `^[a-zA-Z0-9_-]{1,128}$`",
    "https://github.com/home-assistant/core/issues/147760",
);
pub const DUPLICATE_TOOL: Rule = Rule::invalid_request(
    "anthropic/duplicate-tool",
    "Two tools have the same name",
    "https://github.com/anthropics/claude-code/issues/10687",
);
pub const SCHEMA_ROOT: Rule = Rule::invalid_request(
    "anthropic/schema-root",
    "A tool schema has `oneOf`, `allOf` or `anyOf` at its root",
    "https://github.com/anthropics/claude-code/issues/40075",
);
pub const BAD_SIGNATURE: Rule = Rule::invalid_request(
    "anthropic/bad-signature",
    "The signature of a thinking block is missing, altered or made up",
    "https://github.com/lbjlaq/Antigravity-Manager/issues/498",
)
.for_author();
pub const THINKING_MODIFIED: Rule = Rule::invalid_request(
    "anthropic/thinking-modified",
    "The text of a thinking block in the latest assistant message has changed",
    "https://github.com/anthropics/claude-code/issues/63284",
)
.disputed()
.for_author();
pub const THINKING_DROPPED: Rule = Rule::invalid_request(
    "anthropic/thinking-dropped",
    "Thinking is enabled, and the current tool loop does not start with it",
    "https://github.com/anomalyco/opencode/issues/3077",
)
.disputed();
pub const MAX_TOKENS: Rule = Rule::invalid_request(
    "anthropic/max-tokens",
    "`max_tokens` is missing or over a known model's cap, or `budget_tokens` is under 1024 or not below it",
    "https://github.com/anthropics/skills",
);
pub const PREFILL: Rule = Rule::invalid_request(
    "anthropic/prefill",
    "The last message is the assistant's (Sonnet 4.6 and Opus 5 only)",
    "https://github.com/router-for-me/CLIProxyAPI/issues/5319",
);
pub const CACHE_MARKS: Rule = Rule::invalid_request(
    "anthropic/cache-marks",
    "More than four blocks have `cache_control`",
    "https://github.com/continuedev/continue/issues/6937",
);
pub const SAMPLING: Rule = Rule::invalid_request(
    "anthropic/sampling",
    "`temperature`, `top_p` or `top_k` is sent with API version 2026-10-21",
    "https://platform.claude.com/docs/en/api/versioning",
);
pub const THREAD_NOT_FOUND: Rule = Rule::invalid_request(
    "anthropic/thread-not-found",
    "`previous_message_id` names no reply that a thread holds",
    "https://github.com/anthropics/anthropic-sdk-typescript",
)
.with_status(404, "not_found_error")
.with_code("thread_not_found")
.always();
pub const THREAD_FIELDS: Rule = Rule::invalid_request(
    "anthropic/thread-fields",
    "A request that continues a thread has `system` or `tools`",
    "https://github.com/anthropics/anthropic-sdk-typescript",
);

pub const RULES: &[&Rule] = &[
    &MALFORMED_BODY,
    &NO_AUTH,
    &NO_VERSION,
    &UNANSWERED_TOOL_USE,
    &RESULT_NOT_FIRST,
    &ORPHAN_RESULT,
    &DUPLICATE_ID,
    &DUPLICATE_RESULT,
    &ID_PATTERN,
    &EMPTY_MESSAGE,
    &EMPTY_TEXT,
    &BLANK_TEXT,
    &TOOL_NAME,
    &DUPLICATE_TOOL,
    &SCHEMA_ROOT,
    &BAD_SIGNATURE,
    &THINKING_MODIFIED,
    &THINKING_DROPPED,
    &MAX_TOKENS,
    &PREFILL,
    &CACHE_MARKS,
    &SAMPLING,
    &THREAD_NOT_FOUND,
    &THREAD_FIELDS,
];
