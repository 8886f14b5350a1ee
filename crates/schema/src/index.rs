//! Finds every subschema of a document, checks its form, and resolves references to it.

use std::collections::{BTreeMap, HashMap};

use serde_json::{Map, Value};

use crate::draft::Draft;
use crate::error::{BadSchema, Defect};
use crate::rule::ResourceId;
use crate::shape::Shape;
use crate::{json, pattern, uri};

/// The address of a document that has no `$id`.
const DEFAULT_BASE: &str = "tableread-schema:///";
/// `$recursiveAnchor` acts as a dynamic anchor under this name, which no `$dynamicAnchor` can have.
pub const RECURSIVE_ANCHOR: &str = "";

/// A subschema and what it inherits.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub schema: &'a Value,
    pub draft: Draft,
    pub resource: ResourceId,
}

/// The document, or a subschema with an `$id`. Anchors map names to paths.
#[derive(Default)]
pub struct Resource {
    uri: String,
    path: String,
    anchors: HashMap<String, String>,
    pub dynamic_anchors: HashMap<String, String>,
}

pub struct Index<'a> {
    document: &'a Value,
    /// By path, which is a JSON Pointer from the document's root.
    pub places: BTreeMap<String, Place<'a>>,
    pub resources: Vec<Resource>,
    by_uri: HashMap<String, ResourceId>,
}

impl<'a> Index<'a> {
    pub fn new(document: &'a Value) -> Result<Self, BadSchema> {
        let mut index = Index {
            document,
            places: BTreeMap::new(),
            resources: vec![Resource { uri: DEFAULT_BASE.to_owned(), ..Resource::default() }],
            by_uri: HashMap::from([(DEFAULT_BASE.to_owned(), ResourceId(0))]),
        };
        index.add("", Place { schema: document, draft: Draft::V2020, resource: ResourceId(0) })?;
        for (path, place) in &index.places {
            if let Some(reference) = place.schema["$ref"].as_str() {
                index.resource_of(reference, path)?;
            }
        }
        Ok(index)
    }

    /// The path of the schema that `reference`, written in the schema at `from`, stands for.
    pub fn resolve(&mut self, reference: &str, from: &str) -> Result<String, BadSchema> {
        let dangling = || BadSchema::new(from, Defect::DanglingReference(reference.to_owned()));
        let resource = &self.resources[self.resource_of(reference, from)?.0];
        let fragment = uri::percent_decoded(uri::split_fragment(reference).1);
        let fragment = fragment.ok_or_else(dangling)?;
        if !fragment.is_empty() && !fragment.starts_with('/') {
            return resource.anchors.get(&fragment).cloned().ok_or_else(dangling);
        }
        let path = format!("{}{fragment}", resource.path);
        if !self.places.contains_key(&path) {
            // It lies under a keyword that the draft does not know, such as `$defs` in draft 7.
            let schema = self.document.pointer(&path).ok_or_else(dangling)?;
            self.add(&path, Place { schema, ..self.enclosing(&path) })?;
        }
        Ok(path)
    }

    fn resource_of(&self, reference: &str, from: &str) -> Result<ResourceId, BadSchema> {
        let here = self.places[from].resource;
        let address = uri::split_fragment(reference).0;
        if address.is_empty() {
            return Ok(here);
        }
        let found = self.by_uri.get(&uri::resolve(&self.resources[here.0].uri, address));
        found
            .copied()
            .ok_or_else(|| BadSchema::new(from, Defect::ExternalReference(reference.into())))
    }

