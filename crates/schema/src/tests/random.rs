//! Random schemas and instances, over few names and values so that they often meet.

use fastrand::Rng;
use serde_json::{Map, Value, json};

use super::{Comparison, DRAFT_4, DRAFT_2020, DRAFTS, in_draft, pick, scaled};

const NAMES: [&str; 4] = ["a", "b", "ab", "c/~"];
const TYPES: [&str; 7] = ["array", "boolean", "integer", "null", "number", "object", "string"];
const KEYWORDS: &str = "type const enum minimum maximum exclusiveMinimum exclusiveMaximum \
    multipleOf minLength maxLength minItems maxItems minProperties maxProperties minContains \
    maxContains uniqueItems pattern required dependentRequired dependencies dependentSchemas \
    properties patternProperties additionalProperties propertyNames items prefixItems \
    additionalItems contains allOf anyOf oneOf not if then else $ref unevaluatedItems \
    unevaluatedProperties";
const OBJECT_KEYWORDS: &str = "properties patternProperties additionalProperties required allOf \
    anyOf oneOf not if then else $ref dependentSchemas unevaluatedProperties type";
const ARRAY_KEYWORDS: &str = "items prefixItems additionalItems contains minContains maxContains \
    allOf anyOf oneOf not if then else $ref unevaluatedItems type";

struct Generator {
    rng: Rng,
    draft: &'static str,
    keywords: Vec<&'static str>,
    /// What `$ref` may name without making a cycle.
    targets: Vec<&'static str>,
}

impl Generator {
    fn number(&mut self) -> Value {
        pick(&mut self.rng, json!([-1, 0, 1, 1.0, 2, 3, 0.5, 1.5, 0.1, 0.3]).as_array().unwrap())
    }

    fn instance(&mut self, depth: u8) -> Value {
        match self.rng.u8(..if depth == 0 { 4 } else { 10 }) {
            0 => pick(&mut self.rng, &[json!(null), json!(true), json!(false)]),
            1 | 2 => self.number(),
            3 => pick(&mut self.rng, &["", "a", "b", "ab", "é😀"]).into(),
            4..7 => (0..self.rng.u8(..4)).map(|_| self.instance(depth - 1)).collect(),
            _ => self.map(&NAMES, |generator| generator.instance(depth - 1)),
        }
    }

    fn map(&mut self, keys: &[&str], value: impl Fn(&mut Self) -> Value) -> Value {
        let mut map = Map::new();
        for _ in 0..self.rng.u8(..4) {
            map.insert(pick(&mut self.rng, keys).to_owned(), value(self));
        }
        map.into()
    }

    fn names(&mut self) -> Value {
        let first = self.rng.usize(..3);
        json!(NAMES[first..first + self.rng.usize(1..3)])
    }

    fn schemas(&mut self, depth: u8) -> Value {
        (0..self.rng.u8(1..4)).map(|_| self.schema(depth)).collect()
    }

    fn schema(&mut self, depth: u8) -> Value {
        if depth == 0 || self.rng.u8(..8) == 0 {
            return match self.rng.u8(..3) {
                0 if self.draft != DRAFT_4 => self.rng.bool().into(),
                1 => json!({}),
                _ => json!({"type": pick(&mut self.rng, &TYPES)}),
            };
        }
        let mut schema = json!({});
        for _ in 0..self.rng.u8(1..5) {
            let keyword = pick(&mut self.rng, &self.keywords);
            if keyword != "$ref" || !self.targets.is_empty() {
                schema[keyword] = self.argument(keyword, depth - 1);
            }
        }
        schema
    }

