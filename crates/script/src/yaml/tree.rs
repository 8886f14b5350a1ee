//! A document as a tree, with aliases and merges applied.

use indexmap::IndexMap;

use super::error::Fault;

const MERGE_KEY: &str = "<<";

pub type NodeId = usize;

pub struct Node {
    /// For a value in a map this is its key, whose line is the one to show.
    pub id: NodeId,
    pub content: Content,
}

pub enum Content {
    Null,
    Text(String),
    /// With its spelling, so that `3.10` stays `3.10` where text is wanted.
    Literal(Literal, String),
    List(Vec<Node>),
    Map(IndexMap<String, Node>),
}

#[derive(Clone, Copy)]
pub enum Literal {
    Bool(bool),
    Unsigned(u64),
    Signed(i64),
    Float(f64),
}

impl Node {
    /// The last node along `path` that exists.
    pub fn deepest(&self, path: &[&str]) -> Option<NodeId> {
        let (step, rest) = path.split_first()?;
        let child = match &self.content {
            Content::Map(entries) => entries.get(*step),
            Content::List(items) => items.get(step.parse::<usize>().ok()?),
            _ => None,
        }?;
        child.deepest(rest).or(Some(child.id))
    }
}

/// A map's own keys win over merged ones, and an earlier merge over a later one.
pub fn merged(mut entries: IndexMap<String, Node>) -> Result<IndexMap<String, Node>, Fault> {
    let Some(merge) = entries.shift_remove(MERGE_KEY) else { return Ok(entries) };
    let at = merge.id;
    let bases = match merge.content {
        Content::List(bases) => bases,
        _ => vec![merge],
    };
    let mut all = IndexMap::new();
    for base in bases {
        let Content::Map(base) = base.content else {
            return Err(Fault::new("`<<` merges only maps", "write `<<: *name`, where `&name` marks a map").at(at));
        };
        for (key, value) in base {
            all.entry(key).or_insert(value);
        }
    }
    all.extend(entries);
    Ok(all)
}
