//! Whether a request is for a role that has a `match`.

use serde_json::Value;

use super::spelling::spells;
use tableread_base::chat::{OutputFormat, Request};
use tableread_base::text::mentions;
use tableread_script::role::Matcher;

/// The parts of a `match` that a request does not meet.
pub fn unmet(matcher: &Matcher, request: &Request) -> Vec<String> {
    let phrases = matcher.system.iter().filter(|phrase| !mentions(&request.system, phrase));
    let sights = matcher.sees.iter().filter(|phrase| !request.mentions(phrase));
    let tools = matcher
        .tools
        .iter()
        .filter(|name| !request.tools.iter().any(|tool| spells(&tool.name, name)));
    let model = matcher.model.iter().filter(|model| **model != request.model);
    let output = matcher
        .output
        .iter()
        .filter(|name| !request.output.as_ref().is_some_and(|format| goes_by(format, name)));
    (phrases.map(|phrase| format!("\"{phrase}\" in the system prompt")))
        .chain(sights.map(|phrase| format!("\"{phrase}\"")))
        .chain(tools.map(|tool| format!("the tool {tool}")))
        .chain(model.map(|model| format!("the model {model}")))
        .chain(output.map(|name| format!("an output schema with {name}")))
        .collect()
}

fn goes_by(format: &OutputFormat, name: &str) -> bool {
    format.name == name
        || format.schema["title"] == name
        || format.schema["properties"][name] != Value::Null
}
