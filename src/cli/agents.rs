//! From the command line to agents.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;

use super::command::Passing;
use super::output;
use crate::error::Problem;
use crate::{Agent, Error, Result, names};
use tableread_base::text::printable;
use tableread_runner::driven::offline_refusal;
use tableread_script::project::Project;

const DEFAULT_AGENT: &str = "ops";
const MAX_JOBS: u64 = 1024;

// For the subcommands that take one agent. A doc comment would replace their own line of help.
#[derive(clap::Args)]
pub struct AgentChoice {
    /// A manifest file or a built-in agent [default: the project's, else the reference agent]
    #[arg(long, value_name = "MANIFEST_OR_NAME")]
    agent: Option<String>,
    #[command(flatten)]
    surroundings: Surroundings,
    /// The agent's command, with no manifest or in the place of the one in --agent
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<String>,
}

// What an agent can reach.
#[derive(clap::Args)]
pub struct Surroundings {
    /// Give the agent an empty home folder that is removed afterwards
    #[arg(long)]
    scratch_home: bool,
    #[command(flatten)]
    passing: Passing,
    /// Give the agent no network but loopback, or stop if this system cannot
    #[arg(long, conflicts_with = "online")]
    offline: bool,
    /// Leave the agent its network, whatever its manifest says
    #[arg(long)]
    online: bool,
}

#[derive(clap::Args)]
pub struct Pace {
    /// Plays at work at a time; above 1, those that only wait do not count [default: the number of cores, at least 2]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_JOBS))]
    jobs: Option<usize>,
    /// How long the agent may go without getting further; start-up gets 10 seconds more [default: the manifest's, else 20; at least 120 with --live]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,
}

impl AgentChoice {
    pub fn one(&self, project: &Project) -> Result<Agent> {
        Ok(chosen(self.agent.as_slice(), &self.command, &self.surroundings, project)?.remove(0))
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

/// The named agents or the command, else the project's agent, else the reference agent.
pub fn chosen(
    names: &[String],
    command: &[String],
    surroundings: &Surroundings,
    project: &Project,
) -> Result<Vec<Agent>> {
    let here = Path::new("");
    let agents = match (names, command) {
        ([], []) => vec![unnamed(project)?],
        ([], _) => vec![Agent::bare(command.to_vec())],
        (_, []) => names.iter().map(|name| load(here, name)).collect::<Result<_>>()?,
        ([name], _) => vec![load(here, name)?.with_command(command.to_vec())],
        _ => return Err(Error::new(Problem::CommandForSeveral)),
    };
    for (index, agent) in agents.iter().enumerate() {
        let name = &agent.manifest.name;
        if agents[..index].iter().any(|earlier| earlier.manifest.name == *name) {
            return Err(Error::new(Problem::SameAgentName(name.clone())));
        }
    }
    agents.into_iter().map(|agent| surroundings.around(agent, project)).collect()
}

/// The command line does not show which agent this is, so the kit says it.
fn unnamed(project: &Project) -> Result<Agent> {
    let Some(name) = &project.agent else {
        output::report("agent: the kit's own reference agent, since nothing names another\n");
        return load(Path::new(""), &format!("{}{DEFAULT_AGENT}", names::BUILTIN));
    };
    let agent = load(project.folder(), name)?;
    output::report(format!("agent: {}\n", printable(agent.named.as_deref().unwrap_or(name))));
    Ok(agent)
}

fn load(folder: &Path, name: &str) -> Result<Agent> {
    let mut agent = Agent::load_in(folder, Path::new(name))?;
    let kit = std::env::current_exe().map_err(|error| Error::new(Problem::NoOwnPath(error)))?;
    Arc::make_mut(&mut agent.manifest).kit = kit.to_string_lossy().into_owned();
    Ok(agent)
}

impl Surroundings {
    fn around(&self, mut agent: Agent, project: &Project) -> Result<Agent> {
        if self.scratch_home {
            agent = agent.in_scratch_home();
        }
        agent = self.passing.pass_env.iter().cloned().fold(agent, Agent::passing);
        Arc::make_mut(&mut agent.manifest).pass_env.extend(project.pass_env.iter().cloned());
        if let Some(why) = self.offline.then(offline_refusal).flatten() {
            return Err(Error::new(Problem::NoOffline(why)));
        }
        if self.offline || self.online {
            agent = agent.offline(self.offline);
        }
        if let Some(note) = agent.network_note() {
            output::warn(printable(&format!("{}: {note}", agent.manifest.name)));
        }
        Ok(agent)
    }
}
