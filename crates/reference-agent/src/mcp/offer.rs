//! MCP allows names and schemas that the models' APIs refuse, and one such tool fails every request.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::{Map, Value, json};

pub const MAX_NAME: usize = 64;
const COMBINATORS: [&str; 3] = ["anyOf", "oneOf", "allOf"];

/// A name that has to change ends in a hash, since others may change into the same.
pub fn name(server: &str, tool: &str) -> String {
    let whole = format!("{server}__{tool}");
    let mut name = cleaned(&whole);
    if name == whole && name.len() <= MAX_NAME {
        return name;
    }
    let mut hasher = DefaultHasher::new();
    (server, tool).hash(&mut hasher);
    let ending = format!("_{:08x}", hasher.finish() as u32);
    name.truncate(MAX_NAME - ending.len());
    name + &ending
}

pub fn cleaned(name: &str) -> String {
    let name = name.replace(|it: char| !it.is_ascii_alphanumeric() && it != '-', "_");
    let starts_well = name.starts_with(|it: char| it.is_ascii_alphabetic() || it == '_');
    if starts_well { name } else { format!("_{name}") }
}

/// It only ever widens a schema. The server still holds each call to its own.
pub fn fit_schema(mut schema: Value) -> Value {
    let mut properties = Map::new();
    for keyword in COMBINATORS {
        let choices = schema.as_object_mut().and_then(|schema| schema.remove(keyword));
        for choice in choices.iter().filter_map(Value::as_array).flatten() {
            for (name, property) in choice["properties"].as_object().into_iter().flatten() {
                let is_disputed = properties.get(name).is_some_and(|other| other != property);
                properties
                    .insert(name.clone(), if is_disputed { json!({}) } else { property.clone() });
            }
        }
    }
    properties.extend(schema["properties"].as_object().cloned().unwrap_or_default());
    schema["properties"] = properties.into();
    schema["type"] = "object".into();
    add_items(&mut schema);
    schema
}

fn add_items(schema: &mut Value) {
    let Value::Object(keywords) = schema else { return };
    let is_array = keywords.get("type").is_some_and(|kind| {
        kind == "array" || kind.as_array().is_some_and(|kinds| kinds.contains(&json!("array")))
    });
    if is_array {
        keywords.entry("items").or_insert(json!({}));
    }
    for (keyword, value) in keywords {
        match (keyword.as_str(), value) {
            ("properties" | "$defs" | "definitions", Value::Object(members)) => {
                members.values_mut().for_each(add_items);
            }
            ("anyOf" | "oneOf" | "allOf", Value::Array(choices)) => {
                choices.iter_mut().for_each(add_items);
            }
            ("items" | "additionalProperties", inner) => add_items(inner),
            _ => {}
        }
    }
}
