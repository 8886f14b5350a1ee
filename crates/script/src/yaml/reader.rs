//! Reads text into a tree of bounded size.
//!
//! `serde_yaml` tells a position only in an error, and a scalar's type or its spelling but not both.
//! So nodes are numbered in reading order, and a further reading asks about a node by its number.

use std::collections::HashMap;
use std::fmt;

use indexmap::IndexMap;
use serde::de::{self, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, Visitor};

use super::error::Fault;
use super::tree::{Content, Literal, Node, NodeId, merged};
use tableread_base::text::excerpt;

const MAX_DEPTH: usize = 64;
const MAX_NODES: usize = 200_000;
/// Few aliases of one long text would pass the limit on nodes.
const MAX_EXPANDED_BYTES: usize = 4 * super::MAX_BYTES;

/// Why a reading ended early.
pub enum Stop {
    Refused { fault: Fault, line: usize },
    Malformed(serde_yaml::Error),
}

pub fn read(text: &str) -> Result<Node, Stop> {
    let mut first = Reader::default();
    let root = first.read(text)?;
    if first.literals.is_empty() {
        return Ok(root);
    }
    Reader { literals: first.literals, ..Reader::default() }.read(text)
}

pub fn line_of(text: &str, node: NodeId) -> usize {
    let mut reader = Reader { stop_at: Some(node), ..Reader::default() };
    let stopped = reader.node().deserialize(serde_yaml::Deserializer::from_str(text));
    stopped.err().map_or(1, |error| line_in(&error))
}

pub fn line_in(error: &serde_yaml::Error) -> usize {
    error.location().map_or(1, |location| location.line())
}

#[derive(Default)]
struct Reader {
    nodes: usize,
    bytes: usize,
    depth: usize,
    /// Numbers and booleans. A reading that knows them beforehand takes their spelling.
    literals: HashMap<NodeId, Literal>,
    stop_at: Option<NodeId>,
    fault: Option<Fault>,
}

impl Reader {
    fn read(&mut self, text: &str) -> Result<Node, Stop> {
        let mut documents = serde_yaml::Deserializer::from_str(text);
        let Some(first) = documents.next() else { return Ok(Node { id: 0, content: Content::Null }) };
        let root = self.node().deserialize(first).map_err(|error| match self.fault.take() {
            Some(fault) => {
                Stop::Refused { line: fault.at.map_or_else(|| line_in(&error), |node| line_of(text, node)), fault }
            }
            None => Stop::Malformed(error),
        })?;
        let Some(second) = documents.next() else { return Ok(root) };
        let mut probe = Self { stop_at: Some(0), ..Self::default() };
        match probe.node().deserialize(second) {
            Err(error) if probe.nodes == 0 => Err(Stop::Malformed(error)),
            stopped => Err(Stop::Refused {
                fault: Fault::new("the file holds more than one document", "remove the `---`, or give each a file"),
                line: stopped.err().map_or(1, |error| line_in(&error)),
            }),
        }
    }

    fn node(&mut self) -> Next<'_> {
        Next { reader: self, is_key: false }
    }

    fn key(&mut self) -> Next<'_> {
        Next { reader: self, is_key: true }
    }

    /// Numbers a node that holds `bytes` of text, within the limits.
    fn admit<E: de::Error>(&mut self, bytes: usize) -> Result<NodeId, E> {
        let id = self.nodes;
        self.nodes += 1;
        self.bytes += bytes;
        let shrink = "split the file, or use fewer aliases";
        if self.stop_at == Some(id) {
            Err(E::custom("found"))
        } else if self.nodes > MAX_NODES {
            self.refuse(Fault::new(format!("the file holds more than {MAX_NODES} nodes, aliases included"), shrink))
        } else if self.bytes > MAX_EXPANDED_BYTES {
            self.refuse(Fault::new(format!("aliases expand to more than {} MiB", MAX_EXPANDED_BYTES >> 20), shrink))
        } else {
            Ok(id)
        }
    }

    fn nested<E: de::Error>(&mut self, fill: impl FnOnce(&mut Self) -> Result<Content, E>) -> Result<Node, E> {
        let id = self.admit(0)?;
        if self.depth == MAX_DEPTH {
            let cause = format!("values are nested more than {MAX_DEPTH} deep");
            return self.refuse(Fault::new(cause, "flatten them, and keep an alias out of its own anchor"));
        }
        self.depth += 1;
        let content = fill(self)?;
        self.depth -= 1;
        Ok(Node { id, content })
    }

    fn entries<'de, A: MapAccess<'de>>(&mut self, mut map: A) -> Result<Content, A::Error> {
        let mut entries = IndexMap::new();
        while let Some(Node { id, content }) = map.next_key_seed(self.key())? {
            let Content::Text(key) = content else {
                return self.refuse(Fault::new("a key must be text", "put quotes around a `{{ template }}`").at(id));
            };
            if entries.contains_key(&key) {
                return self.refuse(
                    Fault::new(format!("duplicate key `{}`", excerpt(&key, 60)), "keep one of the two").at(id),
                );
            }
            entries.insert(key, Node { id, content: map.next_value_seed(self.node())?.content });
        }
        merged(entries).map(Content::Map).or_else(|fault| self.refuse(fault))
    }

    fn refuse<T, E: de::Error>(&mut self, fault: Fault) -> Result<T, E> {
        self.fault = Some(fault);
        Err(E::custom("refused"))
    }
}

/// Reads the next node.
struct Next<'a> {
    reader: &'a mut Reader,
    is_key: bool,
}

impl Next<'_> {
    fn literal<E: de::Error>(self, literal: Literal) -> Result<Node, E> {
        let id = self.reader.admit(0)?;
        self.reader.literals.insert(id, literal);
        // The spelling comes with the second reading. Until then the id keeps keys distinct.
        let content =
            if self.is_key { Content::Text(format!("\0{id}")) } else { Content::Literal(literal, String::new()) };
        Ok(Node { id, content })
    }
}

impl<'de> DeserializeSeed<'de> for Next<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        if self.reader.literals.contains_key(&self.reader.nodes) {
            deserializer.deserialize_str(self)
        } else {
            deserializer.deserialize_any(self)
        }
    }
}

impl<'de> Visitor<'de> for Next<'_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value, with quotes around a number as long as this")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Node, E> {
        Ok(Node { id: self.reader.admit(0)?, content: Content::Null })
    }

    fn visit_none<E: de::Error>(self) -> Result<Node, E> {
        self.visit_unit()
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<Node, E> {
        self.literal(Literal::Bool(value))
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Node, E> {
        self.literal(Literal::Unsigned(value))
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Node, E> {
        self.literal(Literal::Signed(value))
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Node, E> {
        self.literal(Literal::Float(value))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Node, E> {
        let id = self.reader.admit(text.len())?;
        let content = match self.reader.literals.get(&id) {
            Some(&literal) if !self.is_key => Content::Literal(literal, text.to_owned()),
            _ => Content::Text(text.to_owned()),
        };
        Ok(Node { id, content })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Node, A::Error> {
        self.reader.nested(|reader| {
            let items = std::iter::from_fn(|| list.next_element_seed(reader.node()).transpose());
            items.collect::<Result<_, _>>().map(Content::List)
        })
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Node, A::Error> {
        self.reader.nested(|reader| reader.entries(map))
    }

    fn visit_enum<A: EnumAccess<'de>>(self, _: A) -> Result<Node, A::Error> {
        self.reader.refuse(Fault::new("YAML tags have no meaning here", "quote text that starts with `!`"))
    }
}