    fn argument(&mut self, keyword: &str, depth: u8) -> Value {
        match keyword {
            "type" if self.rng.bool() => pick(&mut self.rng, &TYPES).into(),
            "type" => json!([pick(&mut self.rng, &TYPES[..3]), pick(&mut self.rng, &TYPES[3..])]),
            "const" => self.instance(1),
            "enum" => json!([self.instance(1), self.instance(0)]),
            "exclusiveMinimum" | "exclusiveMaximum" if self.draft == DRAFT_4 => true.into(),
            "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" => self.number(),
            "multipleOf" => pick(&mut self.rng, &[json!(2), json!(0.5), json!(0.1)]),
            _ if keyword.starts_with("min") || keyword.starts_with("max") => {
                self.rng.u8(..3).into()
            }
            "uniqueItems" => self.rng.bool().into(),
            "pattern" => pick(&mut self.rng, &["^a", "b$", "^.{2}$", "^(?!a)"]).into(),
            "required" => self.names(),
            "dependentRequired" => self.map(&NAMES, Self::names),
            "dependencies" if self.rng.bool() => self.map(&NAMES, Self::names),
            "properties" | "dependencies" | "dependentSchemas" => {
                self.map(&NAMES, |generator| generator.schema(depth))
            }
            "patternProperties" => self.map(&["^a", "b$"], |generator| generator.schema(depth)),
            "items" if self.draft != DRAFT_2020 && self.rng.bool() => self.schemas(depth),
            "allOf" | "anyOf" | "oneOf" | "prefixItems" => self.schemas(depth),
            "$ref" => pick(&mut self.rng, &self.targets).into(),
            _ => self.schema(depth),
        }
    }

    fn document(&mut self) -> Value {
        let plain = self.schema(2);
        self.targets = vec!["#/definitions/plain", "#/definitions/tree"];
        let tree = json!({"properties": {"a": {"$ref": "#"}}, "items": {"$ref": "#"}});
        let depth = self.rng.u8(1..4);
        let mut document = self.schema(depth);
        if !document.is_object() {
            return document;
        }
        if document.to_string().contains("$ref") {
            document["definitions"] = json!({"plain": plain, "tree": tree});
        }
        in_draft(self.draft, &document)
    }
}

fn compare(keywords: &'static str) {
    let mut comparison = Comparison::default();
    for seed in 0..scaled(600) {
        let mut rng = Rng::with_seed(seed);
        let draft = pick(&mut rng, &DRAFTS);
        let keywords = keywords.split_whitespace().collect();
        let mut generator = Generator { rng, draft, keywords, targets: Vec::new() };
        let schema = generator.document();
        let instances: Vec<Value> = (0..20).map(|_| generator.instance(2)).collect();
        comparison.add(&schema, &instances);
    }
    comparison.finish();
}

#[test]
fn schemas_of_every_keyword() {
    compare(KEYWORDS);
}

#[test]
fn schemas_about_objects() {
    compare(OBJECT_KEYWORDS);
}

#[test]
fn schemas_about_arrays() {
    compare(ARRAY_KEYWORDS);
}

#[test]
fn every_keyword_with_every_kind_of_argument() {
    let more = "title description default examples deprecated readOnly writeOnly format $comment \
        contentEncoding contentMediaType contentSchema definitions $defs id $id $anchor \
        $dynamicAnchor $recursiveAnchor $vocabulary nullable";
    let arguments = json!([
        null, true, false, -1, 0, 2, 2.0, 0.5, "x", "string", "#x", "1a", [], ["a"], ["a", "a"],
        ["null", "string"], [1], [{}], [true], {}, {"a": 1}, {"a": {}}, {"a": true}, {"a": []},
        {"a": ["b"]}, {"type": "strng"}
    ]);
    let instances = [json!(1), json!("x"), json!([1, 1]), json!({"a": 1})];
    let mut comparison = Comparison::default();
    for draft in DRAFTS {
        for keyword in KEYWORDS.split_whitespace().chain(more.split_whitespace()) {
            for argument in arguments.as_array().unwrap() {
                comparison.add(&in_draft(draft, &json!({keyword: argument})), &instances);
            }
        }
    }
    comparison.finish();
}
