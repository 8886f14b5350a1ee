//! YAML files as typed scenarios, worlds and manifests.

pub mod attachment;
pub mod builtin;
pub mod expectation;
pub mod files;
pub mod harm;
pub mod kind;
pub mod manifest;
pub mod notes;
pub mod project;
pub mod role;
pub mod scenario;
mod scenario_file;
mod server;
pub mod service;
pub mod shape;
pub mod step;
pub mod template;
pub mod user;
mod validate;
mod wire;
pub mod world;
pub mod yaml;

use std::sync::Arc;

use yaml::{FileError, Source};

/// A node of a file. Its line is looked up only when something is reported about it.
#[derive(Debug, Clone)]
pub struct Place {
    source: Arc<Source>,
    path: Vec<String>,
}

impl Place {
    pub fn root(source: Source) -> Self {
        Self { source: Arc::new(source), path: Vec::new() }
    }

    pub fn join(&self, key: impl ToString) -> Self {
        let mut place = self.clone();
        place.path.push(key.to_string());
        place
    }

    pub fn error(&self, cause: impl Into<String>, help: impl Into<String>) -> FileError {
        self.source.error(&self.keys(), cause, help)
    }

    /// The whole file.
    pub fn text(&self) -> &str {
        &self.source.text
    }

    fn keys(&self) -> Vec<&str> {
        self.path.iter().map(String::as_str).collect()
    }
}

impl Default for Place {
    fn default() -> Self {
        Self::root(Source::new("", ""))
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.source.name, self.source.line(&self.keys()))
    }
}
