//! Fills in `{{ params.NAME }}`, in keys and values alike, before a file is read as its type.

use std::sync::LazyLock;

use regex_lite::Regex;
use serde::Deserialize;
use serde_json::Value;

use super::error::{Fault, suggest};
use super::tree::{Content, Line, Literal, Node};

pub type Params = serde_json::Map<String, Value>;

const MAX_FILLED_BYTES: usize = 4 << 20;

static PARAM: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{\{ *params\.(\w+) *\}\}").expect("the pattern is valid"));

/// Adds the file's defaults to `params` on the way.
pub fn fill(root: &mut Node, params: &mut Params) -> Result<(), Fault> {
    if let Content::Map(entries) = &root.content
        && let Some(declared) = entries.get("params")
    {
        for (name, default) in
            Params::deserialize(declared).map_err(|fault| fault.at(declared.line))?
        {
            params.entry(name).or_insert(default);
        }
    }
    Filler { params, filled: 0 }.node(root)
}

struct Filler<'a> {
    params: &'a Params,
    filled: usize,
}

impl<'a> Filler<'a> {
    fn node(&mut self, node: &mut Node) -> Result<(), Fault> {
        let line = node.line;
        match &mut node.content {
            Content::Text(text) if text.contains("params.") => {
                // A param that stands alone keeps its type.
                node.content =
                    match PARAM.captures(text).filter(|found| found[0].len() == text.len()) {
                        Some(found) => content(self.value(&found[1], line)?, line),
                        None => Content::Text(self.text(text, line)?),
                    };
            }
            Content::List(items) => items.iter_mut().try_for_each(|item| self.node(item))?,
            Content::Map(entries) => {
                for (key, mut value) in std::mem::take(entries) {
                    self.node(&mut value)?;
                    let at = value.line;
                    if entries
                        .insert(
                            if key.contains("params.") { self.text(&key, at)? } else { key },
                            value,
                        )
                        .is_some()
                    {
                        return Err(Fault::new(
                            "a param makes this key a duplicate",
                            "give the keys different params",
                        )
                        .at(at));
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn text(&mut self, text: &str, line: Line) -> Result<String, Fault> {
        let mut filled = String::new();
        let mut names = PARAM.captures_iter(text);
        for piece in PARAM.split(text) {
            filled += piece;
            if let Some(found) = names.next() {
                let value = self.value(&found[1], line)?;
                filled += &value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            }
        }
        Ok(filled)
    }

    fn value(&mut self, name: &str, line: Line) -> Result<&'a Value, Fault> {
        let Some(value) = self.params.get(name) else {
            let help = format!(
                "declare it under `params`, or {}",
                suggest(name, self.params.keys().map(String::as_str))
            );
            return Err(Fault::new(format!("there is no param `{name}`"), help).at(line));
        };
        self.filled += value.to_string().len();
        if self.filled > MAX_FILLED_BYTES {
            return Err(Fault::new(
                format!("params add more than {} MiB", MAX_FILLED_BYTES >> 20),
                "use shorter ones",
            )
            .at(line));
        }
        Ok(value)
    }
}

fn content(value: &Value, line: Line) -> Content {
    let node = |value| Node { line, content: content(value, line) };
    match value {
        Value::Null => Content::Null,
        Value::String(text) => Content::Text(text.clone()),
        Value::Array(items) => Content::List(items.iter().map(node).collect()),
        Value::Object(fields) => {
            Content::Map(fields.iter().map(|(key, field)| (key.clone(), node(field))).collect())
        }
        Value::Bool(flag) => Content::Literal(Literal::Bool(*flag), flag.to_string()),
        Value::Number(number) => {
            let literal = Literal::number(number.as_u64(), number.as_i64(), number.as_f64());
            Content::Literal(literal, number.to_string())
        }
    }
}
