//! `tableread snapshots`. A folder may hold other tests' snapshots too, which it leaves alone.

use std::collections::HashSet;
use std::fs;
use std::io::{IsTerminal, stdin};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::cli::{Exit, output, project};
use crate::error::Problem;
use crate::suite::select;
use crate::suite::snapshot::Snapshot;
use crate::{Error, Result};
use tableread_base::text::{counted, printable};
use tableread_script::project::Project;

const PENDING: &str = ".snap.new";

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
    /// The folder of snapshots [default: the project's, else snapshots]
    #[arg(long, value_name = "DIR", global = true)]
    snapshots: Option<PathBuf>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Show the diff of each pending snapshot and, on a terminal, ask what to do with it
    Review(Pending),
    /// Put pending snapshots in the place of the stored ones
    Accept(Pending),
    /// Delete pending snapshots
    Reject(Pending),
    /// List the snapshots that belong to no scenario, and exit with 1 if any are left
    Orphans {
        /// The scenarios that are in use, besides the project's
        #[arg(value_name = "SELECTOR")]
        selectors: Vec<String>,
        /// Delete them
        #[arg(long)]
        delete: bool,
    },
}

#[derive(clap::Args)]
struct Pending {
    /// Only those of the scenarios with this name prefix
    #[arg(default_value = "", hide_default_value = true)]
    scenario: String,
}

pub fn execute(arguments: Arguments) -> Result<Exit> {
    let project = project::find()?;
    let folder = super::folder(arguments.snapshots, &project);
    let (only, settle): (_, fn(&Path) -> Result<bool>) = match arguments.action {
        Action::Review(only) => (only, review),
        Action::Accept(only) => (only, accept),
        Action::Reject(only) => (only, delete),
        Action::Orphans { selectors, delete } => {
            return orphans(&folder, selectors, &project, delete);
        }
    };
    let (mut pending, mut left) = (files(&folder, PENDING)?, 0);
    pending.retain(|(_, scenario)| scenario.starts_with(&only.scenario));
    if pending.is_empty() && !only.scenario.is_empty() {
        return Err(Error::new(Problem::NoPendingSnapshot(only.scenario)));
    }
    for (path, _) in &pending {
        left += usize::from(!settle(path)?);
    }
    output::print(format!("{} left\n", counted(left, "pending snapshot")));
    Ok(if left > 0 { Exit::FellShort } else { Exit::Success })
}

/// Whether it is settled.
fn review(pending: &Path) -> Result<bool> {
    let [old, new] = [Snapshot::read(&pending.with_extension(""))?, Snapshot::read(pending)?]
        .map(|snapshot| snapshot.map(|snapshot| snapshot.body).unwrap_or_default());
    output::print(format!("{}\n", shown(pending)));
    super::diff(&old, &new)
        .lines()
        .for_each(|line| output::print(format!("  {}\n", printable(line))));
    if !stdin().is_terminal() {
        return Ok(false);
    }
    output::print("[a]ccept, [r]eject or [s]kip? ");
    match stdin().lines().next().and_then(Result::ok).as_deref().map(str::trim) {
        Some("a" | "accept") => accept(pending),
        Some("r" | "reject") => delete(pending),
        _ => Ok(false),
    }
}

fn accept(pending: &Path) -> Result<bool> {
    let stored = pending.with_extension("");
    Snapshot::read_own(&stored)?;
    // Not a rename, which would lose the stored file's mode, or the link that it is.
    if let Some(Snapshot { header, body }) = Snapshot::read(pending)? {
        let header: String =
            header.split_inclusive('\n').filter(|line| !is_only_for_review(line)).collect();
        crate::files::write(&stored, &format!("{header}{body}\n"))?;
    }
    done("accepted", pending, fs::remove_file(pending))
}

/// insta drops this line when it accepts.
fn is_only_for_review(line: &str) -> bool {
    line.starts_with("assertion_line: ")
}

fn delete(path: &Path) -> Result<bool> {
    done("deleted", path, fs::remove_file(path))
}

fn done(what: &str, path: &Path, outcome: std::io::Result<()>) -> Result<bool> {
    outcome.map_err(|error| {
        Error::new(Problem::CannotChange { path: path.to_owned(), cause: error })
    })?;
    output::print(format!("{what} {}\n", shown(path)));
    Ok(true)
}

fn orphans(
    folder: &Path,
    selectors: Vec<String>,
    project: &Project,
    deletes: bool,
) -> Result<Exit> {
    if selectors.is_empty() && project.scenarios.is_empty() {
        return Err(Error::new(Problem::NoScenariosNamed));
    }
    let mut scenarios = select::scenarios(&selectors, Path::new(""), project.suite)?;
    scenarios.extend(select::scenarios(&project.scenarios, project.folder(), project.suite)?);
    let names: HashSet<&str> = scenarios.iter().map(|scenario| scenario.name()).collect();
    let mut orphans = files(folder, ".snap")?;
    orphans.retain(|(_, scenario)| !names.contains(scenario.as_str()));
    for (path, _) in &orphans {
        if deletes {
            delete(path)?;
        } else {
            output::print(format!("{}\n", shown(path)));
        }
    }
    let fate = if deletes && !orphans.is_empty() { " deleted" } else { "" };
    output::print(format!("{}{fate}\n", counted(orphans.len(), "orphan")));
    Ok(if orphans.is_empty() || deletes { Exit::Success } else { Exit::FellShort })
}

/// Each `AGENT/SCENARIO` and `ending` under the folder that the kit wrote, with its scenario's name.
fn files(folder: &Path, ending: &str) -> Result<Vec<(PathBuf, String)>> {
    let mut found = Vec::new();
    for entry in WalkDir::new(folder).min_depth(2).sort_by_file_name() {
        let path = entry
            .map_err(|error| Error::new(Problem::CannotListSnapshots(error.into())))?
            .into_path();
        let inner: PathBuf = path.strip_prefix(folder).unwrap_or(&path).iter().skip(1).collect();
        if let Some(scenario) = inner.to_string_lossy().strip_suffix(ending)
            && path.is_file()
            && Snapshot::read(&path).ok().flatten().is_some_and(|stored| stored.is_the_kits())
        {
            found.push((path.clone(), scenario.to_owned()));
        }
    }
    Ok(found)
}

fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}
