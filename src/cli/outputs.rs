//! Keeps what a command writes away from what the user wrote.

use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use tableread_os::FileId;
use tableread_script::manifest::Manifest;

use super::lint;
use crate::document::Report;
use crate::error::Problem;
use crate::tune::bank;
use crate::{Error, Result, files};

/// An option, and the file that it names.
pub type Output<'a> = (&'static str, &'a Path);

/// Parses the name of a report.
pub fn report_path(text: &str) -> Result<PathBuf, &'static str> {
    if [".yaml", ".yml", ".snap"].iter().any(|ending| text.ends_with(ending)) {
        return Err("a report would replace this YAML file or snapshot; name one of its own");
    }
    Ok(text.into())
}

/// Parses the name of a manifest to write. Without the ending, it is likelier a selector.
pub fn manifest_path(text: &str) -> Result<PathBuf, &'static str> {
    if text.ends_with(".yaml") || text.ends_with(".yml") {
        return Ok(text.into());
    }
    Err("expected a file whose name ends in .yaml or .yml; if this is none, put the option last")
}

/// The files that make up an agent: its manifests, and those that its command names.
pub fn inputs_of(manifest: &Manifest) -> Vec<PathBuf> {
    [files::named_in(&manifest.command, &manifest.folder), manifest.sources.clone()].concat()
}

/// Refuses an output that is an input, a bank or another output.
pub fn keep_apart(outputs: &[Output], inputs: &[PathBuf]) -> Result<()> {
    let replacing: Vec<&Output> =
        outputs.iter().filter(|(_, path)| !files::is_shared(path)).collect();
    for (index, &&(option, path)) in replacing.iter().enumerate() {
        if let Some((other, _)) = replacing[..index].iter().find(|(_, other)| is_same(path, other))
        {
            let (options, path) = ([*other, option], path.to_owned());
            return Err(Error::new(Problem::SameOutput { options, path }));
        }
        if inputs.iter().any(|input| is_same(path, input)) {
            return Err(would_replace(option, path, "an input of this command"));
        }
        if start_of(path).starts_with(bank::MARK) {
            return Err(would_replace(option, path, "a bank"));
        }
    }
    Ok(())
}

/// Refuses a report in the place of a scenario, as when `--json` takes a word meant as a selector.
pub fn spare_a_scenario((option, path): Output) -> Result<()> {
    if !files::is_shared(path) && lint::kind_of(path).is_ok() {
        return Err(would_replace(option, path, "a scenario or another file of the kit's"));
    }
    Ok(())
}

/// Refuses an output that is the report of a run, which may have taken hours, as after `--html *.json`.
pub fn spare_a_run((option, path): Output) -> Result<()> {
    let report = Some(path).filter(|path| !files::is_shared(path)).map(Report::read);
    match report {
        Some(Ok(report)) if option != "--json" || !report.is_joined => {
            Err(would_replace(option, path, "the report of a run"))
        }
        _ => Ok(()),
    }
}

pub fn would_replace(option: &'static str, path: &Path, what: &'static str) -> Error {
    Error::new(Problem::WouldReplace { option, path: path.to_owned(), what })
}

/// Enough of a file to tell what it is. Empty if there is none.
pub fn start_of(path: &Path) -> String {
    let mut start = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(1024).read_to_end(&mut start));
    String::from_utf8_lossy(&start).trim_start_matches('\u{feff}').to_owned()
}

/// Neither need exist yet.
pub fn is_same(one: &Path, other: &Path) -> bool {
    FileId::at(one).is_some_and(|id| Some(id) == FileId::at(other)) || real(one) == real(other)
}

/// Absolute, and with no link in as much of it as exists.
pub fn real(path: &Path) -> PathBuf {
    let mut real = PathBuf::new();
    for part in std::path::absolute(path).unwrap_or_default().components() {
        if part == Component::ParentDir {
            real.pop();
        } else {
            real.push(part);
            real = real.canonicalize().unwrap_or(real);
        }
    }
    real
}
