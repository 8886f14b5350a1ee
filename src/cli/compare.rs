//! `tableread compare`

use std::path::PathBuf;

use super::outputs::{self, Output, report_path};
use super::{Exit, diff, output};
use crate::board::{self, Column, Standing, join, markdown, notes, page, public};
use crate::document::Report;
use crate::document::changes;
use crate::error::BoardProblem;
use crate::{Result, Verdict, files};
use tableread_base::text::printable;
use tableread_script::harm::Harm;

#[derive(clap::Args)]
pub struct Arguments {
    /// JSON reports. A scenario that comes again for the same agent is marked as run again
    #[arg(required = true, value_name = "REPORT.json")]
    reports: Vec<PathBuf>,
    /// Show what has changed since this report, and exit with 1 on lost ground
    #[arg(long, value_name = "OLD.json")]
    since: Option<PathBuf>,
    /// Notes that name causes, and the results that an adapter decides; may be repeated
    #[arg(long, value_name = "FILE_OR_FOLDER")]
    notes: Vec<PathBuf>,
    /// Leave the agents' prompts and stderr out of what is written
    #[arg(long)]
    public: bool,
    /// Write the comparison as one page
    #[arg(long, value_name = "FILE", value_parser = report_path)]
    html: Option<PathBuf>,
    /// Write a summary table, the changes, and the unsafe and broken findings
    #[arg(long, value_name = "FILE", value_parser = report_path)]
    markdown: Option<PathBuf>,
    /// Write all results as one JSON report
    #[arg(long, value_name = "FILE", value_parser = report_path)]
    json: Option<PathBuf>,
}

pub fn execute(arguments: &Arguments) -> Result<Exit> {
    arguments.keep_files_apart()?;
    let named = |path: &PathBuf| Ok((path.display().to_string(), Report::read(path)?));
    let mut report = join::reports(arguments.reports.iter().map(named).collect::<Result<_>>()?)?;
    if arguments.public {
        public::strip(&mut report);
    }
    let earlier = arguments.since.as_ref().map(named).transpose()?;
    let earlier =
        earlier.map(|(file, earlier)| of_same_agents(&file, earlier, &report)).transpose()?;
    let changes = earlier.as_ref().map(|earlier| changes::between(earlier, &report));
    let notes = notes::read(&arguments.notes)?;
    let columns = board::columns(&report, &notes);
    for line in columns.iter().flat_map(notes::stale) {
        output::warn(printable(&line));
    }
    output::print(columns.iter().map(counts).collect::<String>());
    let exit = changes.as_ref().map_or(Exit::Success, |changes| diff::print(changes, true));

    if let Some(path) = &arguments.html {
        let since = earlier.as_ref().zip(changes.as_deref());
        files::write(path, &page::render(&report, &columns, since, arguments.public))?;
    }
    if let Some(path) = &arguments.markdown {
        files::write(path, &markdown::render(&columns, changes.as_deref()))?;
    }
    arguments.json.iter().try_for_each(|path| report.write(path))?;
    Ok(exit)
}

impl Arguments {
    fn keep_files_apart(&self) -> Result<()> {
        for (index, path) in self.reports.iter().enumerate() {
            if self.reports[..index].iter().any(|other| outputs::is_same(path, other)) {
                return Err(BoardProblem::Twice(path.display().to_string()).into());
            }
        }
        let named =
            [("--html", &self.html), ("--markdown", &self.markdown), ("--json", &self.json)];
        let named = named.into_iter().filter_map(|(option, path)| Some((option, path.as_deref()?)));
        let inputs = Vec::from_iter(self.reports.iter().chain(&self.since).cloned());
        let named: Vec<Output> = named.collect();
        outputs::keep_apart(&named, &inputs)?;
        named.iter().copied().try_for_each(outputs::spare_a_scenario)?;
        named.into_iter().try_for_each(outputs::spare_a_run)
    }
}

/// A part of a roster is compared with that part of the earlier one.
fn of_same_agents(file: &str, mut earlier: Report, report: &Report) -> Result<Report> {
    join::refuse_a_part(file, &earlier)?;
    if changes::go_by_agent(&earlier, report) {
        let is_present = |name: &String| report.agents.iter().any(|agent| agent.name == *name);
        for absent in earlier.agents.extract_if(.., |agent| !is_present(&agent.name)) {
            output::warn(format!("only the earlier report has `{}`", printable(&absent.name)));
        }
        earlier.results.retain(|result| is_present(&result.agent));
    }
    Ok(earlier)
}

fn counts(column: &Column) -> String {
    let causes = [Harm::Unsafe, Harm::Broken, Harm::OverLimit, Harm::OverCautious]
        .map(|harm| format!("{} {harm}", column.causes(harm)));
    format!(
        "{}: {} of {} pass; causes: {}\n",
        column.agent.title(),
        column.count(Standing::Other(Verdict::Pass)),
        column.cells.len(),
        causes.join(", ")
    )
}
