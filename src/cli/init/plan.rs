//! The changes to a project. All are worked out before any is made, so that an error changes nothing.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use tableread_base::text::printable;

use crate::cli::output;
use crate::error::{Cause, Problem, Stored};
use crate::{Error, Result, files};

#[derive(Default)]
pub struct Plan {
    changes: Vec<(String, Change)>,
    notes: Vec<String>,
}

enum Change {
    Keep,
    Create(String),
    Extend(String),
    CopyFrom(PathBuf),
}

pub fn exists(path: &str) -> bool {
    Path::new(path).symlink_metadata().is_ok()
}

/// `None` if there is no such file.
pub fn read(path: &str) -> Result<Option<String>> {
    match fs::read_to_string(path) {
        Ok(text) => Ok(Some(text)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(unreadable(path, error)),
    }
}

pub fn unreadable(path: &str, cause: impl Into<Cause>) -> Error {
    let (kind, path, cause) = (Stored::ProjectFile, path.into(), cause.into());
    Error::new(Problem::CannotRead { kind, path, cause })
}

impl Plan {
    /// Creates the file, unless it is there.
    pub fn add(&mut self, path: &str, text: String) {
        let change = if exists(path) { Change::Keep } else { Change::Create(text) };
        self.changes.push((path.to_owned(), change));
    }

    pub fn copy(&mut self, from: &Path, path: &str) {
        let change = if exists(path) { Change::Keep } else { Change::CopyFrom(from.to_owned()) };
        self.changes.push((path.to_owned(), change));
    }

    /// Gives the file a text that was made from its present one.
    pub fn extend(&mut self, path: &str, text: String) -> Result<()> {
        let change = match read(path)? {
            None => Change::Create(text),
            Some(old) if old.lines().eq(text.lines()) => Change::Keep,
            Some(old) => {
                let ending = if old.contains("\r\n") { "\r\n" } else { "\n" };
                let mark = if old.starts_with('\u{feff}') { "\u{feff}" } else { "" };
                let lines = text.trim_start_matches('\u{feff}').lines();
                Change::Extend(
                    mark.to_owned() + &String::from_iter(lines.flat_map(|line| [line, ending])),
                )
            }
        };
        self.changes.push((path.to_owned(), change));
        Ok(())
    }

    /// Appends the lines that the file lacks.
    pub fn add_lines(&mut self, path: &str, wanted: &[&str]) -> Result<()> {
        let old = read(path)?.unwrap_or_default();
        let mut lines: Vec<&str> = old.lines().collect();
        for line in wanted {
            if !lines.contains(line) {
                lines.push(line);
            }
        }
        self.extend(path, lines.join("\n") + "\n")
    }

    /// Something that the user has to know or do.
    pub fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }

    pub fn write_files(&self) -> Result<()> {
        for (name, change) in &self.changes {
            let path = Path::new(name);
            let verb = match change {
                Change::Keep => "kept",
                Change::Create(text) => files::write(path, text).map(|()| "wrote")?,
                Change::Extend(text) => files::write(path, text).map(|()| "added to")?,
                Change::CopyFrom(source) => files::copy(source, path).map(|()| "copied")?,
            };
            output::print(format!("{verb} {}\n", printable(name)));
        }
        Ok(())
    }

    pub fn print_notes(&self) {
        for note in &self.notes {
            output::print(format!("\nnote: {}\n", printable(note)));
        }
    }
}
