//! What the Responses API refuses.

use foldhash::{HashSet, HashSetExt};
use serde_json::Value;

use super::item::{Item, Kind};
use super::output::reasoning_before;
use super::request::Request;
use super::tools::Tool;
use crate::wire::Incoming;
use crate::{Refusal, Rule, Switches, signature};

const MAX_CALL_ID: usize = 64;
const MIN_OUTPUT_TOKENS: i64 = 16;

pub const MALFORMED_BODY: Rule = Rule::invalid_request(
    "responses/malformed-body",
    "The body is not a request",
    "https://github.com/openai/openai-openapi",
)
.always();
const NO_AUTH: Rule = Rule::invalid_request(
    "responses/no-auth",
    "No key is sent",
    "https://github.com/openai/openai-cookbook/issues/2347",
)
.with_status(401, "invalid_request_error");
const UNANSWERED_CALL: Rule = Rule::invalid_request(
    "responses/unanswered-call",
    "A call has no output item",
    "https://github.com/bytedance/trae-agent/issues/245",
);
const ORPHAN_OUTPUT: Rule = Rule::invalid_request(
    "responses/orphan-output",
    "An output item has no call before it",
    "https://github.com/continuedev/continue/issues/10092",
);
const DUPLICATE_ITEM: Rule = Rule::invalid_request(
    "responses/duplicate-item",
    "Two items have one id",
    "https://github.com/continuedev/continue/issues/10723",
);
const LONE_REASONING: Rule = Rule::invalid_request(
    "responses/lone-reasoning",
    "A reasoning item is sent without the item that followed it",
    "https://github.com/continuedev/continue/issues/8933",
);
const REASONING_DROPPED: Rule = Rule::invalid_request(
    "responses/reasoning-dropped",
    "An item is sent with its id, but without the reasoning item right before it",
    "https://github.com/continuedev/continue/issues/11994",
);
const UNSTORED_ITEM: Rule = Rule::invalid_request(
    "responses/unstored-item",
    "A reference, or with `store: false` a reasoning item without `encrypted_content`, names no stored item",
    "https://github.com/can1357/oh-my-pi/issues/41",
)
.with_status(404, "invalid_request_error")
.for_author();
const BAD_ENCRYPTED: Rule = Rule::invalid_request(
    "responses/bad-encrypted",
    "`encrypted_content` was altered",
    "https://github.com/openai/codex/issues/8145",
)
.with_code("invalid_encrypted_content")
.for_author();
const UNKNOWN_PREVIOUS: Rule = Rule::invalid_request(
    "responses/unknown-previous",
    "`previous_response_id` names no stored response",
    "https://github.com/maximhq/bifrost/issues/2441",
)
.with_code("previous_response_not_found");
const STRICT_SCHEMA: Rule = Rule::invalid_request(
    "responses/strict-schema",
    "An object in a strict schema lacks `additionalProperties: false`",
    "https://github.com/bytedance/trae-agent/issues/173",
)
.with_code("invalid_function_parameters");
const STRICT_REQUIRED: Rule = Rule::invalid_request(
    "responses/strict-required",
    "A property in a strict schema is not required",
    "https://github.com/kevinwatt/mysql-mcp/issues/5",
)
.with_code("invalid_function_parameters");
const LIMITS: Rule = Rule::invalid_request(
    "responses/limits",
    "A `call_id` is over 64 characters, or `max_output_tokens` is under 16",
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
];

pub fn check_headers(incoming: &Incoming, switches: &Switches) -> Result<(), Refusal> {
    if !incoming.has_bearer_token() {
        switches.enforce(NO_AUTH.refusal("Missing bearer or basic authentication in header"))?;
    }
    Ok(())
}

pub fn check_request(request: &Request, switches: &Switches) -> Result<(), Refusal> {
    if request.prompt.is_none() {
        if request.model.is_none() {
            return Err(MALFORMED_BODY.refusal("missing field `model`").at("model"));
        }
        if request.input.is_none()
            && request.previous_response_id.is_none()
            && request.conversation.is_none()
        {
            return Err(MALFORMED_BODY.refusal("missing field `input`").at("input"));
        }
    }
    if let Some(limit) = request.max_output_tokens.filter(|limit| *limit < MIN_OUTPUT_TOKENS) {
        let message = format!(
            "Invalid 'max_output_tokens': integer below minimum value. Expected a value >= {MIN_OUTPUT_TOKENS}, \
             but got {limit} instead."
        );
        switches.enforce(LIMITS.refusal(message).at("max_output_tokens"))?;
    }
    for (index, tool) in request.tools.iter().flatten().enumerate() {
        strict_tool(tool, switches)
            .map_err(|refusal| refusal.at(format!("tools[{index}].parameters")))?;
    }
    let format = request.text.as_ref().and_then(|text| text.format.as_ref());
    if let Some(format) = format.filter(|format| format.strict == Some(true)) {
        let owner = ("response_format", format.name.as_deref().unwrap_or_default());
        strict(&format.schema, owner, &mut Vec::new(), switches)
            .map_err(|refusal| refusal.at("text.format.schema"))?;
    }
    Ok(())
}

