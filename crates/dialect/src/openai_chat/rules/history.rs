//! Rules on the messages.

use super::list::*;
use super::too_long;
use crate::openai_chat::request::{Message, Role};
use crate::{Refusal, Rule, Switches};

const ID_LIMITS: [(&Rule, usize); 2] = [(&ID_LENGTH, 64), (&ID_LENGTH_40, 40)];

pub fn check(messages: &[Message], switches: &Switches) -> Result<(), Refusal> {
    if messages.is_empty() {
        switches.enforce(empty(&EMPTY_MESSAGES, "messages".into(), "array", "an"))?;
    }
    missing_call_id(messages)?;
    for (index, message) in messages.iter().enumerate() {
        calls(index, message, switches)?;
        null_content(index, message).or_else(|refusal| switches.enforce(refusal))?;
    }
    // Any other message, even a system one, ends a run of results.
    let mut start = 0;
    for exchange in messages.chunk_by(|_, next| next.role == Role::Tool) {
        orphan_result(start, exchange).or_else(|refusal| switches.enforce(refusal))?;
        duplicate_result(start, exchange).or_else(|refusal| switches.enforce(refusal))?;
        unanswered_call(start, exchange).or_else(|refusal| switches.enforce(refusal))?;
        start += exchange.len();
    }
    Ok(())
}

fn calls(index: usize, message: &Message, switches: &Switches) -> Result<(), Refusal> {
    let Some(calls) = &message.tool_calls else { return Ok(()) };
    if calls.is_empty() {
        switches.enforce(empty(
            &EMPTY_CALLS,
            format!("messages[{index}].tool_calls"),
            "array",
            "an",
        ))?;
    }
    for (at, call) in calls.iter().enumerate() {
        let param = |field| format!("messages[{index}].tool_calls[{at}].{field}");
        if call.function.as_ref().is_some_and(|function| function.name.is_empty()) {
            switches.enforce(empty(&EMPTY_CALL_NAME, param("function.name"), "string", "a"))?;
        }
        let length = call.id.chars().count();
        for (rule, limit) in ID_LIMITS.into_iter().filter(|(_, limit)| length > *limit) {
            switches.enforce(too_long(rule, param("id"), limit, length))?;
        }
    }
    Ok(())
}

fn empty(rule: &'static Rule, param: String, kind: &str, article: &str) -> Refusal {
    let message = format!(
        "Invalid '{param}': empty {kind}. Expected {article} {kind} with minimum length 1, \
         but got an empty {kind} instead."
    );
    rule.refusal(message).at(param)
}

fn null_content(index: usize, message: &Message) -> Result<(), Refusal> {
    let Message { role, content, tool_calls, function_call, refusal, audio, .. } = message;
    let has_other_content =
        tool_calls.is_some() || function_call.is_some() || refusal.is_some() || audio.is_some();
    if content.is_some()
        || *role == Role::Function
        || (*role == Role::Assistant && has_other_content)
    {
        return Ok(());
    }
    let refusal = NULL_CONTENT.refusal("Invalid value for 'content': expected a string, got null.");
    Err(refusal.at(format!("messages.[{index}].content")))
}

fn missing_call_id(messages: &[Message]) -> Result<(), Refusal> {
    match messages
        .iter()
        .position(|message| message.role == Role::Tool && message.tool_call_id.is_none())
    {
        Some(index) => {
            Err(MALFORMED_BODY.refusal(format!("messages[{index}]: missing field `tool_call_id`")))
        }
        None => Ok(()),
    }
}

fn orphan_result(start: usize, exchange: &[Message]) -> Result<(), Refusal> {
    match result_ids(exchange).find(|(_, id)| !call_ids(exchange).any(|call| call == *id)) {
        // The misspelling is the service's.
        Some((offset, id)) => Err(ORPHAN_RESULT
            .refusal(format!(
                "Invalid parameter: messages with role 'tool' must be a response to a preceeding message with \
             'tool_calls'. (messages[{}] answers {id})",
                start + offset
            ))
            .at(format!("messages.[{}].role", start + offset))),
        None => Ok(()),
    }
}

fn duplicate_result(start: usize, exchange: &[Message]) -> Result<(), Refusal> {
    for (offset, id) in result_ids(exchange) {
        let Some((first, _)) = result_ids(&exchange[..offset]).find(|(_, other)| *other == id)
        else {
            continue;
        };
        let (first, second) = (start + first, start + offset);
        let message = format!(
            "Invalid parameter: Duplicate value for 'tool_call_id' of '{id}', \
             in messages[{first}] and messages[{second}]."
        );
        return Err(DUPLICATE_RESULT
            .refusal(message)
            .at(format!("messages.[{second}].tool_call_id")));
    }
    Ok(())
}

fn unanswered_call(start: usize, exchange: &[Message]) -> Result<(), Refusal> {
    let ids: Vec<_> = call_ids(exchange)
        .filter(|call| !result_ids(exchange).any(|(_, id)| id == *call))
        .collect();
    if ids.is_empty() {
        return Ok(());
    }
    Err(UNANSWERED_CALL.refusal(format!(
        "An assistant message with 'tool_calls' must be followed by tool messages responding to each 'tool_call_id'. \
         The following tool_call_ids did not have response messages: {} (messages[{start}])",
        ids.join(", ")
    )).at("messages"))
}

fn call_ids<'a>(exchange: &'a [Message]) -> impl Iterator<Item = &'a str> {
    let assistant = exchange.first().filter(|message| message.role == Role::Assistant);
    assistant
        .into_iter()
        .flat_map(|message| message.tool_calls.iter().flatten())
        .map(|call| call.id.as_str())
}

fn result_ids<'a>(exchange: &'a [Message]) -> impl Iterator<Item = (usize, &'a str)> {
    let results = exchange.iter().enumerate().filter(|(_, message)| message.role == Role::Tool);
    results.filter_map(|(offset, message)| Some((offset, message.tool_call_id.as_deref()?)))
}
