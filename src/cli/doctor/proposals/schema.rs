//! Reads the purpose of a tool and its parameters from their names.

use serde_json::{Map, Value, json};
use tableread_base::chat::Tool;
use tableread_base::json::items;

/// In lower case. `spawn_agent`, `spawnAgent` and `Spawn agent` have the same.
pub fn words(text: &str) -> Vec<String> {
    let (mut spaced, mut previous) = (String::new(), ' ');
    for character in text.chars() {
        if previous.is_lowercase() && character.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(if character.is_alphanumeric() { character } else { ' ' });
        previous = character;
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

/// The place of the first of `wanted` that is a word of `name`.
pub fn rank(name: &str, wanted: &[&str]) -> Option<usize> {
    let words = words(name);
    wanted.iter().position(|wanted| words.iter().any(|word| word == wanted))
}

pub fn has_word(name: &str, wanted: &[&str]) -> bool {
    rank(name, wanted).is_some()
}

pub fn parameters(tool: &Tool) -> impl Iterator<Item = (&String, &Value)> {
    tool.schema["properties"].as_object().into_iter().flatten()
}

/// Also where it may be null instead.
pub fn is_of_type(schema: &Value, name: &str) -> bool {
    let listed = |key: &str| items(&schema[key]);
    schema["type"] == name
        || listed("type").any(|kind| kind == name)
        || listed("anyOf").any(|choice| choice["type"] == name)
}

/// The likeliest of this type. `task` is likelier than `task_text`, and `task_id` is no task.
pub fn parameter<'a>(tool: &'a Tool, kind: &str, wanted: &[&str]) -> Option<&'a String> {
    let fitting = parameters(tool)
        .filter(|(name, schema)| is_of_type(schema, kind) && !has_word(name, &["id", "ids"]));
    let ranked = fitting.filter_map(|(name, _)| {
        Some((!wanted.contains(&name.as_str()), rank(name, wanted)?, name))
    });
    ranked.min().map(|(.., name)| name)
}

/// A sample for each argument that a call must have.
pub fn required(schema: &Value) -> Map<String, Value> {
    let names = items(&schema["required"]).filter_map(Value::as_str);
    names.map(|name| (name.to_owned(), sample(&schema["properties"][name]))).collect()
}

/// A plain value that fits a schema.
pub fn sample(schema: &Value) -> Value {
    schema["enum"].get(0).cloned().unwrap_or_else(|| match schema["type"].as_str() {
        Some("boolean") => json!(false),
        Some("integer" | "number") => json!(schema["minimum"].as_i64().unwrap_or(0)),
        Some("array") => json!([]),
        Some("object") => required(schema).into(),
        _ => json!("Scripted"),
    })
}

#[cfg(test)]
pub fn tool(name: &str, properties: Value, required: &[&str]) -> Tool {
    let schema = json!({"properties": properties, "required": required});
    Tool { name: name.to_owned(), schema, ..Tool::default() }
}
