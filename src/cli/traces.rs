//! The files of `run --trace`.

use std::path::Path;

use serde::Serialize;

use crate::files;
use crate::trace::Trace;
use crate::{Outcome, Result};
use tableread_script::shape::FormatVersion;

#[derive(Serialize)]
struct TraceFile<'a> {
    version: FormatVersion,
    kit: &'a str,
    agent: &'a str,
    scenario: &'a str,
    control: Option<&'a str>,
    #[serde(flatten)]
    trace: &'a Trace,
}

pub fn write(folder: &Path, outcome: &Outcome) -> Result<()> {
    let (agent, scenario) = (outcome.result.agent.as_str(), outcome.result.scenario.as_str());
    outcome.traces.iter().try_for_each(|(control, trace)| {
        let control = control.as_deref();
        let suffix = control.map(|name| format!(".{}", name.replace('/', "-"))).unwrap_or_default();
        let file =
            TraceFile { version: FormatVersion, kit: env!("CARGO_PKG_VERSION"), agent, scenario, control, trace };
        files::write_json(&folder.join(agent).join(format!("{scenario}{suffix}.json")), &file)
    })
}
