//! `tableread.yaml`: what `tableread run` does in and below a folder when it is told nothing.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;

use super::manifest::PassEnv;
use super::shape::{FormatVersion, OneOrMany};
use super::yaml::{FileError, Source};

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Project {
    #[serde(rename = "version")]
    _version: FormatVersion,
    /// A manifest file or a built-in manifest.
    pub agent: Option<String>,
    /// Selectors.
    pub scenarios: OneOrMany<String>,
    pub snapshots: Option<PathBuf>,
    /// Leaves out the built-in scenarios that came after this version of the suite.
    pub suite: Option<u32>,
    /// Variables of the caller that agents and commands get, beyond those that programs need.
    pub pass_env: OneOrMany<PassEnv>,
    /// `None` for the defaults.
    #[serde(skip)]
    pub file: Option<PathBuf>,
}

impl Project {
    pub fn read(path: &Path) -> Result<Self, FileError> {
        Ok(Self { file: Some(path.to_owned()), ..Source::read(path)?.parse()? })
    }

    /// What its paths are relative to.
    pub fn folder(&self) -> &Path {
        self.file.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
    }
}