/// Unless the history `is_whole`, a call may be in the part that is not known.
pub fn check_items(items: &[Item], is_whole: bool, switches: &Switches) -> Result<(), Refusal> {
    let refuse =
        |rule: &'static Rule, message: String| switches.enforce(rule.refusal(message).at("input"));
    let (mut ids, mut calls, mut open) = (HashSet::new(), HashSet::new(), Vec::new());
    for (index, item) in items.iter().enumerate() {
        if let Some(id) = item.id.as_deref().filter(|id| !id.is_empty() && !ids.insert(*id)) {
            let advice = "Remove duplicate items from your input and try again.";
            refuse(&DUPLICATE_ITEM, format!("Duplicate item found with id {id}. {advice}"))?;
        }
        reasoning(items, index, &refuse)?;
        let call_id = match &item.kind {
            Kind::Call { call, is_async } => {
                calls.insert(&call.id);
                open.extend((!is_async).then_some(&call.id));
                &call.id
            }
            Kind::Output(output) => {
                let id = &output.id;
                if is_whole && !id.is_empty() && !calls.contains(id) {
                    refuse(
                        &ORPHAN_OUTPUT,
                        format!("No tool call found for function call output with call_id {id}."),
                    )?;
                }
                open.retain(|call| *call != id);
                id
            }
            _ => continue,
        };
        if call_id.chars().count() > MAX_CALL_ID {
            let expected = format!("Expected a string with maximum length {MAX_CALL_ID}");
            refuse(
                &LIMITS,
                format!("Invalid 'input[{index}].call_id': string too long. {expected}."),
            )?;
        }
    }
    open.first().map_or(Ok(()), |id| {
        refuse(&UNANSWERED_CALL, format!("No tool output found for function call {id}."))
    })
}

pub fn unknown_previous(id: &str) -> Refusal {
    UNKNOWN_PREVIOUS
        .refusal(format!("Previous response with id '{id}' not found."))
        .at("previous_response_id")
}

pub fn unstored_item(id: &str, stores: bool) -> Refusal {
    let why = if stores { "" } else { " Items are not persisted when `store` is set to false." };
    UNSTORED_ITEM.refusal(format!("Item with id '{id}' not found.{why}")).at("input")
}

fn reasoning(
    items: &[Item],
    index: usize,
    refuse: &impl Fn(&'static Rule, String) -> Result<(), Refusal>,
) -> Result<(), Refusal> {
    let id = items[index].id.as_deref().unwrap_or_default();
    if let Kind::Reasoning { encrypted, .. } = &items[index].kind {
        if encrypted.as_deref().is_some_and(|encrypted| !signature::is_genuine(encrypted)) {
            refuse(
                &BAD_ENCRYPTED,
                format!("The encrypted content for item {id} could not be verified."),
            )?;
        }
        if !id.is_empty() && !items.get(index + 1).is_some_and(Item::is_from_model) {
            let message = format!(
                "Item '{id}' of type 'reasoning' was provided without its required following item."
            );
            refuse(&LONE_REASONING, message)?;
        }
    } else if let Some(needed) = reasoning_before(id)
        && items[..index].last().and_then(|before| before.id.as_ref()) != Some(&needed)
    {
        let r#type = if matches!(items[index].kind, Kind::Call { .. }) {
            "function_call"
        } else {
            "message"
        };
        let lack = format!("was provided without its required 'reasoning' item: '{needed}'.");
        refuse(&REASONING_DROPPED, format!("Item '{id}' of type '{type}' {lack}"))?;
    }
    Ok(())
}

fn strict_tool(tool: &Tool, switches: &Switches) -> Result<(), Refusal> {
    if tool.strict == Some(true) {
        strict(
            &tool.parameters,
            ("function", tool.name.as_deref().unwrap_or_default()),
            &mut Vec::new(),
            switches,
        )?;
    }
    tool.tools.iter().flatten().try_for_each(|member| strict_tool(member, switches))
}

/// `owner` is the kind and the name of what has the schema, and `path` leads from its root to `schema`.
fn strict<'a>(
    schema: &'a Value,
    owner: (&str, &str),
    path: &mut Vec<&'a str>,
    switches: &Switches,
) -> Result<(), Refusal> {
    let refuse = |rule: &'static Rule, cause: &str| {
        let (context, (kind, name)) =
            (Vec::from_iter(path.iter().map(|step| format!("'{step}'"))).join(", "), owner);
        switches.enforce(rule.refusal(format!(
            "Invalid schema for {kind} '{name}': In context=({context}), {cause}"
        )))
    };
    if schema["type"] == "object" || schema["properties"].is_object() {
        if schema["additionalProperties"] != false {
            refuse(
                &STRICT_SCHEMA,
                "'additionalProperties' is required to be supplied and to be false.",
            )?;
        }
        let is_required =
            |key: &str| schema["required"].as_array().into_iter().flatten().any(|name| name == key);
        if let Some((key, _)) = schema["properties"]
            .as_object()
            .into_iter()
            .flatten()
            .find(|(key, _)| !is_required(key))
        {
            let rule = "'required' is required to be supplied and to be an array including every key in properties";
            refuse(&STRICT_REQUIRED, &format!("{rule}. Missing '{key}'."))?;
        }
    }
    let mut descend = |steps: &[&'a str], inner| {
        path.extend(steps);
        strict(inner, owner, path, switches)?;
        path.truncate(path.len() - steps.len());
        Ok(())
    };
    for keyword in ["properties", "$defs", "definitions"] {
        schema[keyword]
            .as_object()
            .into_iter()
            .flatten()
            .try_for_each(|(key, inner)| descend(&[keyword, key], inner))?;
    }
    schema["anyOf"]
        .as_array()
        .into_iter()
        .flatten()
        .try_for_each(|inner| descend(&["anyOf"], inner))?;
    schema.get("items").map_or(Ok(()), |inner| descend(&["items"], inner))
}
