//! Cases written by hand.

use serde_json::{Value, json};

use super::{Comparison, DRAFT_4, DRAFT_7, DRAFT_2019, in_draft};
use crate::{Defect, Schema};

/// Each row is a schema, an instance that fits and one that does not.
fn check(rows: Value) {
    let mut comparison = Comparison::default();
    for row in rows.as_array().unwrap() {
        let schema = Schema::new(&row[0]).unwrap_or_else(|error| panic!("{row}: {error}"));
        assert!(schema.validate(&row[1]).is_ok(), "{row}");
        assert!(schema.validate(&row[2]).is_err(), "{row}");
        comparison.add(&row[0], &[row[1].clone(), row[2].clone()]);
    }
    comparison.finish();
}

#[test]
fn numbers_are_compared_exactly() {
    check(json!([
        [{"type": "integer"}, 1.0, 1.5],
        [{"$schema": DRAFT_4, "type": "integer"}, 1, 1.0],
        [{"$schema": DRAFT_4, "maximum": 2, "exclusiveMaximum": true}, 1.9, 2],
        [{"$schema": DRAFT_4, "type": "integer"}, 1e52, 1e3],
        [{"const": 0}, -0.0, false],
        [{"maximum": 9007199254740992.0}, 9007199254740992_u64, 9007199254740993_u64],
        [{"exclusiveMaximum": u64::MAX}, u64::MAX - 1, u64::MAX],
        [{"multipleOf": 0.01}, 19.99, 19.999],
        [{"multipleOf": 3}, u64::MAX, u64::MAX - 1],
        [{"multipleOf": 100}, -1200, 1210],
        [{"uniqueItems": true}, [1, true, [1], {"a": 1}], [{"a": 1}, 2, {"a": 1.0}]]
    ]));
}

#[test]
fn references_resolve_within_the_document() {
    let only_null = json!({"type": "null"});
    check(json!([
        [{"$ref": "#/$defs/a~1b%25", "$defs": {"a/b%": only_null}}, null, 1],
        [{"$ref": "#/components/schemas/A", "components": {"schemas": {"A": only_null}}}, null, 1],
        [{"$ref": "#a", "$defs": {"x": {"$anchor": "a", "type": "null"}}}, null, 1],
        [{"$schema": DRAFT_7, "$ref": "#/$defs/a", "type": "string",
          "$defs": {"a": only_null}}, null, 1],
        [{"$schema": DRAFT_7, "not": {"$ref": "#a"},
          "definitions": {"x": {"$id": "#a", "type": "null"}}}, 1, null],
        [{"$id": "https://a.example/b/c", "$ref": "../d#/$defs/e",
          "$defs": {"x": {"$id": "/d", "$defs": {"e": only_null}}}}, null, 1],
        [{"$id": "urn:a:b", "items": {"$ref": "urn:a:b#/$defs/c"},
          "$defs": {"c": only_null}}, [], [1]],
        [{"type": "null", "$defs": {"unused": {"$ref": "#/nowhere"}}}, null, 1],
        [{"propertyNames": {"$ref": "#/$defs/a"}, "$defs": {"a": {"maxLength": 1}}},
         {"a": 1, "b": 1}, {"a": 1, "bb": 1}]
    ]));
}

#[test]
fn a_dynamic_reference_takes_the_outermost_anchor() {
    let list_of = |kind: &str| {
        let item = json!({"$dynamicAnchor": "a", "type": kind});
        json!({"$id": kind, "$ref": "list", "$defs": {"a": item}})
    };
    check(json!([
        [{"$id": "https://a.example/", "oneOf": [list_of("null"), list_of("string")],
          "$defs": {"list": {"$id": "list", "items": {"$dynamicRef": "#a"},
                             "$defs": {"a": {"$dynamicAnchor": "a"}}}}}, ["x"], [1]],
        [{"$schema": DRAFT_2019, "$id": "https://a.example/", "$recursiveAnchor": true,
          "$ref": "tree", "maxItems": 1,
          "$defs": {"tree": {"$id": "tree", "$recursiveAnchor": true,
                             "items": {"$recursiveRef": "#"}}}}, [[1]], [[1, 2]]]
    ]));
}

#[test]
fn a_bad_schema_says_what_is_wrong_and_where() {
    let rows = json!([
        [{"maximum": "x"}, "\"x\" is not a number (at `/maximum`)"],
        [{"items": {"type": "strng"}}, "\"strng\" is not one of array, boolean"],
        [{"$defs": {"unused": 3}}, "3 is not a schema (at `/$defs/unused`)"],
        [{"$ref": "#/x", "x": {"minimum": []}}, "[] is not a number (at `/x/minimum`)"],
        [{"pattern": "("}, "`(` is no usable regular expression"],
        [{"$schema": DRAFT_7, "patternProperties": {"(?i)a": {}}}, "strict ECMA-262"],
        [{"not": {"$ref": "#/a"}}, "`#/a` refers to nothing in the schema (at `/not`)"],
        [{"$ref": "other.json"}, "`other.json` refers to another document"],
        [{"$ref": DRAFT_7}, "refers to another document"],
        [{"$schema": "urn:mine"}, "`urn:mine` is none of the drafts"],
        [null, "null is not a schema"]
    ]);
    for row in rows.as_array().unwrap() {
        let message = Schema::new(&row[0]).unwrap_err().to_string();
        assert!(message.contains(row[1].as_str().unwrap()), "{row}: {message}");
    }
    let error = Schema::new(&in_draft(DRAFT_4, &json!({"not": true}))).unwrap_err();
    assert!(matches!(error.defect(), Defect::Malformed { .. }));
    assert_eq!(error.path(), "/not");
}

#[test]
fn a_mismatch_says_what_is_wrong_and_where() {
    let rows = json!([
        [{"properties": {"a/b": {"items": {"type": "string"}}}}, {"a/b": ["x", 7]},
         "/a~1b/1", "7 is not of type \"string\""],
        [{"type": ["string", "null"]}, 7, "", "7 is not of type \"string\" or \"null\""],
        [{"required": ["a"]}, {}, "", "the property \"a\" is missing"],
        [{"additionalProperties": false}, {"a": 1}, "", "the property \"a\" is not allowed"],
        [{"items": {"enum": [1, 2]}}, [3], "/0", "3 is not among [1,2]"],
        [{"exclusiveMinimum": 3}, 3, "", "3 is not greater than 3"],
        [{"maxLength": 1}, "ab", "", "\"ab\" has too many characters (the maximum is 1)"],
        [{"anyOf": [{"items": false}]}, [1], "", "[1] fits no schema of `anyOf`"]
    ]);
    for row in rows.as_array().unwrap() {
        let mismatch = Schema::new(&row[0]).unwrap().validate(&row[1]).unwrap_err();
        assert_eq!(row[2], mismatch.path());
        assert_eq!(row[3], mismatch.to_string());
        assert!(!mismatch.is_undecided());
    }
}

#[test]
fn everything_can_cross_threads() {
    fn shared<T: Send + Sync>() {}
    shared::<(Schema, crate::BadSchema, crate::Mismatch)>();
}
