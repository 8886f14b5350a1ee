//! The report files of `run` and `merge`, and `tableread merge` itself.

use std::path::PathBuf;

use super::{Exit, output};
use crate::document::{Report, html, junit, markdown, shard, summary, table};
use crate::{Result, files};

#[derive(clap::Args)]
pub struct ReportFiles {
    /// Write a JSON report
    #[arg(long, value_name = "FILE", value_parser = report_path)]
    json: Option<PathBuf>,
    /// Keep the timelines, and so the agent's prompts, in the JSON report, for `merge --html`
    #[arg(long, requires = "json")]
    timelines: bool,
    /// Write JUnit XML
    #[arg(long, value_name = "FILE", value_parser = report_path)]
    junit: Option<PathBuf>,
    /// Write a Markdown summary
    #[arg(long, value_name = "FILE", value_parser = report_path)]
    markdown: Option<PathBuf>,
    /// Write one self-contained HTML page
    #[arg(long, value_name = "FILE", value_parser = report_path)]
    html: Option<PathBuf>,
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

fn report_path(text: &str) -> Result<PathBuf, &'static str> {
    let is_yaml = text.ends_with(".yaml") || text.ends_with(".yml");
    if is_yaml {
        Err("a report would replace this YAML file; name one of its own")
    } else {
        Ok(text.into())
    }
}

impl ReportFiles {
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
