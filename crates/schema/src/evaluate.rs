//! Applies a compiled schema to an instance.
//!
//! The functions recurse, so each is kept small: a debug build gives every local its own stack.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use serde_json::{Map, Value};

use crate::error::{Limit, Mismatch, Problem};
use crate::json;
use crate::rule::{Assertion, Contains, Graph, Items, NodeId, Properties, ResourceId, Rule};

/// How many subschemas may be open at once. A debug build stays well within a stack of 2 MiB.
const MAX_DEPTH: usize = 640;
const SPARE_STEPS: usize = 50_000;

type Object = Map<String, Value>;
type Outcome<T = ()> = Result<T, Box<Fault>>;
/// The positions of the items or properties that some rule has evaluated.
type Evaluated = BTreeSet<usize>;

#[derive(Clone)]
struct Fault {
    path: String,
    problem: Problem,
}

/// Everything that the outcome of following a reference depends on.
#[derive(PartialEq, Eq, Hash)]
struct Question {
    node: NodeId,
    value: *const Value,
    scope: Vec<ResourceId>,
}

struct Evaluator<'a> {
    graph: &'a Graph,
    /// The resources entered so far that have dynamic anchors, outermost first.
    scope: Vec<ResourceId>,
    /// Without these, a union that recurses takes time exponential in the instance's depth.
    answers: HashMap<Question, Outcome<Evaluated>>,
    depth: usize,
    steps_left: usize,
}

pub fn evaluate(graph: &Graph, instance: &Value) -> Result<(), Mismatch> {
    let Err(fault) = run(graph, instance) else { return Ok(()) };
    let Fault { path, problem } = *fault;
    let found = match problem {
        Problem::Undecided(_) => Value::Null,
        _ => instance.pointer(&path).cloned().unwrap_or_default(),
    };
    Err(Mismatch { path, found, problem })
}

fn run(graph: &Graph, instance: &Value) -> Outcome<Evaluated> {
    let size = json::size(instance).ok_or_else(|| undecided(Limit::Depth))?;
    // Enough to apply every subschema to every value and name several times over.
    let steps_left = size.saturating_mul(4 * graph.nodes.len()).saturating_add(SPARE_STEPS);
    let mut evaluator =
        Evaluator { graph, scope: Vec::new(), answers: HashMap::new(), depth: 0, steps_left };
    evaluator.node(NodeId(0), instance)
}

