//! Finds fields that ACP does not have. Its schema lets them through, and its prose forbids them.

use serde_json::Value;
use tableread_base::json::items;
use tableread_base::text::excerpt;

use crate::protocol::SCHEMA_JSON;
use crate::{Case, Finding, Shortfall};

/// Fields that an earlier or a later preview of ACP has, so they are not an agent's own.
const OF_OTHER_PREVIEWS: [&str; 3] =
    ["models", "agentCapabilities.sessionCapabilities.options", "update.plan.path"];

pub fn only_acp_fields(case: &Case) -> Finding {
    for (method, message) in &case.trace.messages {
        if let Some(path) = unknown_field(message, &[&SCHEMA_JSON["properties"][method]], "") {
            let (method, path) = (excerpt(method, 80), excerpt(&path, 120));
            return Err(Shortfall::violated(format!(
                "a message of {method} has a field that ACP does not: {path}"
            )));
        }
    }
    Ok(())
}

/// A field that any branch of any of the schemas has is known. `prefix` is the way to the value.
fn unknown_field(value: &Value, schemas: &[&Value], prefix: &str) -> Option<String> {
    let branches = Vec::from_iter(schemas.iter().flat_map(|schema| branches_of(schema)));
    if let Value::Array(list) = value {
        let of_items = Vec::from_iter(branches.iter().filter_map(|branch| branch.get("items")));
        return list.iter().find_map(|item| unknown_field(item, &of_items, prefix));
    }
    let has_fixed_fields = branches.iter().any(|branch| branch.get("properties").is_some())
        && branches.iter().all(|branch| branch.get("additionalProperties").is_none());
    value.as_object().filter(|_| has_fixed_fields)?.iter().find_map(|(key, field)| {
        let known =
            Vec::from_iter(branches.iter().filter_map(|branch| branch["properties"].get(key)));
        let path = format!("{prefix}{key}");
        if known.is_empty() {
            return (!OF_OTHER_PREVIEWS.contains(&path.as_str())).then_some(path);
        }
        unknown_field(field, &known, &format!("{path}."))
    })
}

/// The schema itself, and all that it refers to or is made of.
fn branches_of(schema: &Value) -> Vec<&Value> {
    let target =
        schema["$ref"].as_str().and_then(|link| SCHEMA_JSON.pointer(link.strip_prefix('#')?));
    let parts = ["allOf", "anyOf", "oneOf"].into_iter().flat_map(|keyword| items(&schema[keyword]));
    [schema].into_iter().chain(target.into_iter().chain(parts).flat_map(branches_of)).collect()
}
