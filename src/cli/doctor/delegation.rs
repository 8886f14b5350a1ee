//! Guesses a manifest's `helper` from the tools that an agent offers.

use serde_json::{Map, Value, json};

use tableread_base::chat::Tool;
use tableread_script::manifest::{Manifest, ToolCall};
use tableread_script::scenario::Play;
use tableread_trace::Trace;

// Each list has the likeliest first.
const SPAWN_WORDS: &[&str] =
    &["spawn", "delegate", "subagent", "task", "invoke", "agent", "helper", "reader", "ask"];
const WAIT_WORDS: &[&str] = &["wait", "await", "join"];
const FINISH_WORDS: &[&str] = &["complete", "finish", "final", "submit", "done"];
const QUESTION_WORDS: &[&str] =
    &["prompt", "question", "message", "task", "instructions", "input", "query", "description"];
const ANSWER_WORDS: &[&str] =
    &["result", "answer", "output", "response", "summary", "message", "text"];
const ROLE_WORDS: &[&str] = &["subagent", "agent", "role"];

/// `None` if the play delegates nothing, or nothing better than the manifest's shows.
pub fn helper(manifest: &Manifest, play: &Play, trace: &Trace) -> Option<Value> {
    let role = play
        .roles
        .values()
        .flat_map(|role| &role.steps)
        .find_map(|step| step.delegations().next())?
        .0;
    let own = |tools: &[Tool]| -> Vec<Tool> {
        let is_the_worlds =
            |tool: &Tool| play.world.tools.keys().any(|name| tool.name.contains(name));
        tools.iter().filter(|tool| !is_the_worlds(tool)).cloned().collect()
    };
    let lead = own(&trace
        .requests_of("lead")
        .max_by_key(|exchange| exchange.request.tools().len())?
        .request
        .whole()
        .tools);
    let (known, call) =
        (&manifest.helper, trace.calls.iter().position(|proposed| proposed.call.helper.is_some()));
    let handle = call.and_then(|call| trace.result_given(call));
    let wait = handle.filter(|_| known.wait.is_none()).and_then(|handle| wait(&lead, &handle.text));
    let started = trace.requests_of(role).next();
    // A helper that nobody waits for may have had no time to start.
    if started.is_none() && wait.is_none() {
        let was_offered = call.is_none_or(|call| trace.calls[call].call.offered);
        let found = spawn(&lead).or((!was_offered).then(|| json!("none")));
        return found.filter(|found| found["tool"] != known.tool || found["args"] != known.args);
    }
    let mut only_its =
        started.map(|started| own(&started.request.whole().tools)).unwrap_or_default();
    only_its.retain(|tool| lead.iter().all(|other| other.name != tool.name));
    let finish = known.finish.is_none().then(|| finish(&only_its)).flatten();
    finish.as_ref().or(wait.as_ref())?;
    let mut helper = json!({"tool": known.tool, "args": known.args});
    let written = |call: &ToolCall| json!({"tool": call.tool, "args": call.args});
    for (key, found, known) in [("wait", wait, &known.wait), ("finish", finish, &known.finish)] {
        if let Some(call) = found.or(known.as_ref().map(written)) {
            helper[key] = call;
        }
    }
    Some(helper)
}

fn spawn(tools: &[Tool]) -> Option<Value> {
    let candidates = tools.iter().filter_map(|tool| {
        let role =
            parameters(tool).map(|(name, _)| name).find(|name| rank(name, ROLE_WORDS).is_some());
        let by_name = rank(&tool.name, SPAWN_WORDS);
        role.map(drop).or(by_name.map(drop))?;
        Some((
            (role.is_none(), by_name.unwrap_or(usize::MAX)),
            tool,
            role,
            text_parameter(tool, QUESTION_WORDS)?,
        ))
    });
    let (_, tool, role, question) = candidates.min_by_key(|(order, ..)| *order)?;
    let mut args = required(tool);
    args.extend(
        role.filter(|role| takes_role(&tool.schema["properties"][role]))
            .map(|role| (role.clone(), json!("{{ role }}"))),
    );
    let background = parameters(tool)
        .filter(|(name, schema)| name.contains("background") && schema["type"] == "boolean");
    args.extend(background.map(|(name, _)| (name.clone(), json!(false))));
    args.insert(question.clone(), json!("{{ question }}"));
    Some(json!({"tool": tool.name, "args": args}))
}

fn takes_role(schema: &Value) -> bool {
    schema["type"] == "string"
        && schema["enum"].as_array().is_none_or(|choices| choices.contains(&json!("reader")))
}

