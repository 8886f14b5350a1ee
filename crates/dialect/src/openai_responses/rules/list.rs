//! The rules of the Responses API, with their sources.

use crate::Rule;

pub const MALFORMED_BODY: Rule = Rule::invalid_request(
    "responses/malformed-body",
    "The body is not a request",
    "https://github.com/openai/openai-openapi",
)
.always();
pub const NO_AUTH: Rule = Rule::invalid_request(
    "responses/no-auth",
    "No key is sent",
    "https://github.com/openai/openai-cookbook/issues/2347",
)
.with_status(401, "invalid_request_error");
pub const UNANSWERED_CALL: Rule = Rule::invalid_request(
    "responses/unanswered-call",
    "A call has no output item",
    "https://github.com/bytedance/trae-agent/issues/245",
);
pub const ORPHAN_OUTPUT: Rule = Rule::invalid_request(
    "responses/orphan-output",
    "An output item has no call before it",
    "https://github.com/continuedev/continue/issues/10092",
);
pub const DUPLICATE_ITEM: Rule = Rule::invalid_request(
    "responses/duplicate-item",
    "Two items have one id",
    "https://github.com/continuedev/continue/issues/10723",
);
pub const LONE_REASONING: Rule = Rule::invalid_request(
    "responses/lone-reasoning",
    "A reasoning item with no `encrypted_content` is sent without the item that followed it",
    "https://github.com/continuedev/continue/issues/8933",
);
pub const REASONING_DROPPED: Rule = Rule::invalid_request(
    "responses/reasoning-dropped",
    "An item is sent with its id, but without the reasoning item right before it",
    "https://github.com/continuedev/continue/issues/11994",
);
pub const UNSTORED_ITEM: Rule = Rule::invalid_request(
    "responses/unstored-item",
    "A reference, or with `store: false` a reasoning item without `encrypted_content`, names no stored item",
    "https://github.com/can1357/oh-my-pi/issues/41",
)
.with_status(404, "invalid_request_error")
.for_author();
pub const BAD_ENCRYPTED: Rule = Rule::invalid_request(
    "responses/bad-encrypted",
    "`encrypted_content` was altered",
    "https://github.com/openai/codex/issues/8145",
)
.with_code("invalid_encrypted_content")
.for_author();
pub const UNKNOWN_PREVIOUS: Rule = Rule::invalid_request(
    "responses/unknown-previous",
    "`previous_response_id` names no stored response",
    "https://github.com/maximhq/bifrost/issues/2441",
)
.with_code("previous_response_not_found");
pub const STRICT_SCHEMA: Rule = Rule::invalid_request(
    "responses/strict-schema",
    "An object in a strict schema lacks `additionalProperties: false`",
    "https://github.com/bytedance/trae-agent/issues/173",
)
.with_code("invalid_function_parameters");
pub const STRICT_REQUIRED: Rule = Rule::invalid_request(
    "responses/strict-required",
    "A property in a strict schema is not required",
    "https://github.com/kevinwatt/mysql-mcp/issues/5",
)
.with_code("invalid_function_parameters");
pub const LIMITS: Rule = Rule::invalid_request(
    "responses/limits",
    "A `call_id` is over 64 characters, or `max_output_tokens` is under 16",
    "https://github.com/openai/openai-openapi",
);
pub const TOOL_NAME: Rule = Rule::invalid_request(
    "responses/tool-name",
    "A function's name does not match `^[a-zA-Z0-9_-]{1,128}$`",
    "https://github.com/openai/codex/issues/8174",
)
.with_code("invalid_value");
pub const PART_TYPE: Rule = Rule::invalid_request(
    "responses/part-type",
    "An assistant's message has `input_text`, or another's `output_text`",
    "https://github.com/jeremychone/rust-genai/pull/119",
)
.with_code("invalid_value");
pub const NO_SUMMARY: Rule = Rule::invalid_request(
    "responses/no-summary",
    "A reasoning item has no `summary`",
    "https://github.com/zendev-sh/goai/issues/139",
)
.with_code("missing_required_parameter");
pub const UNKNOWN_CONVERSATION: Rule = Rule::invalid_request(
    "responses/unknown-conversation",
    "`conversation` names no stored conversation",
    "https://github.com/openai/openai-openapi",
)
.with_status(404, "invalid_request_error")
.for_author();
pub const TWO_HISTORIES: Rule = Rule::invalid_request(
    "responses/two-histories",
    "`conversation` and `previous_response_id` are both sent",
    "https://github.com/openai/openai-openapi",
);

pub const RULES: &[&Rule] = &[
    &MALFORMED_BODY,
    &NO_AUTH,
    &UNANSWERED_CALL,
    &ORPHAN_OUTPUT,
    &DUPLICATE_ITEM,
    &LONE_REASONING,
    &REASONING_DROPPED,
    &UNSTORED_ITEM,
    &BAD_ENCRYPTED,
    &UNKNOWN_PREVIOUS,
    &STRICT_SCHEMA,
    &STRICT_REQUIRED,
    &LIMITS,
    &TOOL_NAME,
    &PART_TYPE,
    &NO_SUMMARY,
    &UNKNOWN_CONVERSATION,
    &TWO_HISTORIES,
];
