//! Schemas in the manner of zod, pydantic and schemars, against instances with one part changed.

use fastrand::Rng;
use serde_json::{Value, json};

use super::{Comparison, DRAFT_7, DRAFT_2020, pick, scaled};
use crate::Schema;

fn change(value: &mut Value, rng: &mut Rng) {
    let goes_deeper = rng.u8(..5) > 0;
    match value {
        Value::Array(items) if goes_deeper && !items.is_empty() => {
            let index = rng.usize(..items.len());
            change(&mut items[index], rng);
        }
        Value::Object(fields) if goes_deeper && !fields.is_empty() => {
            let name = fields.keys().nth(rng.usize(..fields.len())).unwrap().clone();
            match rng.u8(..8) {
                0 => drop(fields.remove(&name)),
                1 => drop(fields.insert("extra".into(), json!(1))),
                _ => change(&mut fields[&name], rng),
            }
        }
        _ => {
            let values = json!([null, true, -1, 0, 2.0, 2.5, 1e300, u64::MAX, "", "dog", [], {}]);
            *value = pick(rng, values.as_array().unwrap());
        }
    }
}

fn compare(schema: Value, example: Value) {
    Schema::new(&schema).unwrap().validate(&example).unwrap();
    let mut rng = Rng::with_seed(1);
    let mut instances = vec![example; scaled(500) as usize];
    for instance in &mut instances {
        change(instance, &mut rng);
    }
    let mut comparison = Comparison::default();
    comparison.add(&schema, &instances);
    comparison.finish();
}

#[test]
fn zod() {
    let schema = json!({
        "$schema": DRAFT_7, "type": "object", "additionalProperties": false,
        "required": ["to", "count"],
        "properties": {
            "to": {"type": "string", "format": "email", "pattern": r"^(?!\.)[\w.]+@[\w.]+$"},
            "copy": {"$ref": "#/properties/to", "description": "Who else"},
            "at": {"type": "string", "format": "date-time"},
            "count": {"type": "integer", "exclusiveMinimum": 0, "maximum": 9007199254740991_u64},
            "pair": {"type": "array", "minItems": 2, "items": [{"type": "string"}, {"const": 1}]},
            "note": {"anyOf": [{"not": {}}, {"type": ["string", "null"]}]},
            "tags": {"propertyNames": {"maxLength": 3}, "additionalProperties": {"enum": [0, 1]}}
        }
    });
    let example = json!({
        "to": "a@b.example", "copy": "c@d.example", "at": "2026-01-02T03:04:05Z", "count": 3,
        "pair": ["a", 1], "note": null, "tags": {"x": 1}
    });
    compare(schema, example);
}

#[test]
fn pydantic() {
    let schema = json!({
        "title": "Order", "type": "object", "required": ["pets"],
        "properties": {
            "pets": {"type": "array", "uniqueItems": true, "items": {
                "discriminator": {"propertyName": "kind", "mapping": {"cat": "#/$defs/Cat"}},
                "oneOf": [{"$ref": "#/$defs/Cat"}, {"$ref": "#/$defs/Dog"}]
            }},
            "price": {"type": "number", "multipleOf": 0.01, "minimum": 0},
            "id": {"type": "string", "format": "uuid"},
            "spot": {"prefixItems": [{"type": "number"}, {"type": "number"}], "maxItems": 2},
            "next": {"anyOf": [{"$ref": "#"}, {"type": "null"}], "default": null}
        },
        "$defs": {
            "Cat": {"properties": {"kind": {"const": "cat"}}, "required": ["kind"]},
            "Dog": {"properties": {"kind": {"const": "dog"}, "age": {"type": "integer"}}}
        }
    });
    let example = json!({
        "pets": [{"kind": "cat"}, {"kind": "dog", "age": 3}], "price": 19.99, "id": "x",
        "spot": [1, 2.5], "next": {"pets": []}
    });
    compare(schema, example);
}

#[test]
fn schemars() {
    let schema = json!({
        "$schema": DRAFT_2020, "type": "object", "unevaluatedProperties": false,
        "properties": {
            "limit": {"type": ["integer", "null"], "format": "uint32", "minimum": 0},
            "mode": {"description": "How", "$ref": "#/$defs/Mode%3CT%3E"}
        },
        "oneOf": [
            {"properties": {"path": {"type": "string"}}, "required": ["path"]},
            {"properties": {"url": {"type": "string"}}, "required": ["url"]}
        ],
        "$defs": {"Mode<T>": {"oneOf": [
            {"type": "string", "enum": ["dog", "cat"]},
            {"type": "object", "properties": {"Many": {"items": {"$ref": "#/$defs/Mode%3CT%3E"}}}}
        ]}}
    });
    compare(schema, json!({"limit": 5, "mode": {"Many": ["cat", {"Many": []}]}, "path": "a"}));
}
