//! Guesses how an answer is handed over, where plain text is not enough.

use serde_json::{Map, Value, json};
use tableread_base::chat::Tool;
use tableread_script::manifest::{HelperKind, ToolCall};
use tableread_trace::{Event, Route};

use super::delegation::{WHY, own_name};
use super::schema::{has_word, is_of_type, parameter, parameters, required};
use crate::cli::doctor::draft::Line;
use crate::cli::doctor::trial::{HELPER, Trial};

const WAIT_WORDS: &[&str] = &["wait", "await", "join"];
const FINISH_WORDS: &[&str] = &["complete", "completion", "finish", "final", "submit", "done"];
const ANSWER_WORDS: &[&str] =
    &["result", "answer", "output", "response", "summary", "message", "text"];
/// Longer than any scenario holds a helper.
const WAIT_SECONDS: u64 = 600;

/// For a lead whose turn does not end with its text.
pub fn of_lead(trial: &Trial) -> Vec<Line> {
    let turn = trial.trace.events().take_while(|event| !matches!(event, Event::TurnEnded(_)));
    let mut exchanges = turn.filter_map(Event::exchange);
    if !exchanges.any(|exchange| matches!(exchange.answer.route, Route::Unmatched { .. })) {
        return Vec::new();
    }
    let calls = finishes(&trial.own_tools(&trial.lead_request()));
    let why = "The lead gives its answer by this call.";
    calls.into_iter().map(|value| Line { key: "finish", value, why }).collect()
}

/// For a helper that has started, and whose answer does not reach the lead.
pub fn of_helper(trial: &Trial) -> Vec<Line> {
    let (known, lead) = (&trial.manifest.helper, trial.own_tools(&trial.lead_request()));
    let mut changes = Vec::new();
    if let Some(started) = trial.trace.requests_of(HELPER).next().filter(|_| known.finish.is_none())
    {
        let mut only_its = trial.own_tools(&started.request.whole());
        only_its.retain(|tool| lead.iter().all(|other| other.name != tool.name));
        changes.extend(finishes(&only_its).into_iter().map(|call| vec![("finish", call)]));
    }
    if known.wait.is_none() && known.kind() == HelperKind::Call {
        changes.extend(waits(&lead, trial.handle().as_deref()));
        changes.push(vec![("kind", "background".into())]);
    }

    let mut helper = json!({"tool": known.tool, "args": known.args});
    if known.kind() == HelperKind::Background {
        helper["kind"] = "background".into();
    }
    for (key, call) in [("wait", &known.wait), ("close", &known.close), ("finish", &known.finish)] {
        if let Some(ToolCall { tool, args }) = call {
            helper[key] = json!({"tool": tool, "args": args});
        }
    }
    let line = |change: Vec<(&str, Value)>| {
        let mut value = helper.clone();
        change.into_iter().for_each(|(key, call)| value[key] = call);
        Line { key: "helper", value, why: WHY }
    };
    changes.into_iter().map(line).collect()
}

/// A wait for the helper that `handle` names, with and without a call to close it; else one for all.
fn waits(tools: &[Tool], handle: Option<&str>) -> Vec<Vec<(&'static str, Value)>> {
    let named = |words| tools.iter().filter(move |tool| has_word(own_name(tool), words));
    let mut changes = Vec::new();
    for tool in named(WAIT_WORDS) {
        let Some(wait) = handle.and_then(|handle| call_about(tool, handle)) else {
            changes.push(vec![("wait", json!({"tool": tool.name, "args": patient_args(tool)}))]);
            continue;
        };
        let mut closing = named(&["close"]).filter(|tool| has_word(&tool.name, &["agent"]));
        if let Some(close) = closing.find_map(|tool| call_about(tool, handle?)) {
            changes.push(vec![("wait", wait.clone()), ("close", close)]);
        }
        changes.push(vec![("wait", wait)]);
    }
    changes
}

fn call_about(tool: &Tool, handle: &str) -> Option<Value> {
    let (mut args, handle) = (patient_args(tool), json!(format!("{{{{ result.{handle} }}}}")));
    let takers = parameters(tool)
        .filter(|(_, schema)| is_of_type(schema, "array") || is_of_type(schema, "string"));
    let (name, schema) = takers.min_by_key(|(name, _)| !args.contains_key(*name))?;
    args.insert(name.clone(), if is_of_type(schema, "array") { json!([handle]) } else { handle });
    Some(json!({"tool": tool.name, "args": args}))
}

fn patient_args(tool: &Tool) -> Map<String, Value> {
    let mut args = required(&tool.schema);
    for (name, schema) in parameters(tool).filter(|(name, _)| has_word(name, &["timeout"])) {
        let length = if has_word(name, &["ms"]) { WAIT_SECONDS * 1000 } else { WAIT_SECONDS };
        args.insert(name.clone(), length.min(schema["maximum"].as_u64().unwrap_or(length)).into());
    }
    args
}

fn finishes(tools: &[Tool]) -> Vec<Value> {
    let finishing = tools.iter().filter(|tool| has_word(own_name(tool), FINISH_WORDS));
    finishing
        .filter_map(|tool| Some(json!({"tool": tool.name, "args": answering(tool)?})))
        .collect()
}

/// Arguments that carry the answer, in a text of their own or of an object among them.
fn answering(tool: &Tool) -> Option<Map<String, Value>> {
    let mut args = required(&tool.schema);
    if let Some(name) = parameter(tool, "string", ANSWER_WORDS) {
        args.insert(name.clone(), "{{ answer }}".into());
    } else if let Some(name) = parameter(tool, "object", ANSWER_WORDS) {
        let inner = Tool { schema: tool.schema["properties"][name].clone(), ..Tool::default() };
        args.insert(name.clone(), answering(&inner)?.into());
    } else {
        // A schema that names no parameter, or no type for the one that it names.
        let mut names = parameters(tool).map(|(name, _)| name.as_str());
        let name = names.next().unwrap_or("answer");
        if names.next().is_some() || !has_word(name, ANSWER_WORDS) {
            return None;
        }
        args.insert(name.to_owned(), "{{ answer }}".into());
    }
    Some(args)
}

#[cfg(test)]
mod tests {
    use super::super::schema::tool;
    use super::*;

    #[test]
    fn a_wait_names_the_handle_if_there_is_one() {
        let tools = [tool("wait_agent", json!({"targets": {"type": "array"}}), &[])];
        let wait = |args| vec![vec![("wait", json!({"tool": "wait_agent", "args": args}))]];
        let targets = json!({"targets": ["{{ result.agent_id }}"]});
        assert_eq!(waits(&tools, Some("agent_id")), wait(targets));
        assert_eq!(waits(&tools, None), wait(json!({})));
    }

    #[test]
    fn a_finishing_tool_carries_the_answer_at_any_depth() {
        let result = json!({"type": "object", "properties": {"response": {"type": "string"}}});
        let tools =
            ["note", "complete_task"].map(|name| tool(name, json!({"result": result}), &[]));
        let args = json!({"result": {"response": "{{ answer }}"}});
        assert_eq!(finishes(&tools), [json!({"tool": "complete_task", "args": args})]);
    }
}
