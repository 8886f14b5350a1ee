//! Guesses the call that starts a helper from the tools that an agent offers.

use indexmap::IndexSet;
use serde_json::{Value, json};
use tableread_base::chat::{Request, Tool};
use tableread_base::text::mentions_whole;
use tableread_script::manifest::Helper;

use super::schema::{has_word, is_of_type, parameter, parameters, rank, required, words};
use super::searching_tool;
use crate::cli::doctor::draft::Line;
use crate::cli::doctor::trial::{HELPER, Trial};

pub const WHY: &str = "How the model starts a helper and gets its answer.";

// Each list has the likeliest first.
const SPAWN_WORDS: &[&str] =
    &["spawn", "delegate", "subagent", "task", "agent", "helper", "reader", "invoke", "ask"];
const HANDOFF_WORDS: &[&str] = &["transfer", "handoff", "handover"];
const QUESTION_WORDS: &[&str] = &[
    "prompt",
    "question",
    "message",
    "task",
    "goal",
    "instructions",
    "input",
    "request",
    "query",
    "description",
];
const ROLE_WORDS: &[&str] = &["subagent", "agent", "role"];
/// What a description calls a helper, or starting one.
const HELPER_STEMS: &[&str] =
    &["agent", "subagent", "helper", "delegat", "handoff", "assistant", "specialist", "coworker"];
/// A trial really calls the tool, so it leaves those alone that do something else or reach further.
const OTHER_WORDS: &[&str] = &[
    "user", "human", "list", "get", "read", "write", "send", "update", "delete", "remove", "stop",
    "kill", "close", "resume", "wait", "complete", "schedule", "cron", "remote", "cloud", "search",
    "fetch", "save", "add",
];

pub fn proposals(trial: &Trial) -> Vec<Line> {
    let request = trial.lead_request();
    let tools = trial.own_tools(&request);
    // A `helper` that the user wrote says that there is one.
    let is_default = trial.manifest.helper.tool == Helper::default().tool;
    let was_not_offered = trial.trace.calls.first().is_some_and(|proposed| !proposed.call.offered);
    let sees_all_tools = trial.manifest.code_tool.is_none();
    if is_default && was_not_offered && sees_all_tools && has_no_helper(&request, &tools) {
        let why = "None of its tools seems to start a helper. If one does, name it here.";
        return vec![Line { key: "helper", value: "none".into(), why }];
    }
    let calls = spawns(&request, &tools).into_iter().chain(handoffs(&tools));
    calls.map(|value| Line { key: "helper", value, why: WHY }).collect()
}

/// `none` takes scenarios away, so any sign of a helper rules it out, as do tools out of sight.
fn has_no_helper(request: &Request, tools: &[Tool]) -> bool {
    let is_sign = |tool: &Tool| {
        let is_named = has_word(&tool.name, SPAWN_WORDS) || has_word(&tool.name, HANDOFF_WORDS);
        is_named && !has_word(&tool.name, &["user", "human"])
            || speaks_of_helpers(&format!("{} {} {}", tool.name, tool.description, tool.schema))
    };
    let system = request.system.to_lowercase();
    !tools.iter().any(is_sign)
        && searching_tool(tools).is_none()
        && !["subagent", "sub-agent", "delegat"].iter().any(|stem| system.contains(stem))
}

fn speaks_of_helpers(text: &str) -> bool {
    words(text).iter().any(|word| HELPER_STEMS.iter().any(|stem| word.starts_with(stem)))
}

fn spawns(request: &Request, tools: &[Tool]) -> Vec<Value> {
    let mut ranked = Vec::new();
    for tool in tools.iter().filter(|tool| !has_word(own_name(tool), OTHER_WORDS)) {
        let Some(question) = parameter(tool, "string", QUESTION_WORDS) else { continue };
        let role = parameter(tool, "string", ROLE_WORDS).filter(|role| *role != question);
        let by_name = rank(own_name(tool), SPAWN_WORDS);
        let summary = tool.description.trim().split(['.', '\n']).next().unwrap_or_default();
        let names_an_agent = role.is_some_and(|role| speaks_of_helpers(role));
        if names_an_agent || by_name.is_some() || speaks_of_helpers(summary) {
            ranked.push(((role.is_none(), by_name.unwrap_or(usize::MAX)), tool, question, role));
        }
    }
    ranked.sort_by_key(|(order, ..)| *order);
    let mut calls = Vec::new();
    for (_, tool, question, role) in ranked {
        let mut args = required(&tool.schema);
        for (name, schema) in parameters(tool) {
            if has_word(name, &["background"]) && is_of_type(schema, "boolean") {
                args.insert(name.clone(), false.into());
            }
        }
        args.insert(question.clone(), "{{ question }}".into());
        if let Some(role) = role {
            for kind in kinds_of_helper(request, tool, &tool.schema["properties"][role]) {
                let mut args = args.clone();
                args.insert(role.clone(), kind.into());
                calls.push(json!({"tool": tool.name, "args": args}));
            }
        }
        calls.push(json!({"tool": tool.name, "args": args}));
    }
    calls
}

