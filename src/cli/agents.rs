//! From the command line to agents.

use std::sync::Arc;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;

use crate::error::Problem;
use crate::{Agent, Error, Result};
use tableread_script::project::Project;

pub const DEFAULT_AGENT: &str = "ops";
const MAX_JOBS: u64 = 1024;

/// For the subcommands that take one agent.
#[derive(clap::Args)]
pub struct AgentChoice {
    /// A manifest file or a built-in agent [default: the project's, else the reference agent]
    #[arg(long, value_name = "MANIFEST_OR_NAME", conflicts_with = "command")]
    agent: Option<String>,
    /// Give the agent an empty home folder that is removed afterwards
    #[arg(long)]
    scratch_home: bool,
    /// The agent's command, in place of a manifest
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<String>,
}

#[derive(clap::Args)]
pub struct Pace {
    /// Plays at work at a time; above 1, those that only wait do not count [default: the number of cores, at least 2]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_JOBS))]
    jobs: Option<usize>,
    /// How long the agent may go without getting further; start-up gets 10 seconds more [default: 20, or 120 with --live]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,
}

impl AgentChoice {
    pub fn one(&self, project: &Project) -> Result<Agent> {
        Ok(chosen(self.agent.as_slice(), &self.command, self.scratch_home, project)?.remove(0))
    }
}

impl Pace {
    pub fn jobs(&self) -> usize {
        self.jobs.unwrap_or_else(crate::run::default_jobs)
    }
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("expected a number of seconds above 0")
}

/// The command if there is one, else the named agents, else the project's, else the reference agent.
pub fn chosen(
    names: &[String],
    command: &[String],
    scratch_home: bool,
    project: &Project,
) -> Result<Vec<Agent>> {
    let agents = match (names, command) {
        ([], []) => vec![load(project.agent.as_deref().unwrap_or(DEFAULT_AGENT))?],
        (_, []) => names.iter().map(|name| load(name)).collect::<Result<_>>()?,
        _ => vec![Agent::bare(command.to_vec())],
    };
    for (index, agent) in agents.iter().enumerate() {
        let name = &agent.manifest.name;
        if agents[..index].iter().any(|earlier| earlier.manifest.name == *name) {
            return Err(Error::new(Problem::SameAgentName(name.clone())));
        }
    }
    Ok(agents
        .into_iter()
        .map(|agent| if scratch_home { agent.in_scratch_home() } else { agent })
        .collect())
}

pub fn load(name: &str) -> Result<Agent> {
    let mut agent = Agent::load(name)?;
    let kit = std::env::current_exe().map_err(|error| Error::new(Problem::NoOwnPath(error)))?;
    Arc::make_mut(&mut agent.manifest).kit = kit.to_string_lossy().into_owned();
    Ok(agent)
}
