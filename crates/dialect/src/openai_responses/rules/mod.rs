//! What the Responses API refuses.

mod list;

use std::fmt::Arguments;

use foldhash::{HashSet, HashSetExt};

use self::list::*;
pub use self::list::{MALFORMED_BODY, RULES};
use super::item::{Flaw, Item, Kind};
use super::output::reasoning_before;
use super::request::Request;
use super::tools::Tool;
use crate::openai_chat::has_key;
use crate::openai_chat::rules::{strict::Strict, tools::function_name};
use crate::wire::Incoming;
use crate::{Refusal, Rule, Switches, signature};

const MAX_CALL_ID: usize = 64;
const MAX_TOOL_NAME: usize = 128;
const MIN_OUTPUT_TOKENS: i64 = 16;

pub fn check_headers(incoming: &Incoming, switches: &Switches) -> Result<(), Refusal> {
    if !has_key(incoming) {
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
            && request.conversation.is_null()
        {
            return Err(MALFORMED_BODY.refusal("missing field `input`").at("input"));
        }
    }
    if request.previous_response_id.is_some() && !request.conversation.is_null() {
        let message = "Mutually exclusive parameters: 'previous_response_id' and 'conversation'.";
        switches.enforce(TWO_HISTORIES.refusal(message))?;
    }
    if let Some(limit) = request.max_output_tokens.filter(|limit| *limit < MIN_OUTPUT_TOKENS) {
        let message = format!(
            "Invalid 'max_output_tokens': integer below minimum value. Expected a value >= {MIN_OUTPUT_TOKENS}, \
             but got {limit} instead."
        );
        switches.enforce(LIMITS.refusal(message).at("max_output_tokens"))?;
    }
    for (index, tool) in request.tools.iter().flatten().enumerate() {
        check_tool(tool, format_args!("tools[{index}]"), switches)?;
    }
    let format = request.text.as_ref().and_then(|text| text.format.as_ref());
    if let Some(format) = format.filter(|format| format.strict == Some(true)) {
        let owner = ("response_format", format.name.as_deref().unwrap_or_default());
        strict(owner, switches)
            .check(&format.schema)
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

/// For an item that the request itself holds.
pub fn check_item(item: &Item, index: usize, switches: &Switches) -> Result<(), Refusal> {
    let refusal = match (&item.flaw, &item.kind) {
        (Some(Flaw::NoSummary), _) => {
            let param = format!("input[{index}].summary");
            NO_SUMMARY.refusal(format!("Missing required parameter: '{param}'.")).at(param)
        }
        (Some(Flaw::WrongPart(part)), _) => {
            let message = if item.is_from_model() {
                "Invalid value: 'input_text'. Supported values are: 'output_text' and 'refusal'."
            } else {
                "Invalid value: 'output_text'. Supported values are: 'input_text', 'input_image', and 'input_file'."
            };
            PART_TYPE.refusal(message).at(format!("input[{index}].content[{part}]"))
        }
        (None, Kind::Compaction(None)) => BAD_ENCRYPTED
            .refusal("The encrypted content of a compaction item could not be verified.")
            .at("input"),
        (None, _) => return Ok(()),
    };
    switches.enforce(refusal)
}

pub fn unknown_conversation(id: &str) -> Refusal {
    UNKNOWN_CONVERSATION
        .refusal(format!("Conversation with id '{id}' not found."))
        .at("conversation")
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
        // The reports are of items that the service looks up by their id.
        let is_stored = !id.is_empty() && encrypted.is_none();
        if is_stored && !items.get(index + 1).is_some_and(Item::is_from_model) {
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

fn check_tool(tool: &Tool, place: Arguments, switches: &Switches) -> Result<(), Refusal> {
    if let Some(name) = tool.name.as_ref().filter(|_| tool.r#type == "function") {
        function_name(&TOOL_NAME, name, MAX_TOOL_NAME, || format!("{place}.name"))
            .or_else(|refusal| switches.enforce(refusal))?;
        if tool.strict == Some(true) {
            let checked = strict(("function", name), switches).check(&tool.parameters);
            checked.map_err(|refusal| refusal.at(format!("{place}.parameters")))?;
        }
    }
    for (index, member) in tool.tools.iter().flatten().enumerate() {
        check_tool(member, format_args!("{place}.tools[{index}]"), switches)?;
    }
    Ok(())
}

fn strict<'a>(owner: (&'a str, &'a str), switches: &'a Switches) -> Strict<'a> {
    Strict { closed: &STRICT_SCHEMA, required: &STRICT_REQUIRED, owner, switches }
}
