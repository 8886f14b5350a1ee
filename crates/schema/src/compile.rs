//! Turns the subschemas that the root can reach into rules. The index has checked their form.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::Value;

use crate::content::Content;
use crate::draft::Draft;
use crate::error::BadSchema;
use crate::format::Format;
use crate::index::{Index, RECURSIVE_ANCHOR};
use crate::pattern::Pattern;
use crate::rule::{
    Assertion, Contains, Graph, Items, Measure, Node, NodeId, Properties, ResourceId, Rule, Side,
};
use crate::shape::Shape;
use crate::{json, uri};

const BOUNDS: [(&str, &str, Side); 2] =
    [("minimum", "exclusiveMinimum", Side::Min), ("maximum", "exclusiveMaximum", Side::Max)];
const COUNTS: [(&str, Side, Measure); 6] = [
    ("minLength", Side::Min, Measure::Characters),
    ("maxLength", Side::Max, Measure::Characters),
    ("minItems", Side::Min, Measure::Items),
    ("maxItems", Side::Max, Measure::Items),
    ("minProperties", Side::Min, Measure::Properties),
    ("maxProperties", Side::Max, Measure::Properties),
];

pub fn compile(document: &Value) -> Result<Graph, BadSchema> {
    let mut compiler = Compiler {
        index: Index::new(document)?,
        graph: Graph::default(),
        ids: HashMap::new(),
        patterns: HashMap::new(),
    };
    compiler.node(String::new());
    // Nodes wait in a queue, so that a long chain of references takes no stack.
    let mut next = 0;
    while let Some(node) = compiler.graph.nodes.get(next) {
        let place = compiler.index.places[&node.path];
        let source = Source { path: node.path.clone(), schema: place.schema, draft: place.draft };
        compiler.graph.nodes[next].rules = compiler.rules(&source)?;
        next += 1;
    }
    Ok(compiler.graph)
}

/// The subschema that is being compiled.
struct Source<'a> {
    path: String,
    schema: &'a Value,
    draft: Draft,
}

impl<'a> Source<'a> {
    /// A keyword of another draft counts as absent.
    fn get(&self, keyword: &str) -> Option<&'a Value> {
        Shape::of(keyword, self.draft).and(self.schema.get(keyword))
    }

    fn text(&self, keyword: &str) -> Option<&'a str> {
        self.get(keyword)?.as_str()
    }

    fn count(&self, keyword: &str) -> Option<u64> {
        let value = self.get(keyword)?;
        value.as_u64().or(value.as_f64().map(|count| count as u64))
    }

    /// The name, value and path of each member of a keyword that takes a map.
    fn members(&self, keyword: &str) -> Vec<(&'a String, &'a Value, String)> {
        let mut members = Vec::new();
        for (name, value) in self.get(keyword).and_then(Value::as_object).into_iter().flatten() {
            members.push((name, value, json::child_path(&self.path_of(keyword), name)));
        }
        members
    }

    fn path_of(&self, keyword: &str) -> String {
        json::child_path(&self.path, keyword)
    }
}

struct Compiler<'a> {
    index: Index<'a>,
    graph: Graph,
    ids: HashMap<String, NodeId>,
    patterns: HashMap<String, Arc<Pattern>>,
}

