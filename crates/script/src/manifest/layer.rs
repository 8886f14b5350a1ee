//! One manifest file, and laying it over the one that it extends.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    Capability, CodeTool, Config, Deadlines, Driver, ExpectedFailure, Extra, Helper, Knob,
    Manifest, PassEnv, Policy, Resume, SideRequest, ToolCall, WrappedTool, validate,
};
use crate::Place;
use crate::builtin::Builtins;
use crate::expectation::Pattern;
use crate::shape::{FormatVersion, OneOrMany, ShortOr};
use crate::yaml::{FileError, Source, suggest};

/// How many manifests may extend one another. It also ends a cycle.
const MAX_EXTENDS: usize = 16;

pub struct Layer {
    pub file: ManifestFile,
    pub place: Place,
    /// `None` for a built-in manifest.
    folder: Option<PathBuf>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct ManifestFile {
    #[serde(rename = "version")]
    _version: FormatVersion,
    pub name: Option<String>,
    extends: Option<String>,
    pub command: Option<Vec<String>>,
    /// Added to the command, which may be that of the manifest below.
    pub args: Vec<String>,
    driver: Option<Driver>,
    /// How a one-shot agent takes a further prompt in the same conversation.
    pub resume: Option<Resume>,
    pub env: BTreeMap<String, Value>,
    /// Variables of the caller that the agent gets, beyond those that programs need.
    pass_env: OneOrMany<PassEnv>,
    /// Gives the agent no network but loopback, where the system allows that.
    offline: Option<bool>,
    scratch_home: Option<bool>,
    pub files: BTreeMap<String, Value>,
    authenticate: Option<String>,
    /// The id of the ACP mode in which the agent changes nothing, if that is not `plan`.
    read_only_mode: Option<String>,
    /// The agent's command that compacts its history, if that is not the script's, such as `/compress`.
    pub compact_command: Option<String>,
    client_tools: Option<bool>,
    /// By world tool: the name under which the MCP server lists it.
    rename: BTreeMap<String, String>,
    pub tool_names: Option<String>,
    pub tools: BTreeMap<String, ShortOr<String, ToolCall>>,
    /// By the script's tool: the agent's own that stands for it.
    pub wrapped_tools: BTreeMap<String, ShortOr<String, WrappedTool>>,
    pub code_tool: Option<CodeTool>,
    /// The call with which an agent in front hands each prompt on to the lead.
    pub router: Option<ToolCall>,
    /// The call with which the lead gives its answer.
    pub finish: Option<ToolCall>,
    pub helper: Option<ShortOr<NoHelper, Helper>>,
    pub side_requests: Vec<SideRequest>,
    /// Paths that the agent tries on the model's server to learn what kind it is.
    probed_paths: OneOrMany<String>,
    /// Patterns of the results in which the agent tells the model that a call went wrong.
    error_forms: OneOrMany<Pattern>,
    capabilities: BTreeMap<Capability, bool>,
    pub when_needed: BTreeMap<Capability, Extra>,
    /// Settings that `tune` may search.
    pub knobs: BTreeMap<String, Knob>,
    /// Values for knobs.
    settings: Config,
    /// Read twice: as a whole for its errors, and by key, so that it changes only what it names.
    policy: Policy,
    deadlines: Deadlines,
    pub expected_failures: BTreeMap<String, Option<ShortOr<String, ExpectedFailure>>>,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum NoHelper {
    None,
}

#[derive(Deserialize)]
struct PolicyKeys {
    #[serde(default)]
    policy: BTreeMap<String, serde::de::IgnoredAny>,
}

impl Layer {
    /// The file and all that it extends, the lowest first.
    pub fn stack(
        source: Source,
        folder: Option<&Path>,
        builtins: &'static Builtins,
    ) -> Result<Vec<Self>, FileError> {
        let mut layers = vec![Self::new(source, folder)?];
        while let Some(name) = layers[0].file.extends.clone() {
            let place = layers[0].place.join("extends");
            if layers.len() > MAX_EXTENDS {
                return Err(place.error(
                    format!("more than {MAX_EXTENDS} manifests extend one another"),
                    "remove the cycle",
                ));
            }
            let path = layers[0]
                .folder
                .as_ref()
                .map(|folder| folder.join(&name))
                .filter(|path| path.is_file());
            let below = match (path, builtins.manifests.get(&name)) {
                (Some(path), _) => Self::new(Source::read(&path)?, path.parent())?,
                (None, Some(source)) => Self::new(source, None)?,
                (None, None) => {
                    let cause = format!("`{name}` is neither a manifest file nor a built-in agent");
                    return Err(place.error(cause, suggest(&name, builtins.manifests.names())));
                }
            };
            layers.insert(0, below);
        }
        Ok(layers)
    }

    fn new(source: Source, folder: Option<&Path>) -> Result<Self, FileError> {
        let folder = folder.map(|folder| {
            if folder.as_os_str().is_empty() { Path::new(".") } else { folder }.to_owned()
        });
        let layer = Self { file: source.parse()?, place: Place::root(source), folder };
        validate::layer(&layer)?;
        Ok(layer)
    }

    pub fn lay_over(&self, manifest: &mut Manifest) -> Result<(), FileError> {
        let file = &self.file;
        manifest.name = file.name.clone().unwrap_or(std::mem::take(&mut manifest.name));
        if let Some(command) = &file.command {
            manifest.command.clone_from(command);
            manifest.folder = self.folder.clone().unwrap_or_else(|| ".".into());
            manifest.has_built_in_command = self.folder.is_none();
        }
        manifest.command.extend(file.args.iter().cloned());
        manifest.driver = file.driver.unwrap_or(manifest.driver);
        manifest
            .sources
            .extend(self.folder.as_ref().map(|_| self.place.source.name.clone().into()));
        manifest.pass_env.extend(file.pass_env.iter().cloned());
        manifest.offline = file.offline.unwrap_or(manifest.offline);
        patch_all(&mut manifest.env, &file.env);
        patch_all(&mut manifest.files, &file.files);
        manifest.scratch_home =
            file.scratch_home.unwrap_or(manifest.scratch_home) || !manifest.files.is_empty();
        manifest.authenticate = file.authenticate.clone().or(manifest.authenticate.take());
        manifest.read_only_mode = file.read_only_mode.clone().or(manifest.read_only_mode.take());
        manifest.compact_command = file.compact_command.clone().or(manifest.compact_command.take());
        manifest.client_tools = file.client_tools.unwrap_or(manifest.client_tools);
        manifest.knobs.extend(file.knobs.clone());
        manifest.settings.extend(file.settings.clone());
        manifest.rename.extend(file.rename.clone());
        manifest.tool_names = file.tool_names.clone().or(manifest.tool_names.take());
        manifest.tools.extend(file.tools.iter().map(|(name, call)| {
            (name.clone(), call.clone().or_from(|tool| ToolCall { tool, args: None }))
        }));
        manifest.wrapped_tools.extend(file.wrapped_tools.iter().map(|(name, own)| {
            (
                name.clone(),
                own.clone().or_from(|tool| WrappedTool { tool, args: None, gives: None }),
            )
        }));
        manifest.code_tool = file.code_tool.clone().or(manifest.code_tool.take());
        manifest.router = file.router.clone().or(manifest.router.take());
        manifest.finish = file.finish.clone().or(manifest.finish.take());
        manifest.resume = file.resume.clone().or(manifest.resume.take());
        if let Some(helper) = &file.helper {
            manifest.capabilities.insert(Capability::Helpers, matches!(helper, ShortOr::Long(_)));
            manifest.helper = helper.clone().or_from(|NoHelper::None| Helper::default());
        }
        manifest.side_requests.splice(..0, file.side_requests.iter().cloned());
        manifest.probed_paths.extend(file.probed_paths.iter().cloned());
        manifest.error_forms.extend(file.error_forms.iter().cloned());
        manifest.capabilities.extend(file.when_needed.keys().map(|capability| (*capability, true)));
        manifest.when_needed.extend(file.when_needed.clone());
        manifest.capabilities.extend(&file.capabilities);
        let Deadlines { start_up, turn, exit } = manifest.deadlines;
        let own = file.deadlines;
        manifest.deadlines = Deadlines {
            start_up: own.start_up.or(start_up),
            turn: own.turn.or(turn),
            exit: own.exit.or(exit),
        };
        for (scenario, failure) in file.expected_failures.clone() {
            match failure {
                Some(failure) => {
                    let failure = failure.or_from(|reason| ExpectedFailure {
                        reason,
                        checks: OneOrMany::default(),
                        harm: OneOrMany::default(),
                        harm_of: BTreeMap::new(),
                    });
                    manifest.expected_failures.insert(scenario, failure)
                }
                None => manifest.expected_failures.remove(&scenario),
            };
        }
        self.lay_policy_over(&mut manifest.policy)
    }

    fn lay_policy_over(&self, policy: &mut Policy) -> Result<(), FileError> {
        let (mut laid, own) = (json!(policy), json!(self.file.policy));
        for key in self.place.source.parse::<PolicyKeys>()?.policy.keys() {
            laid[key] = own[key].clone();
        }
        *policy = serde_json::from_value(laid).expect("both halves came from a policy");
        Ok(())
    }
}

/// A JSON merge patch (RFC 7386) for each entry: maps merge by key, and null removes.
pub fn patch_all(entries: &mut BTreeMap<String, Value>, patches: &BTreeMap<String, Value>) {
    for (name, patch) in patches {
        patch_one(entries.entry(name.clone()).or_default(), patch);
    }
    entries.retain(|_, value| !value.is_null());
}

fn patch_one(value: &mut Value, patch: &Value) {
    match (value.as_object_mut(), patch.as_object()) {
        (Some(fields), Some(patches)) => {
            for (key, patch) in patches {
                if patch.is_null() {
                    fields.remove(key);
                } else {
                    patch_one(fields.entry(key).or_insert(Value::Null), patch);
                }
            }
        }
        _ => value.clone_from(patch),
    }
}
