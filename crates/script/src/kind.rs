//! The kinds of YAML file, and how to tell them apart.

use std::collections::HashMap;
use std::path::Path;

use serde::de::IgnoredAny;

use super::yaml::{FileError, Source};

pub const PROJECT_FILES: [&str; 2] = ["tableread.yaml", "tableread.yml"];
pub const SCENARIO_KEYS: &[&str] = &["model", "user", "expect", "include"];
const WORLD_KEYS: &[&str] = &["tools", "state", "store", "results", "server"];
const MANIFEST_KEYS: &[&str] = &[
    "args",
    "capabilities",
    "deadlines",
    "env",
    "expected_failures",
    "helper",
    "knobs",
    "offline",
    "pass_env",
    "policy",
    "rename",
    "settings",
    "when_needed",
];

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
}

impl Kind {
    /// A file that is not clearly something else is a scenario, so that a typo cannot hide one.
    pub fn of(source: &Source) -> Result<Self, FileError> {
        let keys: HashMap<String, IgnoredAny> = source.parse()?;
        let has_any = |names: &[&str]| names.iter().any(|name| keys.contains_key(*name));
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
        } else if has_any(MANIFEST_KEYS)
            || has_any(&["extends", "files"]) && !has_any(WORLD_KEYS)
            || keys.keys().any(|key| is_near(key, "command", 2))
        {
            Self::Manifest
        } else if has_any(WORLD_KEYS) {
            Self::World
        } else {
            Self::Scenario
        })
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
        }
    }
}

fn is_near(key: &str, name: &str, edits: usize) -> bool {
    key.len() < 2 * name.len() && strsim::osa_distance(key, name) <= edits
}
