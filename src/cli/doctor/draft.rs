//! The lines that `doctor` lays over an agent's manifest.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::{Value, json};
use tableread_base::text::{excerpt, listed};
use tableread_script::manifest::Manifest;
use tableread_script::yaml::Source;

use super::proposals::server_entry;
use crate::builtin::BUILTINS;
use crate::cli::new_manifest::{self, inline};
use crate::{Agent, Result};

/// A longer value gets a line for each of its parts.
const WIDTH: usize = 100;

/// One key of a manifest.
#[derive(Debug, Clone, PartialEq)]
pub struct Line {
    pub key: &'static str,
    pub value: Value,
    /// Its comment.
    pub why: &'static str,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Draft {
    lines: IndexMap<&'static str, Line>,
    /// A line that only the user can judge. It is written as a comment.
    pub suggestion: Option<Line>,
}

impl Line {
    pub fn text(&self) -> String {
        format!("{}: {}", self.key, inline(&self.value))
    }

    /// For a line that is only tried.
    pub fn summary(&self) -> String {
        let is_servers = |file: &Value| *file == server_entry();
        match self.value.as_object().filter(|files| files.values().any(is_servers)) {
            Some(files) => excerpt(&format!("the MCP server in {}", listed(files.keys())), 300),
            None => excerpt(&self.text(), 300),
        }
    }

    fn commented_text(&self) -> String {
        let parts: Vec<String> = match &self.value {
            Value::Array(items) => items.iter().map(|item| format!("- {}", inline(item))).collect(),
            Value::Object(fields) => new_manifest::inline_fields(fields),
            _ => Vec::new(),
        };
        let is_short = parts.is_empty() || self.text().len() <= WIDTH;
        let text =
            if is_short { self.text() } else { format!("{}:\n  {}", self.key, parts.join("\n  ")) };
        format!("# {}\n{text}\n", self.why)
    }
}

impl Draft {
    pub fn with(&self, line: Line) -> Self {
        let mut draft = self.clone();
        draft.lines.insert(line.key, line);
        draft
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.lines.get(key).map(|line| &line.value)
    }

    pub fn text(&self) -> String {
        let lines = self.lines.values().map(Line::commented_text);
        let suggestion = self.suggestion.iter();
        lines.chain(suggestion.map(|line| format!("# {}\n# {}\n", line.why, line.text()))).collect()
    }

    /// The agent with these lines, read from the very text that would be saved.
    pub fn laid_over(&self, agent: &Agent) -> Result<Agent> {
        let mut agent = agent.clone();
        if self.lines.is_empty() {
            return Ok(agent);
        }
        let (given, file) = (&agent.manifest, Path::new("doctor"));
        let first_line = match &agent.named {
            Some(_) => new_manifest::first_line(&agent, file)?,
            None => format!("command: {}\n", json!(new_manifest::command(&agent))),
        };
        let source = Source::new("doctor", first_line + &self.text());
        let mut manifest = Manifest::parse(source, Path::new("."), &BUILTINS)?;
        // What the command line has changed.
        if !given.is_bare {
            let args = self.get("args").and_then(Value::as_array).into_iter().flatten();
            manifest.command.clone_from(&given.command);
            manifest.command.extend(args.filter_map(Value::as_str).map(str::to_owned));
        }
        manifest.name.clone_from(&given.name);
        manifest.kit.clone_from(&given.kit);
        manifest.pass_env.clone_from(&given.pass_env);
        manifest.offline = given.offline;
        manifest.scratch_home |= given.scratch_home;
        agent.manifest = Arc::new(manifest);
        Ok(agent)
    }
}
