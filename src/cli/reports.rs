//! The report files of `run` and `merge`, and `tableread merge` itself.

use std::path::PathBuf;

use super::outputs::{self, Output, report_path};
use super::{Exit, output};
use crate::document::{Report, html, junit, markdown, shard, summary, table};
use crate::{Result, files};

#[derive(Default, clap::Args)]
pub struct ReportFiles {
    /// Write a JSON report
    #[arg(long, value_name = "FILE", value_parser = report_path)]
    pub json: Option<PathBuf>,
    /// Keep the timelines, and so the agent's prompts, in the JSON report, for `merge --html`
    #[arg(long, requires = "json")]
    pub timelines: bool,
    /// Write JUnit XML
    #[arg(long, value_name = "FILE", value_parser = report_path)]
    pub junit: Option<PathBuf>,
    /// Write a Markdown summary
    #[arg(long, value_name = "FILE", value_parser = report_path)]
    pub markdown: Option<PathBuf>,
    /// Write one self-contained HTML page
    #[arg(long, value_name = "FILE", value_parser = report_path)]
    pub html: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct MergeArguments {
    /// The JSON report of every shard
    #[arg(required = true, value_name = "SHARD.json")]
    shards: Vec<PathBuf>,
    /// Count an unsupported scenario as falling short
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    files: ReportFiles,
}

impl ReportFiles {
    pub fn only_json(json: Option<PathBuf>) -> Self {
        Self { json, ..Self::default() }
    }

    pub fn keep_apart_from(&self, inputs: &[PathBuf]) -> Result<()> {
        let named = [
            ("--json", &self.json),
            ("--junit", &self.junit),
            ("--markdown", &self.markdown),
            ("--html", &self.html),
        ];
        let named = named.into_iter().filter_map(|(option, path)| Some((option, path.as_deref()?)));
        let named: Vec<Output> = named.collect();
        outputs::keep_apart(&named, inputs)?;
        named.into_iter().try_for_each(outputs::spare_a_scenario)
    }

    pub fn need_timelines(&self) -> bool {
        self.timelines || self.html.is_some()
    }

    /// One that cannot be written does not cost the others.
    pub fn write(&self, mut report: Report) -> Result<()> {
        let forms = [
            (&self.html, html::render as fn(&Report) -> String),
            (&self.junit, junit::render),
            (&self.markdown, markdown::render),
        ];
        let forms = forms
            .into_iter()
            .filter_map(|(path, render)| Some(files::write(path.as_ref()?, &render(&report))));
        let written = forms.fold(Ok(()), Result::and);
        report
            .results
            .iter_mut()
            .filter(|_| !self.timelines)
            .for_each(|result| result.timelines.clear());
        self.json.iter().try_for_each(|path| report.write(path)).and(written)
    }
}

pub fn merge(arguments: &MergeArguments) -> Result<Exit> {
    arguments.files.keep_apart_from(&arguments.shards)?;
    // As after `merge --json *.json`.
    if let Some(path) = arguments.files.json.as_ref().filter(|path| !files::is_shared(path))
        && Report::read(path).is_ok_and(|report| report.shard.is_some())
    {
        return Err(outputs::would_replace("--json", path, "the report of a shard"));
    }
    let reports =
        arguments.shards.iter().map(|path| Ok((path.display().to_string(), Report::read(path)?)));
    let report = shard::merge(reports.collect::<Result<_>>()?)?;
    output::print(table::text(&report));
    let mut exit = Exit::Success;
    for agent in &report.agents {
        let results = report.results_of(agent);
        output::print(format!("\n{}\n{}", agent.title(), summary::text(&results)));
        exit = exit.max(Exit::for_results(&results, arguments.strict));
    }
    arguments.files.write(report).map(|()| exit)
}
