//! What each keyword takes in each draft. This stands in for the meta-schemas.

use serde_json::Value;

use crate::draft::Draft::{self, V4, V6, V7, V2019, V2020};
use crate::{json, uri};

const TYPES: [&str; 7] = ["array", "boolean", "integer", "null", "number", "object", "string"];

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Any,
    Boolean,
    Number,
    Positive,
    Count,
    Text,
    Reference,
    Id,
    Anchor,
    List,
    DistinctList,
    Types,
    Names,
    NamesByName,
    Vocabulary,
    Schema,
    SchemaOrBoolean,
    Schemas,
    SchemaOrSchemas,
    SchemasByName,
    Dependencies,
}

impl Shape {
    /// `None` if the draft has no such keyword.
    pub fn of(keyword: &str, draft: Draft) -> Option<Shape> {
        Some(match (keyword, draft) {
            ("$schema" | "title" | "description" | "format" | "pattern", _) => Shape::Text,
            ("$comment", V7 | V2019 | V2020) => Shape::Text,
            ("contentEncoding" | "contentMediaType", V7 | V2019 | V2020) => Shape::Text,
            ("$ref", _) | ("id", V4) | ("$id", V6 | V7) => Shape::Reference,
            ("$recursiveRef", V2019 | V2020) | ("$dynamicRef", V2020) => Shape::Reference,
            ("$id", V2019 | V2020) => Shape::Id,
            ("$anchor", V2019 | V2020) => Shape::Anchor,
            ("$dynamicAnchor" | "$recursiveAnchor", V2020) => Shape::Anchor,
            ("$vocabulary", V2019 | V2020) => Shape::Vocabulary,
            ("uniqueItems", _) | ("$recursiveAnchor", V2019) => Shape::Boolean,
            ("readOnly" | "writeOnly", V7 | V2019 | V2020) => Shape::Boolean,
            ("deprecated", V2019 | V2020) => Shape::Boolean,
            ("exclusiveMinimum" | "exclusiveMaximum", V4) => Shape::Boolean,
            ("minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum", _) => Shape::Number,
            ("multipleOf", _) => Shape::Positive,
            ("minLength" | "maxLength" | "minItems" | "maxItems", _) => Shape::Count,
            ("minProperties" | "maxProperties", _) => Shape::Count,
            ("minContains" | "maxContains", V2019 | V2020) => Shape::Count,
            ("type", _) => Shape::Types,
            ("const", V6 | V7 | V2019 | V2020) => Shape::Any,
            ("enum", V4) => Shape::DistinctList,
            ("enum", _) | ("examples", V6 | V7 | V2019 | V2020) => Shape::List,
            ("required", _) => Shape::Names,
            ("dependentRequired", V2019 | V2020) => Shape::NamesByName,
            ("dependencies", _) => Shape::Dependencies,
            ("not", _) | ("items", V2020) => Shape::Schema,
            ("contains" | "propertyNames", V6 | V7 | V2019 | V2020) => Shape::Schema,
            ("if" | "then" | "else", V7 | V2019 | V2020) => Shape::Schema,
            ("unevaluatedItems" | "unevaluatedProperties", V2019 | V2020) => Shape::Schema,
            ("contentSchema", V2019 | V2020) => Shape::Schema,
            ("additionalProperties", _) => Shape::SchemaOrBoolean,
            ("additionalItems", V4 | V6 | V7 | V2019) => Shape::SchemaOrBoolean,
            ("items", _) => Shape::SchemaOrSchemas,
            ("allOf" | "anyOf" | "oneOf", _) | ("prefixItems", V2020) => Shape::Schemas,
            ("properties" | "patternProperties" | "definitions", _) => Shape::SchemasByName,
            ("$defs" | "dependentSchemas", V2019 | V2020) => Shape::SchemasByName,
            _ => return None,
        })
    }

