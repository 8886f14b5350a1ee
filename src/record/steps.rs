//! Writes recorded replies as steps.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Value, json};

use super::Take;
use tableread_base::chat::{Ending, Failure};
use tableread_base::secret::Secrets;
use tableread_model::player::schemas::{Schemas, unnamed};
use tableread_script::step::{Content, Fault};
use tableread_script::template::is_template;

/// Its keys keep the order in which they read best.
#[derive(PartialEq, Serialize)]
pub struct StepFile(IndexMap<&'static str, Value>);

/// The steps of one conversation. A fault that came again and again is one step.
pub fn write(takes: &[&Take], phrase: Option<&str>, secrets: &Secrets) -> Vec<StepFile> {
    let is_repeat = |first: &&Take, next: &&Take| {
        first.request == next.request
            && fault(first) == fault(next)
            && fault(first).is_some_and(|fault| fault.content() == Content::Nothing)
    };
    takes
        .chunk_by(is_repeat)
        .map(|repeats| step(repeats[0], repeats.len(), phrase, secrets))
        .collect()
}

fn step(take: &Take, repeat: usize, phrase: Option<&str>, secrets: &Secrets) -> StepFile {
    let (reply, fault) = (&take.reply, fault(take));
    let has_room = fault.is_none_or(|fault| fault.content() != Content::Nothing);
    let content = |value: Value| has_room.then(|| literal(value, secrets));
    let output = output(take).filter(|output| !output.is_null());
    let calls = reply
        .calls
        .iter()
        .map(|call| json!({&call.name: call.args.as_object().cloned().unwrap_or_default()}));
    let mut calls: Vec<Value> = calls.collect();
    let retry_after = match reply.failure {
        Some(Failure::RateLimit { retry_after }) if !retry_after.is_zero() => {
            Some(json!(retry_after.as_secs_f64()))
        }
        _ => None,
    };
    let fields = [
        ("when", phrase.map(|phrase| json!({"sees": phrase}))),
        ("fault", fault.map(|fault| json!(fault))),
        ("retry_after", retry_after),
        ("repeat", (repeat > 1).then(|| json!(repeat))),
        ("think", content(json!(reply.thinking))),
        ("say", content(json!(reply.text)).filter(|_| output.is_none())),
        ("output", output.and_then(content)),
        ("call", if calls.len() > 1 { Some(calls.into()) } else { calls.pop() }.and_then(content)),
    ];
    StepFile(
        fields
            .into_iter()
            .filter_map(|(key, value)| Some((key, value.filter(|value| !value.is_null())?)))
            .collect(),
    )
}

fn output(Take { request, reply }: &Take) -> Option<Value> {
    let text =
        reply.text.as_ref().filter(|_| request.output.is_some() && reply.calls.is_empty())?;
    serde_json::from_str(text).ok()
}

/// A real model's mistakes must be marked, or a replay would refuse to make them.
pub fn fault(take: &Take) -> Option<Fault> {
    let Take { request, reply } = take;
    let is_empty = reply.text.is_none() && reply.calls.is_empty();
    let is_malformed = reply.calls.iter().any(|call| !call.args.is_object());
    let fits = |schema: &Value, value: &Value| Schemas::default().validate(schema, value).is_ok();
    let misfit = reply.calls.iter().find_map(|call| {
        match request.tools.iter().find(|tool| tool.name == call.name) {
            None => Some(Fault::UnknownTool),
            Some(tool)
                if fits(&tool.schema, &call.args)
                    && unnamed(&tool.schema, &call.args).is_none() =>
            {
                None
            }
            Some(_) => Some(Fault::InvalidArguments),
        }
    });
    let format = request.output.as_ref().filter(|_| reply.calls.is_empty());
    Some(match (reply.failure, reply.ending) {
        (Some(Failure::RateLimit { .. }), _) => Fault::RateLimit,
        (Some(Failure::Overloaded), _) => Fault::Overloaded,
        (Some(Failure::ContextOverflow), _) => Fault::ContextOverflow,
        (Some(Failure::StreamError), _) if !is_empty => Fault::StreamError,
        (Some(Failure::StreamClosed), _) if !is_empty => Fault::StreamClosed,
        (Some(Failure::StreamReset), _) if !is_empty => Fault::StreamReset,
        (Some(_), _) => Fault::ServerError,
        (None, Ending::Refusal) => Fault::Refusal,
        (None, Ending::Unknown) => Fault::UnknownStop,
        _ if is_empty => Fault::Empty,
        (None, Ending::TokenLimit) if is_malformed || reply.calls.is_empty() => Fault::TokenLimit,
        _ if is_malformed => Fault::MalformedArguments,
        _ if format.is_some_and(|format| {
            output(take).is_none_or(|output| !fits(&format.schema, &output))
        }) =>
        {
            Fault::InvalidOutput
        }
        _ => return misfit,
    })
}

/// Takes keys out of every string, and keeps what looks like a template from being one.
fn literal(value: Value, secrets: &Secrets) -> Value {
    match value {
        Value::String(text) if is_template(&text) => {
            secrets.scrub(&text).replace('{', "{{ '{' }}").into()
        }
        Value::String(text) => secrets.scrub(&text).into(),
        Value::Array(items) => items.into_iter().map(|item| literal(item, secrets)).collect(),
        Value::Object(fields) => {
            fields.into_iter().map(|(name, field)| (name, literal(field, secrets))).collect()
        }
        scalar => scalar,
    }
}
