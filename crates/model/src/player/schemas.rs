//! Holds scripted arguments and outputs to the schemas that the agent offered.

use std::collections::HashSet;

use serde_json::Value;
use tableread_schema::Schema;

use super::ledger::hash;
use tableread_base::text::excerpt;

const MAX_REMEMBERED: usize = 10_000;

/// Compiling a schema costs far more than a request, so what has passed is remembered.
#[derive(Debug, Default)]
pub struct Schemas(HashSet<u64>);

impl Schemas {
    /// A schema that does not compile is the service's to refuse, and accepts everything here.
    pub fn validate(&mut self, schema: &Value, instance: &Value) -> Result<(), String> {
        let pair = hash((schema, instance));
        if !schema.is_object() || self.0.contains(&pair) {
            return Ok(());
        }
        if let Ok(validator) = Schema::new(schema) {
            validator.validate(instance).map_err(|error| excerpt(&error.with_place(), 300))?;
        }
        if self.0.len() == MAX_REMEMBERED {
            self.0.clear();
        }
        self.0.insert(pair);
        Ok(())
    }
}

/// An argument that the schema does not name. JSON Schema allows it, but a model would not know of it,
/// so renaming an optional parameter would go unnoticed.
pub fn unnamed<'a>(schema: &Value, args: &'a Value) -> Option<&'a String> {
    let is_open = ["patternProperties", "allOf", "anyOf", "oneOf", "$ref"]
        .iter()
        .any(|key| schema.get(key).is_some())
        || schema.get("additionalProperties").is_some_and(|more| *more != false);
    let properties =
        schema["properties"].as_object().filter(|properties| !is_open && !properties.is_empty())?;
    args.as_object()?.keys().find(|name| !properties.contains_key(*name))
}
