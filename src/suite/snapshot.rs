//! A snapshot's file. It is in insta's format, so that a `Suite` and the command line share it.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::error::{Problem, Stored};
use crate::{Error, Outcome, Result, Verdict};

/// What the header says of a snapshot that the kit wrote. Any other test's names its source file.
pub const SOURCE: &str = "tableread";
pub const EXPRESSION: &str = "transcript";

pub struct Snapshot {
    /// With both its `---` lines. Empty if the file has none.
    pub header: String,
    pub body: String,
}

impl Snapshot {
    /// `None` if there is no such file.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        let text = match fs::read_to_string(path) {
            Ok(text) => text,
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            Err(error) => {
                let (kind, path, cause) = (Stored::Snapshot, path.to_owned(), error.into());
                return Err(Error::new(Problem::CannotRead { kind, path, cause }));
            }
        };
        // Editors add and strip white space at the ends of lines.
        let lines = text.trim_start_matches('\u{feff}').trim_start().lines();
        let text: String = lines.flat_map(|line| [line.trim_end(), "\n"]).collect();
        let end = text.find("\n---\n").filter(|_| text.starts_with("---\n"));
        let (header, body) = text.split_at(end.map_or(0, |end| end + "\n---\n".len()));
        Ok(Some(Self { header: header.to_owned(), body: body.trim_end().to_owned() }))
    }

    /// The one that a transcript is compared with, and may replace.
    pub fn read_own(path: &Path) -> Result<Option<Self>> {
        let stored = Self::read(path)?;
        // A test may assert on a transcript itself, and share the file with the command line.
        let is_foreign = stored.as_ref().is_some_and(|stored| {
            !stored.header.is_empty() && !stored.is_the_kits() && !stored.is_transcript()
        });
        if is_foreign {
            Err(Error::new(Problem::ForeignSnapshot(path.to_owned())))
        } else {
            Ok(stored)
        }
    }

    pub fn is_the_kits(&self) -> bool {
        self.header.lines().any(|line| line.strip_prefix("source: ") == Some(SOURCE))
    }

    fn is_transcript(&self) -> bool {
        self.body.starts_with("format: ") && self.body.contains("\nscenario: ")
    }

    pub fn holds(&self, transcript: &str) -> bool {
        self.body.lines().eq(transcript.trim_end().lines().map(str::trim_end))
    }
}

/// Where an outcome's snapshot is. A run that fell short has none, so no update can turn it green.
pub fn path_of(outcome: &Outcome, folder: &Path) -> Option<PathBuf> {
    let result = &outcome.result;
    let path = folder.join(&result.agent).join(format!("{}.snap", result.scenario));
    (result.verdict == Verdict::Pass || result.expected).then_some(path)
}
