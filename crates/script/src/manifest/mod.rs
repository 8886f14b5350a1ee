//! Manifests: all that is particular to one agent.

mod calls;
mod knob;
mod layer;
mod pass_env;
mod policy;
mod support;
#[cfg(test)]
mod tests;
mod validate;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::calls::{CodeTool, Helper, HelperKind, SideRequest, ToolCall, WrappedTool};
pub use self::knob::{BadSetting, Config, Knob};
use self::layer::Layer;
pub use self::layer::ManifestFile;
pub use self::pass_env::PassEnv;
pub use self::policy::{Capability, ExpectedFailure, Policy};
use super::builtin::Builtins;
use super::expectation::Pattern;
use super::shape::Seconds;
use super::yaml::{FileError, Source};

/// A manifest with all that it extends laid under it.
#[derive(Debug, Clone, Default)]
pub struct Manifest {
    pub name: String,
    pub command: Vec<String>,
    pub driver: Driver,
    pub resume: Option<Resume>,
    /// A value that is not text is passed as JSON.
    pub env: BTreeMap<String, Value>,
    /// The kit's own variables that the agent gets, beyond those that programs need.
    pub pass_env: Vec<PassEnv>,
    /// Whether it has no network but loopback, where the system allows that.
    pub offline: bool,
    pub scratch_home: bool,
    /// By path under the scratch home. A value that is not text is written as JSON.
    pub files: BTreeMap<String, Value>,
    /// The ACP method to log in with before the session.
    pub authenticate: Option<String>,
    /// The id of the mode in which it changes nothing, if that is not `plan`.
    pub read_only_mode: Option<String>,
    /// What the user says in a turn that `compacts`, in the place of the script's command.
    pub compact_command: Option<String>,
    /// Whether the kit offers ACP's `fs/*` and `terminal/*`, in the working folder.
    pub client_tools: bool,
    /// By world tool: the name under which the kit's MCP server lists it.
    pub rename: BTreeMap<String, String>,
    /// How the agent spells a world tool, as a template of `tool`, if not by a prefix.
    pub tool_names: Option<String>,
    /// The agent's calls for tools that it names or shapes in its own way.
    pub tools: BTreeMap<String, ToolCall>,
    /// By the script's tool. An agent that has any takes none of the kit's over MCP.
    pub wrapped_tools: BTreeMap<String, WrappedTool>,
    pub code_tool: Option<CodeTool>,
    /// The call with which an agent in front hands each prompt on to the lead.
    pub router: Option<ToolCall>,
    /// The call with which the lead gives its answer.
    pub finish: Option<ToolCall>,
    pub helper: Helper,
    pub side_requests: Vec<SideRequest>,
    /// Paths that the agent tries on the model's server, and does without.
    pub probed_paths: Vec<String>,
    /// Patterns of the results in which the agent tells the model that a call went wrong.
    pub error_forms: Vec<Pattern>,
    capabilities: BTreeMap<Capability, bool>,
    /// What switches a capability on, for the scenarios that need it.
    when_needed: BTreeMap<Capability, Extra>,
    pub knobs: BTreeMap<String, Knob>,
    /// The knobs that are set. The others add nothing.
    pub settings: Config,
    pub policy: Policy,
    pub deadlines: Deadlines,
    /// By scenario name.
    pub expected_failures: BTreeMap<String, ExpectedFailure>,
    /// The settings in which it departs from the manifest at the bottom of its `extends`.
    pub changed_settings: Vec<String>,
    /// The files that it was read from.
    pub sources: Vec<PathBuf>,
    /// Where the process starts.
    pub folder: PathBuf,
    /// Then it names no file by a relative path, and so may start anywhere.
    pub has_built_in_command: bool,
    /// A bare command holds no templates.
    pub is_bare: bool,
    /// The `tableread` binary, which carries the reference agent.
    pub kit: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Driver {
    #[default]
    Acp,
    /// One process for one prompt, which goes in by `{{ prompt }}` or else on stdin.
    OneShot,
}

/// The process for each later prompt of a one-shot agent.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Resume {
    /// In place of the manifest's.
    command: Option<Vec<String>>,
    /// Added to the command.
    args: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Deadlines {
    /// Until the session has started.
    pub start_up: Option<Seconds>,
    pub turn: Option<Seconds>,
    /// After stdin closes.
    pub exit: Option<Seconds>,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Extra {
    args: Vec<String>,
    env: BTreeMap<String, Value>,
    files: BTreeMap<String, Value>,
}

impl Manifest {
    /// The defaults, for a command that starts in the caller's folder.
    pub fn bare(command: Vec<String>) -> Self {
        Self {
            name: name_from(&command, Path::new(".")),
            command,
            folder: PathBuf::from("."),
            is_bare: true,
            ..Self::default()
        }
    }

    pub fn read(path: &Path, builtins: &'static Builtins) -> Result<Self, FileError> {
        Self::parse(Source::read(path)?, path.parent().unwrap_or(Path::new(".")), builtins)
    }

    /// What it extends is looked for in `folder`, and then among the built-in manifests.
    pub fn parse(
        source: Source,
        folder: &Path,
        builtins: &'static Builtins,
    ) -> Result<Self, FileError> {
        Self::of_layers(&Layer::stack(source, Some(folder), builtins)?)
    }

    pub fn built_in(source: Source, builtins: &'static Builtins) -> Result<Self, FileError> {
        Self::of_layers(&Layer::stack(source, None, builtins)?)
    }

    fn of_layers(layers: &[Layer]) -> Result<Self, FileError> {
        let mut manifest = Self { kit: "tableread".to_owned(), ..Self::default() };
        let mut base = None;
        for layer in layers {
            layer.lay_over(&mut manifest)?;
            base.get_or_insert_with(|| manifest.leaves());
        }
        let (base, settings) = (base.unwrap_or_default(), manifest.leaves());
        let changed =
            settings.keys().chain(base.keys().filter(|path| !settings.contains_key(*path)));
        manifest.changed_settings =
            changed.filter(|path| base.get(*path) != settings.get(*path)).cloned().collect();
        if manifest.name.is_empty() {
            manifest.name = name_from(&manifest.command, &manifest.folder);
        }
        validate::whole(&manifest, &layers[layers.len() - 1].place)?;
        Ok(manifest)
    }

    /// The manifest with its knobs set, and then what these capabilities take switched on.
    pub fn with<'a>(
        &self,
        needs: impl IntoIterator<Item = &'a Capability>,
        overrides: &Config,
    ) -> Self {
        let mut manifest = self.clone();
        manifest.settings.extend(overrides.clone());
        let knobs: Vec<Extra> =
            manifest.settings.iter().map(|(name, value)| self.knobs[name].extra(value)).collect();
        for extra in knobs
            .iter()
            .chain(needs.into_iter().filter_map(|capability| self.when_needed.get(capability)))
        {
            manifest.command.extend(extra.args.iter().cloned());
            if let Some(Resume { command: Some(command), .. }) = &mut manifest.resume {
                command.extend(extra.args.iter().cloned());
            }
            layer::patch_all(&mut manifest.env, &extra.env);
            layer::patch_all(&mut manifest.files, &extra.files);
        }
        manifest.scratch_home |= !manifest.files.is_empty();
        manifest
    }

    /// Why a knob cannot be set so.
    pub fn refuses(&self, name: &str, value: &Value) -> Option<BadSetting> {
        let name = name.to_owned();
        match self.knobs.get(&name) {
            None => {
                Some(BadSetting::UnknownKnob { name, known: self.knobs.keys().cloned().collect() })
            }
            Some(knob) if knob.values.contains(value) => None,
            Some(knob) => Some(BadSetting::UnknownValue {
                name,
                value: value.clone(),
                known: knob.values.clone(),
            }),
        }
    }

    /// The manifest of the process for a later prompt. Files that do not name the prompt stay as
    /// the agent has left them.
    pub fn resumed(&self) -> Self {
        let Resume { command, args } = self.resume.clone().unwrap_or_default();
        let mut manifest = self.clone();
        manifest.command = [command.unwrap_or(manifest.command), args].concat();
        manifest.resume = None;
        manifest.files.retain(|_, content| super::template::uses(content, "prompt"));
        manifest
    }

    /// Whether it says outright that the agent lacks `capability`.
    pub fn denies(&self, capability: Capability) -> bool {
        self.capabilities.get(&capability) == Some(&false)
    }

    /// Whether a template in the command, environment or files names `variable`.
    pub fn uses(&self, variable: &str) -> bool {
        !self.is_bare
            && super::template::uses(
                &serde_json::json!([self.command, self.env, self.files]),
                variable,
            )
    }

    /// Every leaf of what configures the agent, by its path.
    fn leaves(&self) -> BTreeMap<String, Value> {
        fn flatten(path: String, value: &Value, leaves: &mut BTreeMap<String, Value>) {
            match value.as_object().filter(|fields| !fields.is_empty()) {
                Some(fields) => fields
                    .iter()
                    .for_each(|(key, field)| flatten(format!("{path} {key}"), field, leaves)),
                None => drop(leaves.insert(path, value.clone())),
            }
        }
        let mut leaves = BTreeMap::from([("command".to_owned(), self.command.as_slice().into())]);
        self.env.iter().for_each(|(name, value)| flatten(format!("${name}"), value, &mut leaves));
        self.files
            .iter()
            .for_each(|(path, value)| flatten(format!("~/{path}"), value, &mut leaves));
        leaves.extend(self.settings.clone().into_iter().filter(|(_, value)| !value.is_null()));
        leaves
    }
}

/// The script's name for an interpreter (`python3 agent.py`), else the program's.
fn name_from(command: &[String], folder: &Path) -> String {
    let script = command
        .iter()
        .skip(1)
        .find(|word| Path::new(word).extension().is_some() && folder.join(word).is_file());
    let stem = script
        .or(command.first())
        .and_then(|word| Path::new(word).file_stem()?.to_str())
        .unwrap_or_default();
    let name: String = stem
        .chars()
        .filter(|&character| character.is_alphanumeric() || "-_".contains(character))
        .take(100)
        .collect();
    if name.is_empty() { "agent".to_owned() } else { name }
}
