//! The kinds of YAML file, and how to tell them apart.

use std::collections::HashMap;
use std::path::Path;
use std::sync::LazyLock;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::builtin::Builtins;
use super::manifest::ManifestFile;
use super::yaml::{FileError, Source};

pub const PROJECT_FILES: [&str; 2] = ["tableread.yaml", "tableread.yml"];
pub const SCENARIO_KEYS: &[&str] = &["model", "user", "expect", "include"];
/// How far `extends` is followed. It also ends a cycle, which the loader then reports.
const MAX_EXTENDS: usize = 16;

static MANIFEST_KEYS: LazyLock<Vec<String>> = LazyLock::new(|| Kind::Manifest.keys());
static WORLD_KEYS: LazyLock<Vec<String>> = LazyLock::new(|| Kind::World.keys());
static ALL_SCENARIO_KEYS: LazyLock<Vec<String>> = LazyLock::new(|| Kind::Scenario.keys());

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Kind {
    Scenario,
    /// A script for `serve`
    Script,
    Fragment,
    World,
    Manifest,
    Project,
    /// Notes for `compare`
    Notes,
}

#[derive(Deserialize)]
struct Extending {
    extends: String,
}

impl Kind {
    /// A file that is not clearly something else is a scenario, so that a typo cannot hide one.
    pub fn of(source: &Source, builtins: &'static Builtins) -> Result<Self, FileError> {
        Self::at_depth(source, builtins, 0)
    }

    fn at_depth(
        source: &Source,
        builtins: &'static Builtins,
        depth: usize,
    ) -> Result<Self, FileError> {
        let keys: HashMap<String, IgnoredAny> = source.parse()?;
        let has_any = |names: &[&str]| names.iter().any(|name| keys.contains_key(*name));
        let has_key = |own: &[String], others: &[&Vec<String>]| {
            let is_its_own = |key| others.iter().all(|other| !other.contains(key));
            keys.keys().any(|key| own.contains(key) && is_its_own(key))
        };
        Ok(if has_any(&["fragment"]) && !has_any(&["user"]) {
            Self::Fragment
        } else if has_any(&["model"])
            && !keys.keys().any(|key| ["user", "world"].iter().any(|name| is_near(key, name, 1)))
        {
            Self::Script
        } else if has_any(SCENARIO_KEYS) {
            Self::Scenario
        } else if PROJECT_FILES.iter().any(|name| Path::new(&source.name).ends_with(name)) {
            Self::Project
        } else if has_any(&["agent"]) && has_any(&["findings", "adapter", "title"]) {
            Self::Notes
        } else if has_key(&MANIFEST_KEYS, &[&WORLD_KEYS, &ALL_SCENARIO_KEYS])
            || keys.keys().any(|key| is_near(key, "command", 2))
        {
            Self::Manifest
        } else if has_key(&WORLD_KEYS, &[&MANIFEST_KEYS, &ALL_SCENARIO_KEYS]) {
            Self::World
        } else if !has_key(&WORLD_KEYS, &[&ALL_SCENARIO_KEYS]) {
            Self::Scenario
        } else if let Some(kind) = Self::extended_by(source, builtins, depth) {
            kind
        } else if has_any(&["tools"])
            && !(has_any(&["extends"]) && source.parse::<ManifestFile>().is_ok())
        {
            // Both kinds have `tools`, but in different shapes.
            Self::World
        } else {
            Self::Manifest
        })
    }

    /// The kind of what a file extends, if that is a manifest or a world and not both, as `ops` is.
    fn extended_by(source: &Source, builtins: &'static Builtins, depth: usize) -> Option<Self> {
        let name = source.parse::<Extending>().ok().filter(|_| depth < MAX_EXTENDS)?.extends;
        let path = Path::new(&source.name).with_file_name(&name);
        if path.is_file() {
            let kind = Self::at_depth(&Source::read(&path).ok()?, builtins, depth + 1).ok();
            return kind.filter(|kind| matches!(kind, Self::Manifest | Self::World));
        }
        match (builtins.manifests.get(&name), builtins.worlds.get(&name)) {
            (Some(_), None) => Some(Self::Manifest),
            (None, Some(_)) => Some(Self::World),
            _ => None,
        }
    }

    /// Those at the top of such a file.
    fn keys(self) -> Vec<String> {
        let schema = self.json_schema();
        let properties = schema.get("properties").and_then(|properties| properties.as_object());
        properties.into_iter().flatten().map(|(key, _)| key.clone()).collect()
    }

    /// For editors. The loader also takes a number for text, and a param for anything.
    pub fn json_schema(self) -> schemars::Schema {
        let generator = schemars::generate::SchemaSettings::draft07().into_generator();
        match self {
            Self::Scenario | Self::Script => {
                generator.into_root_schema_for::<super::scenario_file::ScenarioFile>()
            }
            Self::Fragment => {
                generator.into_root_schema_for::<super::scenario_file::FragmentFile>()
            }
            Self::World => generator.into_root_schema_for::<super::world::WorldFile>(),
            Self::Manifest => generator.into_root_schema_for::<super::manifest::ManifestFile>(),
            Self::Project => generator.into_root_schema_for::<super::project::Project>(),
            Self::Notes => generator.into_root_schema_for::<super::notes::Notes>(),
        }
    }
}

fn is_near(key: &str, name: &str, edits: usize) -> bool {
    key.len() < 2 * name.len() && strsim::osa_distance(key, name) <= edits
}
