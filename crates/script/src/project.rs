//! `tableread.yaml`: what `tableread run` does in a folder when it is told nothing.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;

use super::kind::PROJECT_FILE;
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
}

impl Project {
    /// The project in the current folder, or the defaults.
    pub fn current() -> Result<Self, FileError> {
        let path = Path::new(PROJECT_FILE);
        if path.exists() { Source::read(path)?.parse() } else { Ok(Self::default()) }
    }
}
