//! Builds a tree of bounded size in one pass over the parser's events.

use std::collections::HashMap;

use indexmap::IndexMap;
use libyaml_safer::{EventData, ScalarStyle};

use super::error::Fault;
use super::events::{Events, Malformed};
use super::scalar;
use super::tree::{Content, Line, Node, merged};
use tableread_base::text::excerpt;

pub const MAX_DEPTH: usize = 64;
const MAX_NODES: usize = 200_000;
/// Few aliases of one long text would pass the limit on nodes.
const MAX_EXPANDED_BYTES: usize = 4 * super::MAX_BYTES;

/// Why a reading ended early.
pub enum Stop {
    Refused(Fault),
    Malformed(Malformed),
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Refused(fault)
    }
}

impl From<Malformed> for Stop {
    fn from(malformed: Malformed) -> Self {
        Self::Malformed(malformed)
    }
}

pub fn read(text: &str) -> Result<Node, Stop> {
    let mut reader = Reader {
        events: Events::new(text),
        steps: Vec::new(),
        position: 0,
        anchors: HashMap::new(),
        nodes: 0,
        bytes: 0,
    };
    if !reader.start_document()? {
        return Ok(Node { line: 1, content: Content::Null });
    }
    let root = reader.node(0)?.unwrap_or(Node { line: 1, content: Content::Null });
    if reader.start_document()? {
        let (_, line) = reader.events.next()?;
        let fault = Fault::new(
            "the file holds more than one document",
            "remove the `---`, or give each a file",
        );
        return Err(fault.at(line).into());
    }
    Ok(root)
}

/// An event within a document, with its anchor and tag dealt with.
#[derive(Clone)]
enum Step {
    Scalar(Content),
    List,
    Map,
    End,
    /// The position of the step that has the anchor.
    Alias(usize),
}

struct Reader {
    events: Events,
    /// Every step so far. An alias reads its anchor's again, so the limits count what it adds.
    steps: Vec<(Step, Line)>,
    position: usize,
    anchors: HashMap<String, usize>,
    nodes: usize,
    bytes: usize,
}

impl Reader {
    /// False if there is no further document.
    fn start_document(&mut self) -> Result<bool, Malformed> {
        loop {
            match self.events.next()?.0 {
                EventData::DocumentStart { .. } => return Ok(true),
                EventData::StreamEnd => return Ok(false),
                _ => {}
            }
        }
    }

    /// None at the end of a list or map. `depth` is how many of those are open.
    fn node(&mut self, depth: usize) -> Result<Option<Node>, Stop> {
        let (step, line) = self.step()?;
        let content = match step {
            Step::End => return Ok(None),
            Step::Alias(anchor) => {
                let after_alias = std::mem::replace(&mut self.position, anchor);
                let node = self.node(depth);
                self.position = after_alias;
                return node;
            }
            Step::Scalar(content) => {
                self.count(content.spelling().map_or(0, str::len), line)?;
                content
            }
            Step::List => {
                self.open(depth, line)?;
                self.list(depth + 1)?
            }
            Step::Map => {
                self.open(depth, line)?;
                self.map(depth + 1)?
            }
        };
        Ok(Some(Node { line, content }))
    }

    fn list(&mut self, depth: usize) -> Result<Content, Stop> {
        let mut items = Vec::new();
        while let Some(item) = self.node(depth)? {
            items.push(item);
        }
        Ok(Content::List(items))
    }

    fn map(&mut self, depth: usize) -> Result<Content, Stop> {
        let mut entries = IndexMap::new();
        while let Some(Node { line, content }) = self.node(depth)? {
            let (Content::Text(key) | Content::Literal(_, key)) = content else {
                return Err(Fault::new(
                    "a key must be text",
                    "put quotes around a `{{ template }}`",
                )
                .at(line)
                .into());
            };
            if entries.contains_key(&key) {
                let cause = format!("duplicate key `{}`", excerpt(&key, 60));
                return Err(Fault::new(cause, "keep one of the two").at(line).into());
            }
            let content = self.node(depth)?.map_or(Content::Null, |value| value.content);
            entries.insert(key, Node { line, content });
        }
        Ok(Content::Map(merged(entries)?))
    }

    fn open(&mut self, depth: usize, line: Line) -> Result<(), Fault> {
        self.count(0, line)?;
        if depth == MAX_DEPTH {
            let cause = format!("values are nested more than {MAX_DEPTH} deep");
            return Err(
                Fault::new(cause, "flatten them, and keep an alias out of its own anchor").at(line)
            );
        }
        Ok(())
    }

    /// Counts a node that holds `bytes` of text against the limits.
    fn count(&mut self, bytes: usize, line: Line) -> Result<(), Fault> {
        self.nodes += 1;
        self.bytes += bytes;
        let cause = if self.nodes > MAX_NODES {
            format!("the file holds more than {MAX_NODES} nodes, aliases included")
        } else if self.bytes > MAX_EXPANDED_BYTES {
            format!("aliases expand to more than {} MiB", MAX_EXPANDED_BYTES >> 20)
        } else {
            return Ok(());
        };
        Err(Fault::new(cause, "split the file, or use fewer aliases").at(line))
    }

    fn step(&mut self) -> Result<(Step, Line), Stop> {
        if self.position == self.steps.len() {
            let (event, line) = self.events.next()?;
            let step = self.step_for(event).map_err(|fault| fault.at(line))?;
            self.steps.push((step, line));
        }
        self.position += 1;
        Ok(self.steps[self.position - 1].clone())
    }

    fn step_for(&mut self, event: EventData) -> Result<Step, Fault> {
        match event {
            EventData::Scalar { anchor, tag, value, style, .. } => {
                self.note(anchor, tag.as_deref())?;
                scalar::resolve(value, tag.as_deref(), style == ScalarStyle::Plain)
                    .map(Step::Scalar)
            }
            EventData::SequenceStart { anchor, tag, .. } => {
                self.note(anchor, tag.as_deref()).map(|()| Step::List)
            }
            EventData::MappingStart { anchor, tag, .. } => {
                self.note(anchor, tag.as_deref()).map(|()| Step::Map)
            }
            EventData::Alias { anchor } => match self.anchors.get(&anchor) {
                Some(&position) => Ok(Step::Alias(position)),
                None => Err(Fault::new(
                    "this alias has no anchor",
                    "define `&name` above `*name`; quote text that starts with `*`",
                )),
            },
            _ => Ok(Step::End),
        }
    }

    /// Takes the anchor and the tag of the step that comes next.
    fn note(&mut self, anchor: Option<String>, tag: Option<&str>) -> Result<(), Fault> {
        // The parser has by now spelled out YAML's own tags, such as `!!str`.
        if tag.is_some_and(|tag| tag.starts_with('!')) {
            return Err(Fault::new(
                "YAML tags have no meaning here",
                "quote text that starts with `!`",
            ));
        }
        if let Some(anchor) = anchor {
            if self.anchors.contains_key(&anchor) {
                return Err(Fault::new(
                    format!("duplicate anchor `&{anchor}`"),
                    "give each a name of its own",
                ));
            }
            self.anchors.insert(anchor, self.steps.len());
        }
        Ok(())
    }
}