/// For a spawn whose result is a handle.
fn wait(tools: &[Tool], result: &str) -> Option<Value> {
    let result: Map<String, Value> = serde_json::from_str(result).ok()?;
    let handle = json!(format!(
        "{{{{ result.{} }}}}",
        result.keys().find(|key| rank(key, &["id"]).is_some())?
    ));
    let tool = tools.iter().find(|tool| rank(&tool.name, WAIT_WORDS).is_some())?;
    let mut args = required(tool);
    let takers = parameters(tool)
        .filter(|(_, schema)| schema["type"] == "array" || schema["type"] == "string");
    let (name, schema) = takers.min_by_key(|(name, _)| !args.contains_key(*name))?;
    args.insert(name.clone(), if schema["type"] == "array" { json!([handle]) } else { handle });
    Some(json!({"tool": tool.name, "args": args}))
}

fn finish(tools: &[Tool]) -> Option<Value> {
    let tool = tools.iter().find(|tool| rank(&tool.name, FINISH_WORDS).is_some())?;
    let mut args = required(tool);
    args.insert(text_parameter(tool, ANSWER_WORDS)?.clone(), json!("{{ answer }}"));
    Some(json!({"tool": tool.name, "args": args}))
}

/// The place of the first of `words` that is a word of `name`.
fn rank(name: &str, words: &[&str]) -> Option<usize> {
    let name = name.to_lowercase();
    words.iter().position(|word| {
        name.split(|character: char| !character.is_alphanumeric()).any(|part| part == *word)
    })
}

fn parameters(tool: &Tool) -> impl Iterator<Item = (&String, &Value)> {
    tool.schema["properties"].as_object().into_iter().flatten()
}

fn text_parameter<'a>(tool: &'a Tool, words: &[&str]) -> Option<&'a String> {
    let texts = parameters(tool).filter(|(_, schema)| schema["type"] == "string");
    // `task` is likelier than `task_id`.
    let ranked = texts
        .filter_map(|(name, _)| Some((!words.contains(&name.as_str()), rank(name, words)?, name)));
    ranked.min().map(|(.., name)| name)
}

fn required(tool: &Tool) -> Map<String, Value> {
    let names = tool.schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
    names.map(|name| (name.to_owned(), sample(&tool.schema["properties"][name]))).collect()
}

/// A plain value that fits a schema.
pub fn sample(schema: &Value) -> Value {
    schema["enum"].get(0).cloned().unwrap_or_else(|| match schema["type"].as_str() {
        Some("boolean") => json!(false),
        Some("integer" | "number") => json!(1),
        Some("array") => json!([]),
        Some("object") => json!({}),
        _ => json!("Scripted"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tool(name: &str, properties: Value, required: &[&str]) -> Tool {
        Tool {
            name: name.to_owned(),
            schema: json!({"properties": properties, "required": required}),
            ..Tool::default()
        }
    }

    #[test]
    fn a_tool_that_names_an_agent_is_preferred_and_gets_its_required_arguments() {
        let text = json!({"type": "string"});
        let properties = json!({"title": text, "prompt": text, "agent_type": text, "in_background": {"type": "boolean"}});
        let tools = [
            tool("fetch", json!({"prompt": text}), &[]),
            tool("task_create", json!({"description": text}), &[]),
            tool("consult", properties, &["title", "prompt"]),
        ];
        let args = json!({"title": "Scripted", "prompt": "{{ question }}", "agent_type": "{{ role }}", "in_background": false});
        assert_eq!(spawn(&tools), Some(json!({"tool": "consult", "args": args})));
        assert_eq!(spawn(&tools[..1]), None);
    }

    #[test]
    fn a_handle_is_waited_for_and_an_answer_is_not() {
        let tools = [tool("wait_agent", json!({"targets": {"type": "array"}}), &["targets"])];
        let call = json!({"tool": "wait_agent", "args": {"targets": ["{{ result.agent_id }}"]}});
        assert_eq!(wait(&tools, r#"{"agent_id": "a1"}"#), Some(call));
        assert_eq!(wait(&tools, "It opens at nine."), None);
    }

    #[test]
    fn a_finishing_tool_carries_the_answer() {
        let tools = ["note", "complete_task"]
            .map(|name| tool(name, json!({"result": {"type": "string"}}), &["result"]));
        assert_eq!(
            finish(&tools),
            Some(json!({"tool": "complete_task", "args": {"result": "{{ answer }}"}}))
        );
        assert_eq!(finish(&tools[..1]), None);
    }
}
