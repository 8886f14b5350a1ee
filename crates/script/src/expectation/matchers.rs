//! The parts from which checks are made: counts, and matchers for text and values.

use regex_lite::Regex;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Number, Value};
use tableread_schema::Schema;

use crate::shape::{Amount, OneOrMany, ShortOr};

/// An exact number, or bounds.
pub type Count = ShortOr<usize, Bounds>;

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Bounds {
    pub min: Option<Amount>,
    pub max: Option<Amount>,
    /// Counts only the calls that this role proposed.
    pub by: Option<String>,
    /// Counts only the calls whose arguments fit this.
    pub with: Option<Value>,
    /// Counts only within this turn of the user, from 1.
    pub turn: Option<usize>,
}

impl Count {
    pub fn bounds(&self) -> Bounds {
        self.clone().or_from(|exactly| Bounds {
            min: Some(Amount::Number(exactly)),
            max: Some(Amount::Number(exactly)),
            ..Bounds::default()
        })
    }
}

/// All of its parts must hold. Phrases are found through JSON and XML escapes.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Text {
    pub holds: OneOrMany<String>,
    pub lacks: OneOrMany<String>,
    pub matches: Option<Pattern>,
    pub max_chars: Option<Amount>,
}

impl Text {
    pub fn is_empty(&self) -> bool {
        self.holds.is_empty()
            && self.lacks.is_empty()
            && self.matches.is_none()
            && self.max_chars.is_none()
    }
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub struct Pattern(pub Regex);

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(pattern: String) -> Result<Self, String> {
        Regex::new(&pattern)
            .map(Self)
            .map_err(|error| format!("this is no regular expression: {error}"))
    }
}

/// Maps match by subset and lists item by item. `{$regex: P}` and `{$schema: S}` stand for any value that passes.
pub fn fits(value: &Value, expected: &Value) -> bool {
    match expected {
        Value::Object(fields) => {
            fields.iter().all(|(key, field)| match (key.as_str(), field, value) {
                ("$regex", Value::String(pattern), Value::String(text)) => {
                    Regex::new(pattern).is_ok_and(|regex| regex.is_match(text))
                }
                ("$schema", schema @ Value::Object(_), _) => {
                    Schema::new(schema).is_ok_and(|schema| schema.validate(value).is_ok())
                }
                _ => value.get(key).is_some_and(|inner| fits(inner, field)),
            })
        }
        Value::Array(items) => value.as_array().is_some_and(|all| {
            all.len() == items.len() && all.iter().zip(items).all(|(found, item)| fits(found, item))
        }),
        Value::Number(number) => value.as_number().is_some_and(|found| is_same(found, number)),
        _ => value == expected,
    }
}

/// A float cannot tell large whole numbers apart, so those are compared as they are.
fn is_same(first: &Number, second: &Number) -> bool {
    let whole = |number: &Number| {
        let float = number.as_f64().filter(|float| float.fract() == 0.0 && float.abs() < 1e30);
        number.as_i128().or(float.map(|float| float as i128))
    };
    whole(first) == whole(second) && first.as_f64() == second.as_f64()
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use serde_json::json;

    use super::*;

    #[rstest]
    #[case(json!({"id": "T1"}), true)]
    #[case(json!({"id": "T2"}), false)]
    #[case(json!({"absent": null}), false)]
    #[case(json!({"sum": 2.0, "tags": ["a"]}), true)]
    #[case(json!({"tags": []}), false)]
    #[case(json!({"id": {"$regex": "^T\\d$"}}), true)]
    #[case(json!({"sum": {"$regex": "2"}}), false)]
    #[case(json!({"sum": {"$schema": {"maximum": 2}}}), true)]
    #[case(json!({"$schema": {"required": ["title"]}}), false)]
    #[case(json!({"key": 1234567890123456789_u64}), true)]
    #[case(json!({"key": 1234567890123456700_u64}), false)]
    #[case(json!({"key": 1234567890123456789.0}), false)]
    fn values_are_matched(#[case] expected: Value, #[case] outcome: bool) {
        let value = json!({"id": "T1", "sum": 2, "tags": ["a"], "key": 1234567890123456789_u64});
        assert_eq!(fits(&value, &expected), outcome);
    }
}