    fn enclosing(&self, mut path: &str) -> Place<'a> {
        while !self.places.contains_key(path) {
            path = path.rsplit_once('/').map_or("", |(parent, _)| parent);
        }
        self.places[path]
    }

    fn add(&mut self, path: &str, mut place: Place<'a>) -> Result<(), BadSchema> {
        if self.places.contains_key(path) {
            return Ok(());
        }
        let keywords = match place.schema {
            Value::Object(keywords) => keywords,
            Value::Bool(_) => {
                self.places.insert(path.to_owned(), place);
                return Ok(());
            }
            other => return Err(BadSchema::malformed(path, other, "a schema")),
        };
        if let Some(uri) = place.schema["$schema"].as_str() {
            let unknown = || BadSchema::new(path, Defect::UnknownDraft(uri.to_owned()));
            place.draft = Draft::named(uri).ok_or_else(unknown)?;
        }
        let subschemas = check_keywords(keywords, place.draft, path)?;
        place.resource = self.add_id(path, place);
        self.add_anchors(path, place);
        self.places.insert(path.to_owned(), place);
        for (path, schema) in subschemas {
            self.add(&path, Place { schema, ..place })?;
        }
        Ok(())
    }

    /// Returns the resource that the schema belongs to, which is new if its id has an address.
    fn add_id(&mut self, path: &str, place: Place) -> ResourceId {
        let mut resource = place.resource;
        let Some(id) = place.schema[place.draft.id_keyword()].as_str() else { return resource };
        if place.draft.ignores_siblings_of_ref() && place.schema["$ref"].is_string() {
            return resource;
        }
        let (address, anchor) = uri::split_fragment(id);
        if !address.is_empty() {
            let uri = uri::resolve(&self.resources[resource.0].uri, address);
            resource = ResourceId(self.resources.len());
            self.by_uri.insert(uri.clone(), resource);
            self.resources.push(Resource { uri, path: path.to_owned(), ..Resource::default() });
        }
        if !anchor.is_empty() {
            self.resources[resource.0].anchors.insert(anchor.to_owned(), path.to_owned());
        }
        resource
    }

    fn add_anchors(&mut self, path: &str, Place { schema, draft, resource }: Place) {
        let resource = &mut self.resources[resource.0];
        if let Some(name) = schema["$anchor"].as_str().filter(|_| draft >= Draft::V2019) {
            resource.anchors.insert(name.to_owned(), path.to_owned());
        }
        if let Some(name) = schema["$dynamicAnchor"].as_str().filter(|_| draft == Draft::V2020) {
            resource.anchors.insert(name.to_owned(), path.to_owned());
            resource.dynamic_anchors.insert(name.to_owned(), path.to_owned());
        }
        if draft == Draft::V2019 && schema["$recursiveAnchor"] == true && resource.path == path {
            resource.dynamic_anchors.insert(RECURSIVE_ANCHOR.to_owned(), path.to_owned());
        }
    }
}

/// Holds one schema's keywords to their shapes, and returns its subschemas with their paths.
fn check_keywords<'a>(
    keywords: &'a Map<String, Value>,
    draft: Draft,
    path: &str,
) -> Result<Vec<(String, &'a Value)>, BadSchema> {
    let mut subschemas = Vec::new();
    for (keyword, value) in keywords {
        let Some(shape) = Shape::of(keyword, draft) else { continue };
        let path = json::child_path(path, keyword);
        shape
            .check(value, draft)
            .map_err(|expected| BadSchema::malformed(&path, value, expected))?;
        if draft == Draft::V4 {
            check_draft_4_bound(keywords, keyword, &path)?;
        }
        if draft.asserts_formats() {
            check_patterns(keyword, value, draft)
                .map_err(|defect| BadSchema::new(&path, defect))?;
        }
        for (path, schema) in shape.subschemas(value, &path) {
            if draft == Draft::V4 && schema.is_boolean() && shape != Shape::SchemaOrBoolean {
                return Err(BadSchema::malformed(&path, schema, "a schema in draft 4"));
            }
            subschemas.push((path, schema));
        }
    }
    Ok(subschemas)
}

/// The older meta-schemas give patterns the format `regex`, which those drafts assert.
fn check_patterns(keyword: &str, value: &Value, draft: Draft) -> Result<(), Defect> {
    match (keyword, value) {
        ("pattern", Value::String(source)) => pattern::check_syntax(source),
        ("patternProperties", Value::Object(schemas)) if draft > Draft::V4 => {
            schemas.keys().try_for_each(|source| pattern::check_syntax(source))
        }
        _ => Ok(()),
    }
}

fn check_draft_4_bound(
    keywords: &Map<String, Value>,
    keyword: &str,
    path: &str,
) -> Result<(), BadSchema> {
    let (bound, expected) = match keyword {
        "exclusiveMinimum" => ("minimum", "allowed without `minimum`"),
        "exclusiveMaximum" => ("maximum", "allowed without `maximum`"),
        _ => return Ok(()),
    };
    if keywords.contains_key(bound) {
        return Ok(());
    }
    Err(BadSchema::malformed(path, &keywords[keyword], expected))
}
