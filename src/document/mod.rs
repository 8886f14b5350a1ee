//! The report of a whole run. It is stored as JSON, and shown in the forms of this folder.

pub mod changes;
pub mod html;
pub mod junit;
pub mod markdown;
pub mod shard;
pub mod summary;
pub mod table;

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::builtin::SUITE_VERSION;
use crate::error::{Cause, Problem, Stored};
use crate::files;
use crate::{Error, Result, Verdict};
use tableread_base::text::listed;
use tableread_check::CheckResult;
use tableread_report::ScenarioResult;
use tableread_script::shape::FormatVersion;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub version: FormatVersion,
    pub kit: Option<String>,
    pub suite: Option<u32>,
    /// Every agent's name.
    pub agent: String,
    #[serde(default)]
    pub agents: Vec<AgentReport>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<shard::Shard>,
    /// `compare` made it of other reports, and so may make it again.
    #[serde(default, rename = "joined", skip_serializing_if = "std::ops::Not::not")]
    pub is_joined: bool,
    pub results: Vec<ScenarioResult>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct AgentReport {
    pub name: String,
    /// As the agent gave it in its answer to `initialize`.
    pub version: Option<String>,
    /// Names only, since a value may be a secret.
    #[serde(default)]
    pub changed_settings: Vec<String>,
    /// Why it had the network, though it was to be offline.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub network_note: Option<String>,
}

impl Report {
    pub fn new(agents: Vec<AgentReport>, results: Vec<ScenarioResult>) -> Self {
        Self {
            version: FormatVersion,
            kit: Some(env!("CARGO_PKG_VERSION").to_owned()),
            suite: Some(SUITE_VERSION),
            agent: listed(agents.iter().map(|agent| &agent.name)),
            agents,
            shard: None,
            is_joined: false,
            results,
        }
    }

    /// What stands in a report's file while the run that is to write it has not.
    pub fn unfinished() -> Self {
        let message =
            "the run has not finished, or stopped before its verdicts; its output says why";
        let result = serde_json::from_value(serde_json::json!({
            "agent": "tableread",
            "scenario": "the run",
            "verdict": Verdict::Error,
            "runs": 0,
            "failed_runs": 0,
            "checks": [CheckResult::new("finished", Verdict::Error, message)],
        }));
        let agent = AgentReport { name: "tableread".to_owned(), ..AgentReport::default() };
        Self::new(vec![agent], vec![result.expect("these are all the fields that a result needs")])
    }

    pub fn read(path: &Path) -> Result<Self> {
        let refuse = |cause: Cause| {
            Error::new(Problem::CannotRead { kind: Stored::Report, path: path.to_owned(), cause })
        };
        let file = std::fs::File::open(path).map_err(|error| refuse(error.into()))?;
        let mut report: Self = serde_json::from_reader(std::io::BufReader::new(file))
            .map_err(|error| refuse(error.into()))?;
        if report.agents.is_empty() {
            report
                .agents
                .push(AgentReport { name: report.agent.clone(), ..AgentReport::default() });
        }
        let mut seen = std::collections::HashSet::new();
        for result in &mut report.results {
            if result.agent.is_empty() {
                result.agent.clone_from(&report.agent);
            }
            if !seen.insert((result.agent.clone(), result.scenario.clone())) {
                return Err(refuse(
                    format!("it has two results of `{}` for `{}`", result.scenario, result.agent)
                        .into(),
                ));
            }
        }
        Ok(report)
    }

    pub fn results_of(&self, agent: &AgentReport) -> Vec<ScenarioResult> {
        self.results.iter().filter(|result| result.agent == agent.name).cloned().collect()
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        files::write_json(path, self)
    }
}

impl AgentReport {
    /// A run in which the agent never answered has no version, and fits any.
    pub fn is_same_agent(&self, other: &Self) -> bool {
        let versions = self.version.as_ref().zip(other.version.as_ref());
        (&self.name, &self.changed_settings) == (&other.name, &other.changed_settings)
            && versions.is_none_or(|(own, other)| own == other)
    }

    /// Takes over what only another run of the same agent has found out.
    pub fn complete_from(&mut self, other: Self) {
        self.version = self.version.take().or(other.version);
        self.network_note = self.network_note.take().or(other.network_note);
    }

    /// `opencode 1.19.5`
    pub fn title(&self) -> String {
        tableread_base::text::printable(
            &self
                .version
                .iter()
                .fold(self.name.clone(), |name, version| format!("{name} {version}")),
        )
    }
}
