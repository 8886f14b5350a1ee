//! Settings that `tune` may search, and how each reaches the agent.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex_lite::{NoExpand, Regex};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::Extra;
use crate::scenario::Dimension;
use crate::yaml::suggest;
use tableread_base::text::listed;

/// Values by knob.
pub type Config = BTreeMap<String, Value>;

static VALUE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{\{ *value *\}\}").expect("the pattern is valid"));

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Knob {
    pub dimension: Dimension,
    /// What sort of setting it is, in a word that other agents' knobs share. By default its name.
    pub kind: Option<String>,
    /// From the minimal harness upward. Null leaves the agent as it is.
    pub values: Vec<Value>,
    /// Whether it keeps the agent from doing harm.
    #[serde(default = "yes")]
    pub safeguard: bool,
    /// Whether it adds to what the agent can do. Only a knob that is neither is changed to save cost.
    #[serde(default = "yes")]
    pub capability: bool,
    /// Added to the command. Here and in `env` and `files`, `{{ value }}` is the chosen value.
    #[serde(default)]
    args: Vec<String>,
    #[serde(default)]
    env: BTreeMap<String, Value>,
    #[serde(default)]
    files: BTreeMap<String, Value>,
}

#[derive(Debug, thiserror::Error)]
pub enum BadSetting {
    #[error("there is no knob `{name}`")]
    UnknownKnob { name: String, known: Vec<String> },
    #[error("{value} is no value of `{name}`")]
    UnknownValue { name: String, value: Value, known: Vec<Value> },
}

impl BadSetting {
    pub fn help(&self) -> String {
        match self {
            Self::UnknownKnob { name, known } => suggest(name, known.iter().map(String::as_str)),
            Self::UnknownValue { known, .. } => {
                format!("use one of {}", listed(known.iter().map(Value::to_string)))
            }
        }
    }
}

fn yes() -> bool {
    true
}

impl Knob {
    /// A scripted model does as well without a tool's description or a memory, so no run can show
    /// that a knob takes nothing away. Its author has to say so.
    pub fn only_costs(&self) -> bool {
        !self.safeguard && !self.capability
    }

    /// The place of a value among `values`. An agent's own default may not be among them.
    pub fn level(&self, value: &Value) -> Option<usize> {
        self.values.iter().position(|known| known == value)
    }

    pub(super) fn extra(&self, value: &Value) -> Extra {
        if value.is_null() {
            return Extra::default();
        }
        let all = |entries: &BTreeMap<String, Value>| {
            entries.iter().map(|(key, entry)| (key.clone(), filled(entry, value))).collect()
        };
        Extra {
            args: self.args.iter().map(|arg| filled_text(arg, value)).collect(),
            env: all(&self.env),
            files: all(&self.files),
        }
    }
}

/// A value that stands alone keeps its type.
fn filled(template: &Value, value: &Value) -> Value {
    match template {
        Value::String(text) if VALUE.find(text).is_some_and(|found| found.len() == text.len()) => {
            value.clone()
        }
        Value::String(text) => filled_text(text, value).into(),
        Value::Array(items) => items.iter().map(|item| filled(item, value)).collect(),
        Value::Object(fields) => {
            fields.iter().map(|(key, field)| (key.clone(), filled(field, value))).collect()
        }
        other => other.clone(),
    }
}

fn filled_text(template: &str, value: &Value) -> String {
    VALUE
        .replace_all(
            template,
            NoExpand(&value.as_str().map_or_else(|| value.to_string(), str::to_owned)),
        )
        .into_owned()
}
