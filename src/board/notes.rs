//! Which note covers which result.

use std::path::{Path, PathBuf};

use tableread_report::ScenarioResult;
use tableread_script::notes::{CauseNote, Notes};
use tableread_script::yaml::Source;

use super::{Column, Failure};
use crate::error::{BoardProblem, Problem};
use crate::suite::folder;
use crate::{Error, Result, builtin};

/// What notes call the play that is no path and no control.
const MAIN_PLAY: &str = "main";

/// Each path is a file, or a folder of them.
pub fn read(paths: &[PathBuf]) -> Result<Vec<Notes>> {
    let mut all: Vec<(String, Notes)> = Vec::new();
    for path in paths {
        for file in files_at(path)? {
            let (name, notes) = (file.display().to_string(), Notes::parse(Source::read(&file)?)?);
            if let Some((first, _)) = all.iter().find(|(_, known)| known.agent == notes.agent) {
                let (files, agent) = ([first.clone(), name], notes.agent);
                return Err(BoardProblem::TwoNotes { files, agent }.into());
            }
            all.push((name, notes));
        }
    }
    Ok(all.into_iter().map(|(_, notes)| notes).collect())
}

fn files_at(path: &Path) -> Result<Vec<PathBuf>> {
    let inside = folder::kit_files(path)?;
    if path.is_dir() && inside.is_empty() {
        return Err(Error::new(Problem::NoYaml(path.to_owned())));
    }
    Ok(if inside.is_empty() { vec![path.to_owned()] } else { inside })
}

pub fn cause<'a>(notes: &'a Notes, failure: Failure) -> Option<&'a CauseNote> {
    notes.findings.iter().find(|note| covers(&note.scenarios, &note.checks, &note.plays, failure))
}

pub fn adapter_of<'a>(notes: &'a Notes, failure: Failure) -> Option<&'a str> {
    let mut all = notes.adapter.iter();
    all.find(|note| covers(&note.scenarios, &note.checks, &note.plays, failure))
        .map(|note| note.why.as_str())
}

/// Whatever the verdict.
pub fn adapter_of_all<'a>(notes: &'a Notes, result: &ScenarioResult) -> Option<&'a str> {
    let whole = notes.adapter.iter().filter(|note| note.checks.is_empty() && note.plays.is_empty());
    whole
        .filter(|note| note.scenarios.iter().any(|name| selects(name, &result.scenario)))
        .map(|note| note.why.as_str())
        .next()
}

fn covers(scenarios: &[String], checks: &[String], plays: &[String], failure: Failure) -> bool {
    let allows = |names: &[String], own: &str| names.is_empty() || names.iter().any(|it| it == own);
    scenarios.iter().any(|name| selects(name, &failure.result.scenario))
        && allows(checks, &failure.check.check)
        && allows(plays, failure.play().unwrap_or(MAIN_PLAY))
}

fn selects(name: &str, scenario: &str) -> bool {
    name == builtin::ALL
        || scenario.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// A line for each name in the notes that no longer fits the results, or never did.
pub fn stale(column: &Column) -> Vec<String> {
    let Some(notes) = column.notes else { return Vec::new() };
    let was_run = |name: &str| column.cells.iter().any(|cell| selects(name, &cell.result.scenario));
    let is_unknown = |name: &str| !was_run(name) && !builtin::is_selector(name);
    let mut lines = Vec::new();
    for (index, note) in notes.findings.iter().enumerate() {
        let is_own = |known: &CauseNote| std::ptr::eq(known, note);
        let finding = column.findings.iter().find(|finding| finding.note.is_some_and(is_own));
        let failing = finding.map(super::Finding::scenarios).unwrap_or_default();
        for name in note.scenarios.iter() {
            let is_used = failing.iter().any(|scenario| selects(name, scenario));
            if is_unknown(name) || was_run(name) && !is_used {
                let place = notes.place.join("findings").join(index);
                lines.push(format!("{place}: this finding covers no failure of `{name}`"));
            }
        }
    }
    for (index, note) in notes.adapter.iter().enumerate() {
        for name in note.scenarios.iter().filter(|name| is_unknown(name)) {
            let place = notes.place.join("adapter").join(index);
            lines.push(format!("{place}: there is no scenario or group `{name}`"));
        }
    }
    lines
}
