//! Snapshots in insta's format, so that `cargo insta review` and this command line share them.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use similar::TextDiff;

use crate::error::{Problem, Stored};
use crate::files;
use crate::{Error, Outcome, Result, Verdict};
use tableread_check::CheckResult;

const HEADER: &str = "---\nsource: tableread\nexpression: transcript\n---\n";
const DIFF_LINES: usize = 60;

pub struct Snapshots {
    pub folder: PathBuf,
    pub update: bool,
}

impl Snapshots {
    /// Compares or updates. A run that fell short is never stored, and a mismatch fails it.
    pub fn apply(&self, outcome: &mut Outcome) -> Result<()> {
        let result = &mut outcome.result;
        if result.verdict != Verdict::Pass && !result.expected {
            return Ok(());
        }
        let path = self.folder.join(&result.agent).join(format!("{}.snap", result.scenario));
        let pending = path.with_extension("snap.new");
        let stored = read(&path)?;
        let (header, old) = stored.as_deref().map_or((HEADER, None), |text| {
            let (header, body) = split(text);
            (header, Some(body))
        });
        let new = outcome.transcript.trim_end();
        if old.is_some_and(|old| old.lines().eq(new.lines().map(str::trim_end))) {
            result.checks.push(CheckResult::new("snapshot", Verdict::Pass, "held"));
        } else if self.update {
            files::write(&path, &format!("{header}{new}\n"))?;
            result.notes.push(format!("wrote {}", path.display()));
        } else {
            if std::env::var_os("CI").is_none() {
                files::write(&pending, &format!("{header}{new}\n"))?;
            }
            result.fail(mismatch(&path, old, new));
            return Ok(());
        }
        // There usually is none.
        let _ = fs::remove_file(pending);
        Ok(())
    }
}

fn read(path: &Path) -> Result<Option<String>> {
    match fs::read_to_string(path) {
        Ok(text) => {
            // Editors add and strip white space at the ends of lines.
            let lines = text.trim_start_matches('\u{feff}').trim_start().lines();
            Ok(Some(lines.flat_map(|line| [line.trim_end(), "\n"]).collect()))
        }
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(Error::new(Problem::CannotRead {
            kind: Stored::Snapshot,
            path: path.to_owned(),
            cause: error.into(),
        })),
    }
}

fn split(text: &str) -> (&str, &str) {
    match text.find("\n---\n").filter(|_| text.starts_with("---\n")) {
        Some(end) => (&text[..end + 5], text[end + 5..].trim_end()),
        None => (HEADER, text.trim_end()),
    }
}

/// A snapshot's transcript, if the file exists.
#[cfg(feature = "cli")]
pub fn stored(path: &Path) -> Result<Option<String>> {
    Ok(read(path)?.map(|text| split(&text).1.to_owned()))
}

pub fn diff(old: &str, new: &str) -> String {
    TextDiff::from_lines(&format!("{old}\n"), &format!("{new}\n"))
        .unified_diff()
        .context_radius(2)
        .to_string()
}

fn mismatch(path: &Path, old: Option<&str>, new: &str) -> CheckResult {
    let state = if old.is_some() { "differs from this run" } else { "is missing" };
    let diff = old.map(|old| diff(old, new));
    CheckResult {
        evidence: diff.unwrap_or_default().lines().take(DIFF_LINES).map(String::from).collect(),
        help: Some(
            "if the change is intended, run again with --update-snapshots, or INSTA_UPDATE=always under `cargo test`."
                .to_owned(),
        ),
        ..CheckResult::new("snapshot", Verdict::Fail, format!("{} {state}", path.display()))
    }
}