impl Compiler<'_> {
    /// The node for the subschema at `path`. A new one gets its rules when its turn comes.
    fn node(&mut self, path: String) -> NodeId {
        if let Some(id) = self.ids.get(&path) {
            return *id;
        }
        let id = NodeId(self.graph.nodes.len());
        let resource = self.index.places[&path].resource;
        let is_dynamic = !self.index.resources[resource.0].dynamic_anchors.is_empty();
        self.ids.insert(path.clone(), id);
        self.graph.nodes.push(Node { path, scope: is_dynamic.then_some(resource), rules: vec![] });
        id
    }

    fn child(&mut self, source: &Source, keyword: &str) -> Option<NodeId> {
        source.get(keyword)?;
        Some(self.node(source.path_of(keyword)))
    }

    fn children(&mut self, source: &Source, keyword: &str) -> Option<Vec<NodeId>> {
        let count = source.get(keyword)?.as_array()?.len();
        let path = source.path_of(keyword);
        Some((0..count).map(|index| self.node(format!("{path}/{index}"))).collect())
    }

    fn pattern(&mut self, text: &str, path: &str) -> Result<Arc<Pattern>, BadSchema> {
        if !self.patterns.contains_key(text) {
            let pattern = Pattern::new(text).map_err(|defect| BadSchema::new(path, defect))?;
            self.patterns.insert(text.to_owned(), Arc::new(pattern));
        }
        Ok(self.patterns[text].clone())
    }

    fn rules(&mut self, source: &Source) -> Result<Vec<Rule>, BadSchema> {
        if *source.schema == false {
            return Ok(vec![Rule::Never]);
        }
        if source.draft.ignores_siblings_of_ref() && source.get("$ref").is_some() {
            return self.references(source);
        }
        let mut rules = Vec::new();
        for assertion in self.assertions(source)? {
            rules.push(Rule::Assert(Arc::new(assertion)));
        }
        rules.extend(self.object_rules(source)?);
        rules.extend(self.array_rules(source));
        rules.extend(self.combinations(source));
        rules.extend(self.references(source)?);
        // These come last because they depend on what all the others evaluated.
        let properties = self.child(source, "unevaluatedProperties");
        let items = self.child(source, "unevaluatedItems");
        self.graph.has_unevaluated |= properties.is_some() || items.is_some();
        rules.extend(properties.map(Rule::UnevaluatedProperties));
        rules.extend(items.map(Rule::UnevaluatedItems));
        Ok(rules)
    }

    fn assertions(&mut self, source: &Source) -> Result<Vec<Assertion>, BadSchema> {
        let number = |keyword| source.get(keyword).and_then(Value::as_number).cloned();
        let mut found = Vec::new();
        if let Some(types) = source.get("type") {
            let floats_can_be_integers = source.draft > Draft::V4;
            found.push(Assertion::Type { names: names(types), floats_can_be_integers });
        }
        found.extend(source.get("const").cloned().map(Assertion::Const));
        found.extend(source.get("enum").and_then(Value::as_array).cloned().map(Assertion::Enum));
        for (inclusive, exclusive, side) in BOUNDS {
            if let Some(limit) = number(inclusive) {
                // In draft 4 the exclusive keyword is a flag on the inclusive one.
                let is_exclusive = source.schema[exclusive] == true;
                found.push(Assertion::Bound { side, limit, is_exclusive });
            }
            if let Some(limit) = number(exclusive) {
                found.push(Assertion::Bound { side, limit, is_exclusive: true });
            }
        }
        found.extend(number("multipleOf").map(Assertion::MultipleOf));
        for (keyword, side, measure) in COUNTS {
            if let Some(limit) = source.count(keyword) {
                found.push(Assertion::Count { side, measure, limit });
            }
        }
        if source.schema["uniqueItems"] == true {
            found.push(Assertion::UniqueItems);
        }
        if let Some(text) = source.text("pattern") {
            found.push(Assertion::Pattern(self.pattern(text, &source.path_of("pattern"))?));
        }
        if source.draft.asserts_formats() {
            let format = source.text("format").and_then(|name| Format::named(name, source.draft));
            let content =
                Content::new(source.text("contentEncoding"), source.text("contentMediaType"));
            found.extend(format.map(Assertion::Format));
            found.extend(content.map(Assertion::Content));
        }
        Ok(found)
    }

    fn object_rules(&mut self, source: &Source) -> Result<Vec<Rule>, BadSchema> {
        let mut rules = Vec::new();
        if let Some(required) = source.get("required") {
            rules.push(Rule::Required { trigger: None, names: names(required) });
        }
        let mut properties = Properties::default();
        for (name, _, path) in source.members("properties") {
            properties.named.insert(name.clone(), self.node(path));
        }
        for (text, _, path) in source.members("patternProperties") {
            properties.patterned.push((self.pattern(text, &path)?, self.node(path)));
        }
        properties.additional = self.child(source, "additionalProperties");
        if !properties.named.is_empty()
            || !properties.patterned.is_empty()
            || properties.additional.is_some()
        {
            rules.push(Rule::Properties(properties));
        }
        rules.extend(self.child(source, "propertyNames").map(Rule::PropertyNames));
        for keyword in ["dependencies", "dependentRequired", "dependentSchemas"] {
            for (name, needs, path) in source.members(keyword) {
                rules.push(if needs.is_array() {
                    Rule::Required { trigger: Some(name.clone()), names: names(needs) }
                } else {
                    Rule::Dependent { trigger: name.clone(), schema: self.node(path) }
                });
            }
        }
        Ok(rules)
    }

    fn array_rules(&mut self, source: &Source) -> Vec<Rule> {
        let mut rules = Vec::new();
        let items = match self.children(source, "items") {
            Some(prefix) => Items {
                prefix,
                rest: self.child(source, "additionalItems"),
                is_closed: source.schema["additionalItems"] == false,
            },
            None => Items {
                prefix: self.children(source, "prefixItems").unwrap_or_default(),
                rest: self.child(source, "items"),
                is_closed: false,
            },
        };
        if !items.prefix.is_empty() || items.rest.is_some() {
            rules.push(Rule::Items(items));
        }
        if let Some(schema) = self.child(source, "contains") {
            rules.push(Rule::Contains(Contains {
                schema,
                min: source.count("minContains").unwrap_or(1),
                max: source.count("maxContains").unwrap_or(u64::MAX),
                evaluates_items: source.draft == Draft::V2020,
            }));
        }
        rules
    }

    fn combinations(&mut self, source: &Source) -> Vec<Rule> {
        let mut rules = Vec::new();
        rules.extend(self.children(source, "allOf").map(Rule::AllOf));
        rules.extend(self.children(source, "anyOf").map(Rule::AnyOf));
        rules.extend(self.children(source, "oneOf").map(Rule::OneOf));
        rules.extend(self.child(source, "not").map(Rule::Not));
        if let Some(condition) = self.child(source, "if") {
            let (then, otherwise) = (self.child(source, "then"), self.child(source, "else"));
            rules.push(Rule::If { condition, then, otherwise });
        }
        rules
    }

    fn references(&mut self, source: &Source) -> Result<Vec<Rule>, BadSchema> {
        let mut rules = Vec::new();
        if let Some(reference) = source.text("$ref") {
            let target = self.index.resolve(reference, &source.path)?;
            rules.push(Rule::Ref(self.node(target)));
        }
        let keyword = if source.draft == Draft::V2019 { "$recursiveRef" } else { "$dynamicRef" };
        if let Some(reference) = source.text(keyword) {
            let target = self.index.resolve(reference, &source.path)?;
            let anchor = match source.draft {
                Draft::V2019 => RECURSIVE_ANCHOR,
                _ => uri::split_fragment(reference).1,
            };
            rules.push(self.dynamic_reference(target, anchor));
        }
        Ok(rules)
    }

    /// A reference is dynamic only if its plain target carries the dynamic anchor.
    fn dynamic_reference(&mut self, target: String, anchor: &str) -> Rule {
        let home = &self.index.resources[self.index.places[&target].resource.0];
        if home.dynamic_anchors.get(anchor) != Some(&target) {
            return Rule::Ref(self.node(target));
        }
        let mut overrides = Vec::new();
        for resource in 0..self.index.resources.len() {
            if let Some(path) = self.index.resources[resource].dynamic_anchors.get(anchor) {
                overrides.push((ResourceId(resource), self.node(path.clone())));
            }
        }
        let default = self.node(target);
        if overrides.len() == 1 {
            Rule::Ref(default)
        } else {
            Rule::DynamicRef { default, overrides }
        }
    }
}

/// The strings in a list, or a lone string.
fn names(value: &Value) -> Vec<String> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    items.iter().filter_map(Value::as_str).map(str::to_owned).collect()
}
