//! What `finding` and `badge` share: one agent of a report, and where the text goes.

use std::path::PathBuf;

use super::outputs::{self, report_path};
use super::{Exit, output};
use crate::board::{Column, join, notes, public};
use crate::document::Report;
use crate::error::BoardProblem;
use crate::{Result, files};
use tableread_script::notes::Notes;

#[derive(clap::Args)]
pub struct OneAgent {
    /// A JSON report
    #[arg(value_name = "REPORT.json")]
    report: PathBuf,
    /// The agent's name, if the report has several
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// Notes, as for `compare`; may be repeated
    #[arg(long, value_name = "FILE_OR_FOLDER")]
    notes: Vec<PathBuf>,
    /// Write to this file [default: stdout]
    #[arg(long, value_name = "FILE", value_parser = report_path)]
    out: Option<PathBuf>,
}

impl OneAgent {
    /// What is made of it is for others to read, so it comes without the agent's prompts.
    pub fn read(&self) -> Result<(Report, Vec<Notes>)> {
        if let Some(path) = &self.out {
            outputs::keep_apart(&[("--out", path)], std::slice::from_ref(&self.report))?;
            outputs::spare_a_scenario(("--out", path))?;
            outputs::spare_a_run(("--out", path))?;
        }
        let mut report = Report::read(&self.report)?;
        join::refuse_a_part(&self.report.display().to_string(), &report)?;
        public::strip(&mut report);
        Ok((report, notes::read(&self.notes)?))
    }

    pub fn column<'a>(&self, report: &'a Report, notes: &'a [Notes]) -> Result<Column<'a>> {
        let known = || report.agents.iter().map(|agent| agent.name.clone()).collect();
        let agent = match (&self.agent, &report.agents[..]) {
            (None, [only]) => only,
            (None, _) => return Err(BoardProblem::SeveralAgents(known()).into()),
            (Some(name), agents) => agents
                .iter()
                .find(|agent| agent.name == *name)
                .ok_or_else(|| BoardProblem::UnknownAgent { name: name.clone(), known: known() })?,
        };
        Ok(Column::new(report, agent, notes))
    }

    pub fn write(&self, text: &str) -> Result<Exit> {
        match &self.out {
            Some(path) => files::write(path, text)?,
            None => output::print(text),
        }
        Ok(Exit::Success)
    }
}