    /// Fails with what was expected. It does not look into subschemas.
    pub fn check(self, value: &Value, draft: Draft) -> Result<(), &'static str> {
        let text = value.as_str();
        let is_map_of = |fits: &dyn Fn(&Value) -> bool| {
            value.as_object().is_some_and(|map| map.values().all(fits))
        };
        let (fits, expected) = match self {
            Shape::Any | Shape::Schema | Shape::SchemaOrBoolean => return Ok(()),
            Shape::SchemaOrSchemas if !value.is_array() => return Ok(()),
            Shape::Boolean => (value.is_boolean(), "true or false"),
            Shape::Number => (value.is_number(), "a number"),
            Shape::Positive => {
                (value.as_f64().is_some_and(|number| number > 0.0), "a number above 0")
            }
            Shape::Count => (is_count(value, draft), "a whole number of 0 or more"),
            Shape::Text => (value.is_string(), "a string"),
            Shape::Reference => (text.is_some_and(is_reference), "a URI reference"),
            Shape::Id => (text.is_some_and(is_id), "a URI reference without a fragment"),
            Shape::Anchor => (text.is_some_and(|name| is_anchor(name, draft)), "an anchor's name"),
            Shape::List => (value.is_array(), "a list"),
            Shape::DistinctList => {
                (is_set(value, 1, |_| true), "a list of one or more distinct values")
            }
            Shape::Types => (
                is_type(value) || is_set(value, 1, is_type),
                "one of array, boolean, integer, null, number, object and string, \
                 or a list of them without repeats",
            ),
            Shape::Names if draft == V4 => {
                (is_names(value, draft), "a list of one or more distinct names")
            }
            Shape::Names => (is_names(value, draft), "a list of distinct names"),
            Shape::NamesByName => {
                (is_map_of(&|names| is_names(names, draft)), "a map of lists of distinct names")
            }
            Shape::Vocabulary => (is_map_of(&Value::is_boolean), "a map of booleans"),
            Shape::Schemas | Shape::SchemaOrSchemas => (
                value.as_array().is_some_and(|schemas| !schemas.is_empty()),
                "a list of one or more schemas",
            ),
            Shape::SchemasByName => (value.is_object(), "a map of schemas"),
            Shape::Dependencies => (
                is_map_of(&|needs| !needs.is_array() || is_names(needs, draft)),
                "a map of schemas or lists of distinct names",
            ),
        };
        if fits { Ok(()) } else { Err(expected) }
    }

    /// The subschemas in a keyword's `value`, each with its path.
    pub fn subschemas<'a>(self, value: &'a Value, path: &str) -> Vec<(String, &'a Value)> {
        let mut found = Vec::new();
        match (self, value) {
            (Shape::Schemas | Shape::SchemaOrSchemas, Value::Array(schemas)) => {
                for (index, schema) in schemas.iter().enumerate() {
                    found.push((format!("{path}/{index}"), schema));
                }
            }
            (Shape::SchemasByName | Shape::Dependencies, Value::Object(schemas)) => {
                for (name, schema) in schemas {
                    if self == Shape::SchemasByName || !schema.is_array() {
                        found.push((json::child_path(path, name), schema));
                    }
                }
            }
            (Shape::Schema | Shape::SchemaOrBoolean | Shape::SchemaOrSchemas, _) => {
                found.push((path.to_owned(), value));
            }
            _ => {}
        }
        found
    }
}

fn is_count(value: &Value, draft: Draft) -> bool {
    let is_whole = |number: f64| number >= 0.0 && number.fract() == 0.0;
    value.is_u64() || draft > V4 && value.as_f64().is_some_and(is_whole)
}

/// Generators put type names such as `Page<Item>` in fragments without escaping them.
fn is_reference(text: &str) -> bool {
    uri::is_reference(uri::split_fragment(text).0, uri::Alphabet::Ascii)
}

fn is_id(text: &str) -> bool {
    is_reference(text) && uri::split_fragment(text).1.is_empty()
}

fn is_anchor(name: &str, draft: Draft) -> bool {
    let (first, later) = if draft == V2019 { ("", "-._:") } else { ("_", "-._") };
    name.starts_with(|c: char| c.is_ascii_alphabetic() || first.contains(c))
        && name.chars().all(|c| c.is_ascii_alphanumeric() || later.contains(c))
}

fn is_type(value: &Value) -> bool {
    value.as_str().is_some_and(|name| TYPES.contains(&name))
}

fn is_names(value: &Value, draft: Draft) -> bool {
    is_set(value, usize::from(draft == V4), Value::is_string)
}

fn is_set(value: &Value, min_items: usize, fits: fn(&Value) -> bool) -> bool {
    let Value::Array(items) = value else { return false };
    items.len() >= min_items && items.iter().all(fits) && json::are_unique(items)
}