impl Evaluator<'_> {
    fn node(&mut self, id: NodeId, value: &Value) -> Outcome<Evaluated> {
        if self.depth == MAX_DEPTH || self.steps_left == 0 {
            return Err(undecided(if self.steps_left == 0 { Limit::Steps } else { Limit::Depth }));
        }
        let node = &self.graph.nodes[id.0];
        let outer_scope = self.scope.len();
        self.scope.extend(node.scope.filter(|resource| !self.scope.contains(resource)));
        self.steps_left -= 1;
        self.depth += 1;
        let mut seen = Evaluated::new();
        let mut outcome = Ok(());
        for rule in &node.rules {
            outcome = self.rule(rule, value, &mut seen);
            if outcome.is_err() {
                break;
            }
        }
        self.depth -= 1;
        self.scope.truncate(outer_scope);
        outcome.map(|()| seen)
    }

    fn rule(&mut self, rule: &Rule, value: &Value, seen: &mut Evaluated) -> Outcome {
        match (rule, value) {
            (Rule::Never, _) => fail(Problem::Forbidden),
            (Rule::Assert(assertion), _) => assert(assertion, value),
            (Rule::Required { trigger, names }, Value::Object(object)) => {
                required(trigger.as_deref(), names, object)
            }
            (Rule::Properties(rule), Value::Object(object)) => self.properties(rule, object, seen),
            (Rule::PropertyNames(schema), Value::Object(object)) => self.names(*schema, object),
            (Rule::Items(rule), Value::Array(items)) => self.items(rule, items, seen),
            (Rule::Contains(rule), Value::Array(items)) => self.contains(rule, items, seen),
            (Rule::Ref(target), _) => self.follow(*target, value, seen),
            (Rule::DynamicRef { default, overrides }, _) => {
                self.follow(self.outermost(overrides).unwrap_or(*default), value, seen)
            }
            (Rule::AllOf(schemas), _) => self.all_of(schemas, value, seen),
            (Rule::AnyOf(schemas), _) => self.any_of(schemas, value, seen),
            (Rule::OneOf(schemas), _) => self.one_of(schemas, value, seen),
            (Rule::Not(schema), _) => self.not(*schema, value),
            (Rule::If { condition, then, otherwise }, _) => {
                let branch = if self.fits(*condition, value, seen)? { then } else { otherwise };
                self.all_of(branch.as_slice(), value, seen)
            }
            (Rule::Dependent { trigger, schema }, _) if value.get(trigger).is_some() => {
                self.all_of(&[*schema], value, seen)
            }
            (Rule::UnevaluatedProperties(schema), Value::Object(object)) => {
                self.unevaluated_properties(*schema, object, seen)
            }
            (Rule::UnevaluatedItems(schema), Value::Array(items)) => {
                self.unevaluated_items(*schema, items, seen)
            }
            _ => Ok(()),
        }
    }

    /// A limit stays an error, or `not` would turn it into acceptance.
    fn fits(&mut self, schema: NodeId, value: &Value, seen: &mut Evaluated) -> Outcome<bool> {
        match self.node(schema, value) {
            Ok(evaluated) => {
                seen.extend(evaluated);
                Ok(true)
            }
            Err(fault) if matches!(fault.problem, Problem::Undecided(_)) => Err(fault),
            Err(_) => Ok(false),
        }
    }

    /// `fits`, where what the subschema evaluates does not count for its parent.
    fn fits_apart(&mut self, schema: NodeId, value: &Value) -> Outcome<bool> {
        self.fits(schema, value, &mut Evaluated::new())
    }

    fn mark(&self, position: usize, seen: &mut Evaluated) {
        if self.graph.has_unevaluated {
            seen.insert(position);
        }
    }

    fn outermost(&self, overrides: &[(ResourceId, NodeId)]) -> Option<NodeId> {
        for entered in &self.scope {
            if let Some((_, target)) = overrides.iter().find(|(resource, _)| resource == entered) {
                return Some(*target);
            }
        }
        None
    }

    fn follow(&mut self, node: NodeId, value: &Value, seen: &mut Evaluated) -> Outcome {
        let question = Question { node, value, scope: self.scope.clone() };
        let answer = match self.answers.get(&question) {
            Some(answer) => answer.clone(),
            None => self.node(node, value),
        };
        self.answers.insert(question, answer.clone());
        answer.map(|evaluated| seen.extend(evaluated))
    }

    fn all_of(&mut self, schemas: &[NodeId], value: &Value, seen: &mut Evaluated) -> Outcome {
        for schema in schemas {
            seen.extend(self.node(*schema, value)?);
        }
        Ok(())
    }

    fn any_of(&mut self, schemas: &[NodeId], value: &Value, seen: &mut Evaluated) -> Outcome {
        let mut has_fit = false;
        for schema in schemas {
            has_fit |= self.fits(*schema, value, seen)?;
            if has_fit && !self.graph.has_unevaluated {
                break;
            }
        }
        if has_fit { Ok(()) } else { fail(Problem::NoAlternative("anyOf")) }
    }

    fn one_of(&mut self, schemas: &[NodeId], value: &Value, seen: &mut Evaluated) -> Outcome {
        let mut has_fit = false;
        for schema in schemas {
            if self.fits(*schema, value, seen)? {
                if has_fit {
                    return fail(Problem::SeveralAlternatives);
                }
                has_fit = true;
            }
        }
        if has_fit { Ok(()) } else { fail(Problem::NoAlternative("oneOf")) }
    }

    fn not(&mut self, schema: NodeId, value: &Value) -> Outcome {
        if self.fits_apart(schema, value)? { fail(Problem::Negated) } else { Ok(()) }
    }

    fn properties(&mut self, rule: &Properties, object: &Object, seen: &mut Evaluated) -> Outcome {
        for (position, (name, value)) in object.iter().enumerate() {
            for schema in self.schemas_for(rule, name)? {
                self.node(schema, value).map_err(|fault| fault.inside(name))?;
                self.mark(position, seen);
            }
        }
        Ok(())
    }

    fn schemas_for(&self, rule: &Properties, name: &str) -> Outcome<Vec<NodeId>> {
        let mut schemas = Vec::from_iter(rule.named.get(name).copied());
        for (pattern, schema) in &rule.patterned {
            if pattern.is_match(name).map_err(undecided)? {
                schemas.push(*schema);
            }
        }
        if let Some(additional) = rule.additional.filter(|_| schemas.is_empty()) {
            if matches!(self.graph.nodes[additional.0].rules[..], [Rule::Never]) {
                return fail(Problem::UnexpectedProperty(name.to_owned()));
            }
            schemas.push(additional);
        }
        Ok(schemas)
    }

    fn names(&mut self, schema: NodeId, object: &Object) -> Outcome {
        for name in object.keys() {
            // Answers are filed by address, and the next name may get the address of this one.
            let answers = std::mem::take(&mut self.answers);
            let fits = self.fits_apart(schema, &Value::from(name.as_str()));
            self.answers = answers;
            if !fits? {
                return fail(Problem::BadPropertyName(name.clone()));
            }
        }
        Ok(())
    }

    fn items(&mut self, rule: &Items, items: &[Value], seen: &mut Evaluated) -> Outcome {
        if rule.is_closed && items.len() > rule.prefix.len() {
            return fail(Problem::UnexpectedItem(rule.prefix.len()));
        }
        for (position, item) in items.iter().enumerate() {
            let Some(schema) = rule.prefix.get(position).copied().or(rule.rest) else { break };
            self.node(schema, item).map_err(|fault| fault.inside(&position.to_string()))?;
            self.mark(position, seen);
        }
        Ok(())
    }

    fn contains(&mut self, rule: &Contains, items: &[Value], seen: &mut Evaluated) -> Outcome {
        let mut count = 0;
        for (position, item) in items.iter().enumerate() {
            if self.fits_apart(rule.schema, item)? {
                count += 1;
                if rule.evaluates_items {
                    self.mark(position, seen);
                }
            }
        }
        if count < rule.min {
            return fail(Problem::TooFewContained(rule.min));
        }
        if count > rule.max { fail(Problem::TooManyContained(rule.max)) } else { Ok(()) }
    }

    fn unevaluated_properties(
        &mut self,
        schema: NodeId,
        object: &Object,
        seen: &mut Evaluated,
    ) -> Outcome {
        for (position, (name, value)) in object.iter().enumerate() {
            if seen.insert(position) && !self.fits_apart(schema, value)? {
                return fail(Problem::UnexpectedProperty(name.clone()));
            }
        }
        Ok(())
    }

    fn unevaluated_items(
        &mut self,
        schema: NodeId,
        items: &[Value],
        seen: &mut Evaluated,
    ) -> Outcome {
        for (position, item) in items.iter().enumerate() {
            if seen.insert(position) && !self.fits_apart(schema, item)? {
                return fail(Problem::UnexpectedItem(position));
            }
        }
        Ok(())
    }
}

fn assert(assertion: &Arc<Assertion>, value: &Value) -> Outcome {
    let holds = assertion.holds(value).map_err(undecided)?;
    if holds { Ok(()) } else { fail(Problem::Failed(assertion.clone())) }
}

fn required(trigger: Option<&str>, names: &[String], object: &Object) -> Outcome {
    if trigger.is_some_and(|trigger| !object.contains_key(trigger)) {
        return Ok(());
    }
    match names.iter().find(|name| !object.contains_key(*name)) {
        Some(name) => fail(Problem::MissingProperty(name.clone())),
        None => Ok(()),
    }
}

fn fail<T>(problem: Problem) -> Outcome<T> {
    Err(Box::new(Fault { path: String::new(), problem }))
}

fn undecided(limit: Limit) -> Box<Fault> {
    Box::new(Fault { path: String::new(), problem: Problem::Undecided(limit) })
}

impl Fault {
    /// The same fault, seen from the array or object that holds the value under `key`.
    fn inside(mut self: Box<Self>, key: &str) -> Box<Self> {
        self.path.insert_str(0, &json::child_path("", key));
        self
    }
}
