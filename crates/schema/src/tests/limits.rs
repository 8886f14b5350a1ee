//! Schemas and instances that would hang a naive validator or overflow its stack.

use serde_json::{Value, json};

use crate::{Defect, Mismatch, Schema};

/// Runs on three quarters of a usual thread's stack, since the caller needs some too.
fn validate(schema: &Value, instance: &Value) -> Result<(), Mismatch> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(1536 * 1024);
        let work = || Schema::new(schema).unwrap().validate(instance);
        thread.spawn_scoped(scope, work).unwrap().join().unwrap()
    })
}

fn nested(levels: usize, mut value: Value, wrap: fn(Value) -> Value) -> Value {
    for _ in 0..levels {
        value = wrap(value);
    }
    value
}

fn in_list(value: Value) -> Value {
    Value::Array(vec![value])
}

fn under(name: &str, value: Value) -> Value {
    Value::from_iter([(name, value)])
}

/// Each definition is `link` of a reference to the next, and the last takes only null.
fn chain(length: usize, link: fn(Value) -> Value) -> Value {
    let mut schema = json!({"$ref": "#/$defs/0"});
    for index in 0..length {
        schema["$defs"][index.to_string()] =
            link(json!({"$ref": format!("#/$defs/{}", index + 1)}));
    }
    schema["$defs"][length.to_string()] = json!({"type": "null"});
    schema
}

#[test]
fn a_cycle_is_a_bad_schema() {
    let schemas = json!([
        {"$ref": "#"},
        {"anyOf": [{"type": "null"}, {"$ref": "#"}]},
        {"$dynamicAnchor": "a", "not": {"$dynamicRef": "#a"}},
        {"items": {"$ref": "#/$defs/a"},
         "$defs": {"a": {"$ref": "#/$defs/b"}, "b": {"if": {"$ref": "#/$defs/a"}}}}
    ]);
    for schema in schemas.as_array().unwrap() {
        assert_eq!(Schema::new(schema).unwrap_err().defect(), &Defect::Cycle, "{schema}");
    }
}

#[test]
fn a_cycle_through_a_dynamic_reference_is_undecided() {
    let other = json!({"$id": "other", "$dynamicAnchor": "a"});
    let schema =
        json!({"$dynamicAnchor": "a", "not": {"$dynamicRef": "#a"}, "$defs": {"a": other}});
    assert!(validate(&schema, &json!(1)).unwrap_err().is_undecided());
}

#[test]
fn a_long_chain_is_undecided() {
    let links: [fn(Value) -> Value; 3] = [
        |next| next,
        |next| nested(20, next, |inner| under("not", inner)),
        |next| nested(20, next, |inner| under("oneOf", in_list(inner))),
    ];
    for (length, link) in [5000, 50, 50].into_iter().zip(links) {
        assert!(validate(&chain(length, link), &json!(null)).unwrap_err().is_undecided());
    }
}

#[test]
fn what_serde_json_parses_is_not_too_deep() {
    let next = json!({"anyOf": [{"type": "null"}, {"allOf": [{"$ref": "#"}]}]});
    let schema = json!({"type": "object", "additionalProperties": next});
    validate(&schema, &nested(128, json!(null), |inner| under("a", inner))).unwrap();
}

#[test]
fn deeper_values_end_in_an_error() {
    let schema = nested(300, json!({}), |inner| under("not", inner));
    assert_eq!(Schema::new(&schema).unwrap_err().defect(), &Defect::TooDeep);
    validate(&nested(254, json!({}), |inner| under("not", inner)), &json!(1)).unwrap();
    assert!(validate(&json!({}), &nested(300, json!(1), in_list)).unwrap_err().is_undecided());
}

#[test]
fn a_schema_that_doubles_at_each_reference_is_decided() {
    let all = chain(100, |next| json!({"allOf": [next, next]}));
    validate(&all, &json!(null)).unwrap();
    let any = chain(100, |next| json!({"anyOf": [next, next]}));
    assert!(!validate(&any, &json!(1)).unwrap_err().is_undecided());
}

#[test]
fn a_schema_that_doubles_its_dynamic_scopes_is_undecided() {
    let mut schema = json!({"$ref": "0a", "$defs": {}});
    for level in 0..40 {
        for side in ["a", "b"] {
            let next = ["a", "b"].map(|side| json!({"$ref": format!("{}{side}", level + 1)}));
            let id = format!("{level}{side}");
            schema["$defs"][&id] = json!({"$id": id, "$dynamicAnchor": "x"});
            if level < 39 {
                schema["$defs"][&id]["allOf"] = json!(next);
            }
        }
    }
    let mismatch = validate(&schema, &json!(1)).unwrap_err();
    assert!(mismatch.to_string().contains("too many steps"), "{mismatch}");
}

#[test]
fn a_pattern_that_backtracks_is_undecided_even_under_not() {
    let text = json!("a".repeat(60));
    assert!(!validate(&json!({"pattern": "^(a+)+b$"}), &text).unwrap_err().is_undecided());
    let schema = json!({"not": {"pattern": r"^(a|a(?=a)|aa)+\1[^a]"}});
    assert!(validate(&schema, &text).unwrap_err().is_undecided());
}

#[test]
fn a_huge_pattern_is_a_bad_schema() {
    for pattern in ["(".repeat(5000) + &")".repeat(5000), "((a{999}){999}){999}".to_owned()] {
        assert!(Schema::new(&json!({"pattern": pattern})).is_err());
    }
}

#[test]
fn a_large_instance_is_within_the_limits() {
    let schema = json!({"uniqueItems": true, "items": {"type": "integer"}});
    validate(&schema, &(0..100_000).collect()).unwrap();
}
