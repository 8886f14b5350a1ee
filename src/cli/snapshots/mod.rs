//! What `run` does with snapshots.

mod upkeep;

use std::fs;
use std::path::{Path, PathBuf};

use similar::TextDiff;
use tableread_check::CheckResult;
use tableread_script::project::Project;

pub use self::upkeep::{Arguments, execute};
use crate::suite::snapshot::{self, EXPRESSION, SOURCE, Snapshot};
use crate::{Outcome, Result, Verdict, files};

const DEFAULT_FOLDER: &str = "snapshots";
const DIFF_LINES: usize = 60;

pub struct Snapshots {
    pub folder: PathBuf,
    pub update: bool,
}

/// The one that the command line names, else the project's.
pub fn folder(named: Option<PathBuf>, project: &Project) -> PathBuf {
    let own = project.snapshots.as_deref().unwrap_or(Path::new(DEFAULT_FOLDER));
    named.unwrap_or_else(|| project.folder().join(own))
}

impl Snapshots {
    /// Compares or updates. A mismatch fails the run.
    pub fn apply(&self, outcome: &mut Outcome) -> Result<()> {
        let Some(path) = snapshot::path_of(outcome, &self.folder) else { return Ok(()) };
        let (stored, pending) = (Snapshot::read_own(&path)?, path.with_extension("snap.new"));
        let (result, new) = (&mut outcome.result, outcome.transcript.trim_end());
        let header = format!("---\nsource: {SOURCE}\nexpression: {EXPRESSION}\n---\n");
        if stored.as_ref().is_some_and(|stored| stored.holds(new)) {
            result.checks.push(CheckResult::new("snapshot", Verdict::Pass, "held"));
        } else if self.update {
            let kept = stored.map(|stored| stored.header).filter(|header| !header.is_empty());
            files::write(&path, &format!("{}{new}\n", kept.unwrap_or(header)))?;
            result.notes.push(format!("wrote {}", path.display()));
        } else {
            if !is_ci() {
                files::write(&pending, &format!("{header}{new}\n"))?;
            }
            result.fail(mismatch(&path, stored, new));
            return Ok(());
        }
        // There usually is none.
        let _ = fs::remove_file(pending);
        Ok(())
    }
}

/// As insta tells it.
fn is_ci() -> bool {
    match std::env::var("CI") {
        Ok(value) => !matches!(value.as_str(), "false" | "0" | ""),
        Err(_) => std::env::var_os("TF_BUILD").is_some(),
    }
}

fn diff(old: &str, new: &str) -> String {
    TextDiff::from_lines(&format!("{old}\n"), &format!("{new}\n"))
        .unified_diff()
        .context_radius(2)
        .to_string()
}

fn mismatch(path: &Path, stored: Option<Snapshot>, new: &str) -> CheckResult {
    let state = if stored.is_some() { "differs from this run" } else { "is missing" };
    let diff = stored.map(|stored| diff(&stored.body, new));
    let help = "if the change is intended, run again with --update-snapshots, or take what this run left outside CI with `tableread snapshots accept`.";
    CheckResult {
        evidence: diff.unwrap_or_default().lines().take(DIFF_LINES).map(String::from).collect(),
        help: Some(help.to_owned()),
        ..CheckResult::new("snapshot", Verdict::Fail, format!("{} {state}", path.display()))
    }
}
