//! A document as a tree, with aliases and merges applied.

use indexmap::IndexMap;

use super::error::Fault;

const MERGE_KEY: &str = "<<";

/// Counted from 1.
pub type Line = usize;

#[derive(Debug, Clone)]
pub struct Node {
    /// For a value in a map, that of its key. For an alias, that of its anchor.
    pub line: Line,
    pub content: Content,
}

#[derive(Debug, Clone)]
pub enum Content {
    Null,
    Text(String),
    /// With its spelling, so that `3.10` stays `3.10` where text is wanted.
    Literal(Literal, String),
    List(Vec<Node>),
    Map(IndexMap<String, Node>),
}

#[derive(Debug, Clone, Copy)]
pub enum Literal {
    Bool(bool),
    Unsigned(u64),
    Signed(i64),
    Float(f64),
}

impl Content {
    /// A scalar as text, unless it is null.
    pub fn spelling(&self) -> Option<&str> {
        match self {
            Self::Text(text) | Self::Literal(_, text) => Some(text),
            _ => None,
        }
    }
}

impl Literal {
    /// The first of these forms that a number has.
    pub fn number(unsigned: Option<u64>, signed: Option<i64>, float: Option<f64>) -> Self {
        let whole = unsigned.map(Self::Unsigned).or(signed.map(Self::Signed));
        whole.unwrap_or(Self::Float(float.unwrap_or_default()))
    }
}

impl Node {
    /// The line of the last node along `path` that exists.
    pub fn deepest(&self, path: &[&str]) -> Option<Line> {
        let (step, rest) = path.split_first()?;
        let child = self.child(step)?;
        child.deepest(rest).or(Some(child.line))
    }

    /// By its key, or its index in a list.
    pub fn child(&self, step: &str) -> Option<&Self> {
        match &self.content {
            Content::Map(entries) => entries.get(step),
            Content::List(items) => items.get(step.parse::<usize>().ok()?),
            _ => None,
        }
    }
}

/// A map's own keys win over merged ones, and an earlier merge over a later one.
pub fn merged(mut entries: IndexMap<String, Node>) -> Result<IndexMap<String, Node>, Fault> {
    let Some(merge) = entries.shift_remove(MERGE_KEY) else { return Ok(entries) };
    let at = merge.line;
    let bases = match merge.content {
        Content::List(bases) => bases,
        _ => vec![merge],
    };
    let mut all = IndexMap::new();
    for base in bases {
        let Content::Map(base) = base.content else {
            return Err(Fault::new(
                "`<<` merges only maps",
                "write `<<: *name`, where `&name` marks a map",
            )
            .at(at));
        };
        for (key, value) in base {
            all.entry(key).or_insert(value);
        }
    }
    all.extend(entries);
    Ok(all)
}
