//! What each manifest that the kit writes needs: a first line that names the agent, and short YAML.

use std::path::Path;

use serde_json::{Map, Value};
use tableread_base::text::{listed, printable};
use tableread_script::template::is_template;
use tableread_script::yaml::Source;

use super::outputs;
use crate::error::Problem;
use crate::run::environment;
use crate::{Agent, Error, Result, names};

/// `extends` for an agent that has a manifest, and else its `command`.
pub fn first_line(agent: &Agent, file: &Path) -> Result<String> {
    match &agent.named {
        Some(named) => Ok(format!("extends: {}\n", inline(&reference(named, file).into()))),
        None => command_line(agent, file),
    }
}

/// Refuses a command that would not be the same in this file, or must not stand in any.
pub fn command_line(agent: &Agent, file: &Path) -> Result<String> {
    let manifest = &agent.manifest;
    let secrets = environment::secrets(manifest, &[]);
    if manifest.command.iter().any(|word| !secrets.find(word).is_empty()) {
        return Err(Error::new(Problem::CredentialInCommand));
    }
    if !outputs::is_same(&manifest.folder, folder_of(file)) {
        return Err(Error::new(Problem::CommandElsewhere(file.to_owned())));
    }
    Ok(format!("command: {}\n", inline(&command(agent))))
}

/// A bare command holds no templates, but a manifest would take its braces for one.
pub fn command(agent: &Agent) -> Value {
    let literal = |word: &String| {
        if agent.manifest.is_bare && is_template(word) {
            word.replace('{', "{{ '{' }}")
        } else {
            word.clone()
        }
    };
    agent.manifest.command.iter().map(literal).collect()
}

/// How a new manifest names the one that it extends.
pub fn reference(named: &str, file: &Path) -> String {
    let Some(base) = Path::new(named).canonicalize().ok().filter(|base| base.is_file()) else {
        return named.trim_start_matches(names::BUILTIN).to_owned();
    };
    let folder = outputs::real(folder_of(file));
    let relative = folder.ancestors().enumerate().find_map(|(up, above)| {
        Some(Path::new(&"../".repeat(up)).join(base.strip_prefix(above).ok()?))
    });
    relative.unwrap_or(base).to_string_lossy().into_owned()
}

pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// YAML on one line, with quotes only where they are needed.
pub fn inline(value: &Value) -> String {
    match value {
        Value::String(text) if is_plain(text) => text.clone(),
        Value::Array(items) if !items.is_empty() => {
            format!("[{}]", listed(items.iter().map(inline)))
        }
        Value::Object(fields) if !fields.is_empty() => {
            format!("{{{}}}", listed(inline_fields(fields)))
        }
        other => other.to_string().chars().map(escaped).collect(),
    }
}

/// `KEY: VALUE` for each, with what a reader looks for first in front.
pub fn inline_fields(fields: &Map<String, Value>) -> Vec<String> {
    let mut fields: Vec<_> = fields.iter().collect();
    fields.sort_by_key(|(key, _)| !["tool", "command", "reason"].contains(&key.as_str()));
    let field = |(key, value): (&String, &Value)| {
        format!("{}: {}", inline(&key.as_str().into()), inline(value))
    };
    fields.into_iter().map(field).collect()
}

fn is_plain(text: &str) -> bool {
    let is_harmless = |character: char| character.is_alphanumeric() || " ._/-".contains(character);
    let reads_back = || {
        let read = Source::new("", format!("{{key: [{text}]}}")).parse::<Value>();
        read.is_ok_and(|read| read["key"][0] == text)
    };
    text.chars().all(is_harmless) && reads_back()
}

/// JSON leaves some characters as they are that YAML refuses, or that a terminal would act on.
fn escaped(character: char) -> String {
    let plain = character.to_string();
    if printable(&plain) == plain && !"\u{2028}\u{2029}\u{fffe}\u{ffff}".contains(character) {
        plain
    } else {
        format!("\\u{:04x}", u32::from(character))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_value_reads_back_as_it_was() {
        let texts = ["", "a b", " a", "true", "1.5", "null", "-", "- a", "--acp", "a: b # c", "<<"];
        let odd = "\"\\\n\u{1b}\u{7f}\u{85}\u{2028}\u{202e}é";
        let value = json!({"texts": texts, "odd": odd, "1": [1, true, null, [], {}]});
        let line = inline(&value);
        assert_eq!(printable(&line), line);
        assert_eq!(Source::new("", line).parse::<Value>().unwrap(), value);
    }
}
