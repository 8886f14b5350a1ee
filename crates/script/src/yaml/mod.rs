//! The one YAML loader: text to a bounded tree, and the tree to typed values.

mod compact;
#[cfg(test)]
mod differential;
mod error;
mod events;
mod extract;
mod json;
mod params;
mod reader;
mod scalar;
mod syntax;
mod tag_comma;
#[cfg(test)]
mod tests;
mod tree;
mod typed;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use serde::de::DeserializeOwned;

pub use error::{FileError, suggest};
pub use params::Params;

const MAX_BYTES: usize = 4 << 20;

/// A file's text, under the name by which errors refer to it.
#[derive(Clone)]
pub struct Source {
    pub name: String,
    pub(super) text: String,
    /// What `{{ params.NAME }}` stands for.
    pub params: Params,
    /// Kept from the first time that a line is asked for. None if the text does not load.
    tree: Arc<OnceLock<Option<tree::Node>>>,
}

/// Every place in a file holds its source, so the text would be shown many times over.
impl std::fmt::Debug for Source {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut shown = formatter.debug_struct("Source");
        shown.field("name", &self.name).field("params", &self.params).finish_non_exhaustive()
    }
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        let mut text: String = text.into();
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        Self { name: name.into(), text, params: Params::new(), tree: Arc::default() }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn read(path: &Path) -> Result<Self, FileError> {
        let unread = Self::new(path.display().to_string(), "");
        let bytes = read_bounded(path).map_err(|error| {
            unread.error_on(
                None,
                format!("cannot read the file: {error}"),
                "give the path of a readable YAML file",
            )
        })?;
        unread.refuse_oversize(bytes.len())?;
        let text = String::from_utf8(bytes).map_err(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let lossy = Self::new(&unread.name, String::from_utf8_lossy(error.as_bytes()));
            lossy.error_on(
                Some(line_after(valid)),
                "the file is not UTF-8 text",
                "save it as UTF-8",
            )
        })?;
        Ok(Self::new(unread.name, text))
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, FileError> {
        let root = syntax::read(self)?;
        T::deserialize(&root).map_err(|fault| self.blame(fault, root.line))
    }

    /// Parses with the params filled in. The file's own `params` are the defaults.
    pub fn parse_with_params<T: DeserializeOwned>(&mut self) -> Result<T, FileError> {
        let mut root = syntax::read(self)?;
        let filled = params::fill(&mut root, &mut self.params);
        filled.and_then(|()| T::deserialize(&root)).map_err(|fault| self.blame(fault, root.line))
    }

    fn blame(&self, fault: error::Fault, otherwise: tree::Line) -> FileError {
        self.error_on(Some(fault.at.unwrap_or(otherwise)), fault.cause, fault.help)
    }

    /// The line of the deepest node of `path` (keys and list indexes) that exists, or 1.
    pub fn line(&self, path: &[&str]) -> usize {
        let root = self.tree.get_or_init(|| syntax::read(self).ok());
        root.as_ref().and_then(|root| root.deepest(path)).unwrap_or(1)
    }

    pub fn error(
        &self,
        path: &[&str],
        cause: impl Into<String>,
        help: impl Into<String>,
    ) -> FileError {
        self.error_on(Some(self.line(path)), cause, help)
    }

    fn error_on(
        &self,
        line: Option<usize>,
        cause: impl Into<String>,
        help: impl Into<String>,
    ) -> FileError {
        let quote = line.map(|line| self.text_of(line)).unwrap_or_default();
        FileError::new(&self.name, line, quote, &cause.into(), &help.into())
    }

    fn text_of(&self, line: usize) -> &str {
        self.text.lines().nth(line.saturating_sub(1)).unwrap_or_default()
    }

    fn refuse_oversize(&self, bytes: usize) -> Result<(), FileError> {
        if bytes <= MAX_BYTES {
            return Ok(());
        }
        Err(self.error_on(
            None,
            format!("the file is larger than {} MiB", MAX_BYTES >> 20),
            "split it into smaller files",
        ))
    }
}

pub fn write(value: &impl serde::Serialize) -> String {
    serde_yaml::to_string(value).expect("a script has only text keys")
}

fn read_bounded(path: &Path) -> io::Result<Vec<u8>> {
    // Opening a pipe would wait for its writer without a deadline.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The line on which whatever follows `start` stands.
fn line_after(start: &[u8]) -> usize {
    start.split(|&byte| byte == b'\n').count()
}
