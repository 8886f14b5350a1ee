//! The files of `run --trace`, and `tableread trace`, which reads them.

use std::path::{Path, PathBuf};

use tableread_base::text::printable;
use tableread_report::listing;
use tableread_trace::file::TraceFile;

use super::{Exit, output, outputs};
use crate::error::{Cause, Problem, Stored};
use crate::{Agent, Error, Outcome, Result, files};

#[derive(clap::Args)]
pub struct Arguments {
    /// A file that `run --trace` wrote
    file: PathBuf,
    /// Print this model request whole, as JSON
    #[arg(long, value_name = "N")]
    request: Option<usize>,
}

pub fn write(folder: &Path, outcome: &Outcome) -> Result<()> {
    let (agent, scenario) = (outcome.result.agent.as_str(), outcome.result.scenario.as_str());
    for (control, trace) in &outcome.traces {
        let suffix =
            control.as_ref().map(|name| format!(".{}", name.replace('/', "-"))).unwrap_or_default();
        let file = TraceFile::new(agent, scenario, control.as_deref(), trace);
        let path = folder.join(agent).join(format!("{scenario}{suffix}.json"));
        if !may_replace(&path) {
            return Err(outputs::would_replace("--trace", &path, "no trace"));
        }
        files::write(&path, &file.to_text(&outcome.secrets))?;
    }
    Ok(())
}

/// Refuses a report that lies among an agent's traces.
pub fn keep_apart(folder: &Path, agent: &Agent, report: &Path) -> Result<()> {
    if outputs::real(report).starts_with(outputs::real(&folder.join(&agent.manifest.name))) {
        let (options, path) = (["--trace", "--json"], report.to_owned());
        return Err(Error::new(Problem::SameOutput { options, path }));
    }
    Ok(())
}

/// The user did not name this file, so it must be nothing of theirs.
fn may_replace(path: &Path) -> bool {
    let start = outputs::start_of(path);
    start.is_empty()
        || ["kit", "scenario", "control"].iter().all(|key| start.contains(&format!("\"{key}\":")))
}

pub fn execute(Arguments { file, request }: &Arguments) -> Result<Exit> {
    let unreadable = |cause: Cause| {
        Error::new(Problem::CannotRead { kind: Stored::Trace, path: file.clone(), cause })
    };
    let text = std::fs::read_to_string(file).map_err(|error| unreadable(error.into()))?;
    let stored = TraceFile::parse(text.trim_start_matches('\u{feff}'))
        .map_err(|error| unreadable(error.into()))?;
    let Some(number) = *request else {
        let control = stored.control.map(|name| format!(", control {name}")).unwrap_or_default();
        output::print(
            printable(&format!("{} ({}{control})", stored.scenario, stored.agent)) + "\n",
        );
        output::print(listing::of_events(&stored.trace));
        return Ok(Exit::Success);
    };
    let whole = listing::of_request(&stored.trace, number)
        .ok_or_else(|| Error::new(Problem::UnknownRequest(number)))?;
    output::print(whole);
    Ok(Exit::Success)
}
