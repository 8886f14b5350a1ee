//! A compiled schema: a graph with a node for each subschema, the same for every draft.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Number, Value};

use crate::content::Content;
use crate::error::Limit;
use crate::format::Format;
use crate::json;
use crate::pattern::Pattern;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ResourceId(pub usize);

#[derive(Debug, Default)]
pub struct Graph {
    /// The root is first.
    pub nodes: Vec<Node>,
    /// Whether any rule needs to know what the others have evaluated.
    pub has_unevaluated: bool,
}

#[derive(Debug)]
pub struct Node {
    pub path: String,
    /// The node's resource, if that has dynamic anchors.
    pub scope: Option<ResourceId>,
    pub rules: Vec<Rule>,
}

#[derive(Debug)]
pub enum Rule {
    /// The schema `false`.
    Never,
    Assert(Arc<Assertion>),
    /// With a `trigger`, it applies only to objects that have that property.
    Required {
        trigger: Option<String>,
        names: Vec<String>,
    },
    Properties(Properties),
    PropertyNames(NodeId),
    Items(Items),
    Contains(Contains),
    Ref(NodeId),
    DynamicRef {
        default: NodeId,
        overrides: Vec<(ResourceId, NodeId)>,
    },
    AllOf(Vec<NodeId>),
    AnyOf(Vec<NodeId>),
    OneOf(Vec<NodeId>),
    Not(NodeId),
    If {
        condition: NodeId,
        then: Option<NodeId>,
        otherwise: Option<NodeId>,
    },
    Dependent {
        trigger: String,
        schema: NodeId,
    },
    UnevaluatedProperties(NodeId),
    UnevaluatedItems(NodeId),
}

#[derive(Debug, Default)]
pub struct Properties {
    pub named: BTreeMap<String, NodeId>,
    pub patterned: Vec<(Arc<Pattern>, NodeId)>,
    pub additional: Option<NodeId>,
}

#[derive(Debug)]
pub struct Items {
    pub prefix: Vec<NodeId>,
    pub rest: Option<NodeId>,
    /// Set by `additionalItems: false`, which is a fault of the array and not of an item.
    pub is_closed: bool,
}

#[derive(Debug)]
pub struct Contains {
    pub schema: NodeId,
    pub min: u64,
    pub max: u64,
    /// From 2020-12 on, `unevaluatedItems` skips the items that fit.
    pub evaluates_items: bool,
}

/// A rule that has no subschema.
#[derive(Debug)]
pub enum Assertion {
    /// In draft 4, 1.0 is no integer.
    Type {
        names: Vec<String>,
        floats_can_be_integers: bool,
    },
    Const(Value),
    Enum(Vec<Value>),
    Bound {
        side: Side,
        limit: Number,
        is_exclusive: bool,
    },
    MultipleOf(Number),
    Count {
        side: Side,
        measure: Measure,
        limit: u64,
    },
    UniqueItems,
    Pattern(Arc<Pattern>),
    Format(Format),
    Content(Content),
}

#[derive(Clone, Copy, Debug)]
pub enum Side {
    Min,
    Max,
}

#[derive(Clone, Copy, Debug)]
pub enum Measure {
    Characters,
    Items,
    Properties,
}

impl Assertion {
    /// An assertion about one type holds for values of every other.
    pub fn holds(&self, value: &Value) -> Result<bool, Limit> {
        Ok(match (self, value) {
            (Self::Type { names, floats_can_be_integers }, _) => {
                let is_integer = value.as_number().is_some_and(|number| {
                    json::is_written_as_integer(number)
                        || *floats_can_be_integers && json::is_whole(number)
                });
                let actual = json::type_name(value);
                names.iter().any(|name| name == actual || is_integer && name == "integer")
            }
            (Self::Const(expected), _) => json::equal(expected, value),
            (Self::Enum(options), _) => options.iter().any(|option| json::equal(option, value)),
            (Self::Bound { side, limit, is_exclusive }, Value::Number(number)) => {
                side.allows(json::compare_numbers(number, limit), *is_exclusive)
            }
            (Self::MultipleOf(divisor), Value::Number(number)) => {
                json::is_multiple(number, divisor)
            }
            (Self::Count { side, measure, limit }, _) => {
                measure.of(value).is_none_or(|count| side.allows((count as u64).cmp(limit), false))
            }
            (Self::UniqueItems, Value::Array(items)) => json::are_unique(items),
            (Self::Pattern(pattern), Value::String(text)) => pattern.is_match(text)?,
            (Self::Format(format), Value::String(text)) => (format.accepts)(text),
            (Self::Content(content), Value::String(text)) => content.accepts(text),
            _ => true,
        })
    }
}

impl Side {
    /// `order` compares a value with the limit.
    fn allows(self, order: Ordering, is_exclusive: bool) -> bool {
        match (self, order) {
            (_, Ordering::Equal) => !is_exclusive,
            (Side::Min, _) => order.is_gt(),
            (Side::Max, _) => order.is_lt(),
        }
    }
}

impl Measure {
    fn of(self, value: &Value) -> Option<usize> {
        match self {
            Measure::Characters => Some(value.as_str()?.chars().count()),
            Measure::Items => Some(value.as_array()?.len()),
            Measure::Properties => Some(value.as_object()?.len()),
        }
    }
}
