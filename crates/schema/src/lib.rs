//! A JSON Schema validator with few dependencies.
//!
//! ```
//! use serde_json::json;
//! use tableread_schema::Schema;
//!
//! let schema = Schema::new(&json!({"properties": {"id": {"type": "string"}}})).unwrap();
//! let mismatch = schema.validate(&json!({"id": 7})).unwrap_err();
//! assert_eq!(mismatch.to_string(), r#"7 is not of type "string""#);
//! assert_eq!(mismatch.path(), "/id");
//! ```
//!
//! `$schema` chooses among drafts 4, 6, 7, 2019-09 and 2020-12, which is the default. A schema
//! must be one document: nothing is fetched, and the meta-schemas cannot be referred to.
//!
//! `format` is checked up to draft 7, and `contentEncoding` and `contentMediaType` in draft 7.
//! Later drafts define all three as annotations. Unknown keywords and formats are ignored, as are
//! the formats `idn-email` and `idn-hostname`.

mod compile;
mod content;
mod cycles;
mod draft;
mod error;
mod evaluate;
mod format;
mod index;
mod json;
mod pattern;
mod rule;
mod shape;
#[cfg(test)]
mod tests;
mod uri;

use serde_json::Value;

pub use crate::error::{BadSchema, Defect, Mismatch};

/// A schema that is well formed and ready to judge instances.
#[derive(Debug)]
pub struct Schema {
    graph: rule::Graph,
}

impl Schema {
    /// Refuses a schema that is malformed, refers to another document, or would never finish.
    pub fn new(schema: &Value) -> Result<Schema, BadSchema> {
        if json::size(schema).is_none() {
            return Err(BadSchema::new("", Defect::TooDeep));
        }
        let graph = compile::compile(schema)?;
        cycles::refuse(&graph)?;
        Ok(Schema { graph })
    }

    /// Reports the first part of `instance` that does not fit.
    ///
    /// Time and stack are limited. An instance that exceeds a limit is never accepted: see
    /// [`Mismatch::is_undecided`].
    pub fn validate(&self, instance: &Value) -> Result<(), Mismatch> {
        evaluate::evaluate(&self.graph, instance)
    }
}

/// The first keyword that no draft has, and that so constrains nothing. `x-` marks one as meant.
pub fn unknown_keyword(schema: &Value) -> Option<&str> {
    use draft::Draft::{V4, V7, V2020};
    for (keyword, value) in schema.as_object()? {
        let Some(shape) =
            [V2020, V7, V4].iter().find_map(|&draft| shape::Shape::of(keyword, draft))
        else {
            if keyword == "default" || keyword.starts_with("x-") {
                continue;
            }
            return Some(keyword);
        };
        let mut inner = shape.subschemas(value, "").into_iter();
        if let Some(unknown) = inner.find_map(|(_, schema)| unknown_keyword(schema)) {
            return Some(unknown);
        }
    }
    None
}
