//! From the service's own schema language, a subset of OpenAPI's, to JSON Schema.

use serde_json::{Map, Value, json};

/// The service takes both spellings, and these 64-bit numbers also as strings.
const COUNTS: [(&str, &str); 6] = [
    ("min_items", "minItems"),
    ("max_items", "maxItems"),
    ("min_length", "minLength"),
    ("max_length", "maxLength"),
    ("min_properties", "minProperties"),
    ("max_properties", "maxProperties"),
];
const RENAMED: [(&str, &str); 3] = [("any_of", "anyOf"), ("defs", "$defs"), ("ref", "$ref")];
/// The names of the `Type` enum, by number.
const TYPES: [&str; 8] =
    ["type_unspecified", "string", "number", "integer", "boolean", "array", "object", "null"];

pub fn normalised(mut schema: Value) -> Value {
    normalise(&mut schema);
    schema
}

fn normalise(schema: &mut Value) {
    let Value::Object(schema) = schema else { return };
    schema.retain(|key, value| {
        !value.is_null() && !matches!(key.as_str(), "propertyOrdering" | "property_ordering")
    });
    for (sent, standard) in COUNTS.into_iter().chain(RENAMED) {
        if let Some(value) = schema.remove(sent) {
            schema.insert(standard.into(), value);
        }
    }
    for (key, value) in schema.iter_mut() {
        match (key.as_str(), value) {
            ("properties" | "$defs", Value::Object(members)) => {
                members.values_mut().for_each(normalise)
            }
            ("anyOf", Value::Array(members)) => members.iter_mut().for_each(normalise),
            ("items", items) => normalise(items),
            ("$ref", Value::String(target)) => *target = target.replace("#/defs/", "#/$defs/"),
            ("type", Value::String(name)) => name.make_ascii_lowercase(),
            ("type", number @ Value::Number(_)) => {
                *number = json!(
                    number
                        .as_u64()
                        .and_then(|number| TYPES.get(number as usize))
                        .unwrap_or(&TYPES[0])
                );
            }
            (key, count) if COUNTS.iter().any(|(_, standard)| key == *standard) => unquote(count),
            _ => {}
        }
    }
    match schema.get("type").and_then(Value::as_str) {
        Some("type_unspecified") => drop(schema.remove("type")),
        // The members of an enum are written as strings, whatever its type.
        Some("integer" | "number") => {
            members(schema, "enum").into_iter().flatten().for_each(unquote)
        }
        _ => {}
    }
    if schema.remove("nullable") == Some(Value::Bool(true)) {
        allow_null(schema);
    }
}

fn allow_null(schema: &mut Map<String, Value>) {
    if let Some(name) = schema.get_mut("type").filter(|name| name.is_string() && **name != "null") {
        *name = json!([name.take(), "null"]);
    }
    for (keyword, null) in [("enum", Value::Null), ("anyOf", json!({"type": "null"}))] {
        if let Some(members) = members(schema, keyword) {
            members.push(null);
        }
    }
}

fn members<'a>(schema: &'a mut Map<String, Value>, keyword: &str) -> Option<&'a mut Vec<Value>> {
    schema.get_mut(keyword)?.as_array_mut()
}

fn unquote(value: &mut Value) {
    if let Some(number) = value.as_str().and_then(|text| text.parse().ok()) {
        *value = Value::Number(number);
    }
}
