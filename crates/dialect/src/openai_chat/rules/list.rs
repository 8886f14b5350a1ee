//! The rules of the Chat Completions API, with their sources.

use crate::Rule;

pub const MALFORMED_BODY: Rule = Rule::invalid_request(
    "chat/malformed-body",
    "The body is not JSON, or a field is missing or of the wrong type",
    "https://github.com/openai/openai-openapi",
)
.always();
pub const NO_AUTH: Rule = Rule::invalid_request(
    "chat/no-auth",
    "No bearer token",
    "https://github.com/chatboxai/chatbox/issues/98",
)
.with_status(401, "invalid_request_error");
pub const UNANSWERED_CALL: Rule = Rule::invalid_request(
    "chat/unanswered-call",
    "A call is not followed by its tool message",
    "https://github.com/BerriAI/litellm/issues/10083",
);
pub const ORPHAN_RESULT: Rule = Rule::invalid_request(
    "chat/orphan-result",
    "A tool message does not follow its call",
    "https://github.com/simonw/llm/issues/937",
);
pub const DUPLICATE_RESULT: Rule = Rule::invalid_request(
    "chat/duplicate-result",
    "A call has two tool messages",
    "https://github.com/agno-agi/agno/issues/5116",
);
pub const EMPTY_CALLS: Rule = Rule::invalid_request(
    "chat/empty-calls",
    "`tool_calls` is an empty list",
    "https://github.com/openai/openai-python/issues/2061",
)
.with_code("empty_array");
pub const EMPTY_MESSAGES: Rule = Rule::invalid_request(
    "chat/empty-messages",
    "`messages` is an empty list",
    "https://github.com/CopilotKit/CopilotKit/issues/529",
)
.with_code("empty_array");
pub const EMPTY_CALL_NAME: Rule = Rule::invalid_request(
    "chat/empty-call-name",
    "A past call has an empty name",
    "https://github.com/continuedev/continue/issues/9784",
)
.with_code("empty_string");
pub const NULL_CONTENT: Rule = Rule::invalid_request(
    "chat/null-content",
    "A message has neither content nor calls",
    "https://github.com/run-llama/llama_index/issues/17921",
);
pub const ID_LENGTH: Rule = Rule::invalid_request(
    "chat/id-length",
    "A call id is over 64 characters, the higher of two reported limits",
    "https://github.com/vercel/ai/issues/5171",
)
.with_code("string_above_max_length");
pub const ID_LENGTH_40: Rule = Rule::invalid_request(
    "chat/id-length-40",
    "A call id is over 40 characters, the lower of two reported limits",
    "https://github.com/vercel/ai/issues/5171",
)
.with_code("string_above_max_length")
.disputed();
pub const TOOL_NAME: Rule = Rule::invalid_request(
    "chat/tool-name",
    "A function name does not match `^[a-zA-Z0-9_-]{1,64}$`",
    "https://github.com/nanbingxyz/5ire/issues/33",
)
.with_code("invalid_value");
pub const TOOL_COUNT: Rule = Rule::invalid_request(
    "chat/tool-count",
    "More than 128 tools",
    "https://github.com/vishalmysore/Tools4AI/issues/16",
)
.with_code("array_above_max_length");
pub const SCHEMA_ROOT: Rule = Rule::invalid_request(
    "chat/schema-root",
    "The root of a function's schema is not an object, or has a combinator",
    "https://github.com/nspady/google-calendar-mcp/issues/39",
)
.with_code("invalid_function_parameters");
pub const SCHEMA_ITEMS: Rule = Rule::invalid_request(
    "chat/schema-items",
    "An array in a function's schema has no `items`",
    "https://github.com/modelscope/ms-agent/issues/610",
)
.with_code("invalid_function_parameters");
pub const MAX_TOKENS: Rule = Rule::invalid_request(
    "chat/max-tokens",
    "`max_tokens` is sent (o-series and GPT-5 reasoning models only)",
    "https://github.com/griptape-ai/ComfyUI-Griptape/issues/312",
)
.with_code("unsupported_parameter");

pub const RULES: &[&Rule] = &[
    &MALFORMED_BODY,
    &NO_AUTH,
    &UNANSWERED_CALL,
    &ORPHAN_RESULT,
    &DUPLICATE_RESULT,
    &EMPTY_CALLS,
    &EMPTY_MESSAGES,
    &EMPTY_CALL_NAME,
    &NULL_CONTENT,
    &ID_LENGTH,
    &ID_LENGTH_40,
    &TOOL_NAME,
    &TOOL_COUNT,
    &SCHEMA_ROOT,
    &SCHEMA_ITEMS,
    &MAX_TOKENS,
];