/// Without the namespace that some dialects put in front.
pub fn own_name(tool: &Tool) -> &str {
    tool.name.rsplit('.').next().unwrap_or_default()
}

/// The script's own role if the agent knows it, and those for any purpose that it lists.
fn kinds_of_helper(request: &Request, tool: &Tool, schema: &Value) -> IndexSet<String> {
    let mut text = format!("{}\n{}\n", tool.description, request.system);
    request.parts().for_each(|part| text += &format!("{}\n", part.text()));
    let choices = schema["enum"].as_array();
    let listed: Vec<&str> = match choices {
        Some(choices) => choices.iter().filter_map(Value::as_str).collect(),
        None => text.lines().filter_map(listed_name).collect(),
    };
    let mut kinds = IndexSet::new();
    if listed.contains(&HELPER) || mentions_whole(&schema.to_string(), HELPER) {
        kinds.insert("{{ role }}".to_owned());
    }
    let general = listed.iter().filter(|name| name.starts_with("general") || **name == "default");
    kinds.extend(general.map(|name| (*name).to_owned()));
    if kinds.is_empty() && choices.is_none() {
        kinds.insert("{{ role }}".to_owned());
    }
    kinds
}

/// The first word of a list's item, such as `- **general**: for any task`.
fn listed_name(line: &str) -> Option<&str> {
    let item = line.trim_start().strip_prefix(['-', '*', '<'])?.trim_start_matches("name>");
    let is_of_name = |character: char| character.is_alphanumeric() || "-_".contains(character);
    item.split(|character| !is_of_name(character)).find(|word| !word.is_empty())
}

fn handoffs(tools: &[Tool]) -> impl Iterator<Item = Value> {
    // `transfer_to_billing`, but not `transfer_money` with its amount.
    let is_handoff = |tool: &&Tool| {
        has_word(&tool.name, HANDOFF_WORDS)
            && !has_word(&tool.name, OTHER_WORDS)
            && required(&tool.schema).is_empty()
    };
    tools.iter().filter(is_handoff).map(|tool| json!({"tool": tool.name, "args": {}}))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::super::schema::tool;
    use super::*;

    #[test]
    fn a_tool_that_names_an_agent_comes_first_and_gets_its_required_arguments() {
        let (text, switch) = (json!({"type": "string"}), json!({"type": "boolean"}));
        let properties =
            json!({"title": text, "prompt": text, "agent_type": text, "inBackground": switch});
        let tools = [
            tool("fetch", json!({"prompt": text}), &[]),
            tool("schedule_task", json!({"prompt": text}), &[]),
            tool("recall", json!({"query": text, "role_filter": text}), &[]),
            tool("task", json!({"description": text}), &[]),
            tool("consult", properties, &["title", "prompt"]),
        ];
        let system = "Agents:\n- **explore**: reads\n- general-purpose: any task".to_owned();
        let calls = spawns(&Request { system, ..Request::default() }, &tools);
        let args = json!({
            "title": "Scripted", "prompt": "{{ question }}", "inBackground": false,
            "agent_type": "general-purpose",
        });
        assert_eq!(calls[0]["args"], args);
        let names: Vec<&Value> = calls.iter().map(|call| &call["tool"]).collect();
        assert_eq!(names, ["consult", "consult", "task"]);
    }

    #[rstest]
    #[case("bash", "Runs a command.", "You are an agent.", true)]
    #[case("ask_user", "Asks the user.", "", true)]
    #[case("task", "", "", false)]
    #[case("research", "Slow. A second assistant does the work.", "", false)]
    #[case("tool_search", "", "", false)]
    #[case("bash", "", "To delegate, run `helper`.", false)]
    fn any_sign_of_a_helper_rules_none_out(
        #[case] name: &str,
        #[case] description: &str,
        #[case] system: &str,
        #[case] has_none: bool,
    ) {
        let tools = [Tool { description: description.into(), ..tool(name, json!({}), &[]) }];
        let request = Request { system: system.into(), ..Request::default() };
        assert_eq!(has_no_helper(&request, &tools), has_none);
    }
}
