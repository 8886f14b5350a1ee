//! For an agent that does not offer the world's tools under names that the kit knows.

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value, json};
use tableread_base::chat::{Request, Tool};
use tableread_script::world::MAIN_SERVER;

use super::schema::{has_word, parameter, required, words};
use crate::cli::doctor::draft::Line;
use crate::cli::doctor::trial::{Trial, is_like};

pub fn spellings(trial: &Trial) -> Vec<Line> {
    let (request, world) = (trial.lead_request(), &trial.play().world.tools);
    let mut found = IndexMap::new();
    for name in world.keys() {
        let tool = request.tools.iter().find(|tool| is_like(&tool.name, name));
        found.extend(tool.map(|tool| (name, &tool.name)));
    }
    let Some((name, offered)) = found.first() else { return Vec::new() };
    // Tools that live in the agent need more than a name.
    if !trial.trace.has_connected() && trial.trace.calls.iter().all(|call| call.call.offered) {
        return Vec::new();
    }
    let (template, why) = (offered.replace(*name, "{{ tool }}"), "How it spells the kit's tools.");
    let fits_all = template != **offered
        && found.iter().all(|(name, offered)| template.replace("{{ tool }}", name) == **offered);
    if fits_all {
        vec![Line { key: "tool_names", value: template.into(), why }]
    } else {
        vec![Line { key: "tools", value: json!(found), why }]
    }
}

/// The tool with which the model finds those that a request leaves out.
pub fn searching_tool(tools: &[Tool]) -> Option<&Tool> {
    let is_it = |name| has_word(name, &["search"]) && has_word(name, &["tool", "tools"]);
    tools.iter().find(|tool| is_it(&tool.name))
}

/// A switch is usually named after what it switches.
pub fn without_search(trial: &Trial) -> Vec<Line> {
    let request = trial.lead_request();
    let Some(tool) = searching_tool(&request.tools) else { return Vec::new() };
    let feature = words(&tool.name).join("_").to_uppercase();
    let switches = [(format!("ENABLE_{feature}"), "false"), (format!("DISABLE_{feature}"), "true")];
    let why = "A script calls tools by name and does not search for them.";
    let unset = switches.into_iter().filter(|(name, _)| !trial.manifest.env.contains_key(name));
    unset.map(|(name, value)| Line { key: "env", value: json!({name: value}), why }).collect()
}

/// Calls through a tool that takes another's name, or JavaScript. Shell commands are not guessed.
pub fn in_code(trial: &Trial) -> Vec<Line> {
    let (request, mut lines) = (trial.lead_request(), Vec::new());
    for tool in &trial.own_tools(&request) {
        for prefix in prefixes(&request) {
            let name = format!("{prefix}{{{{ tool }}}}");
            let Some(args) = by_name(tool, &name).or_else(|| by_script(tool, &name)) else { break };
            let why =
                "The model reaches tools through this one. Without `lists`, all count as offered.";
            lines.push(Line {
                key: "code_tool",
                value: json!({"tool": tool.name, "args": args}),
                why,
            });
        }
    }
    lines
}

fn by_name(tool: &Tool, name: &str) -> Option<Value> {
    let mut args = required(&tool.schema);
    args.insert(parameter(tool, "string", &["tool", "name"])?.clone(), name.into());
    let carrier = parameter(tool, "object", &["arguments", "args", "input", "params"])?;
    args.insert(carrier.clone(), "{{ args }}".into());
    has_word(&tool.name, &["tool"]).then(|| args.into())
}

fn by_script(tool: &Tool, name: &str) -> Option<Value> {
    let code = parameter(tool, "string", &["code", "script"])?;
    let mut script = format!("return await tools.{name}({{{{ args | tojson }}}});");
    if tool.description.contains("main(") {
        script = format!("async function main() {{ {script} }}");
    }
    let mut args = required(&tool.schema);
    args.insert(code.clone(), script.into());
    tool.description.contains("tools.").then(|| args.into())
}

/// What may stand before a tool's name: first by what the request calls the server, then as usual.
fn prefixes(request: &Request) -> IndexSet<String> {
    let descriptions = request.tools.iter().map(|tool| tool.description.as_str());
    let text = descriptions.chain([request.system.as_str()]).collect::<Vec<_>>().join(" ");
    let names = text.split(|character: char| !character.is_alphanumeric() && character != '_');
    let mut prefixes = IndexSet::new();
    for name in names.filter(|name| name.ends_with(&format!("_{MAIN_SERVER}"))) {
        prefixes.extend([format!("{name}__"), format!("{name}.")]);
    }
    prefixes.extend([format!("mcp__{MAIN_SERVER}__"), format!("{MAIN_SERVER}."), String::new()]);
    prefixes
}
