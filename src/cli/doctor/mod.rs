//! `tableread doctor`

mod account;
mod advice;
mod destination;
mod draft;
mod proposals;
mod search;
mod trial;

use std::path::PathBuf;
use std::time::Duration;

use self::destination::Destination;
use self::draft::Draft;
use self::search::Mending;
use self::trial::{Bench, Step, Trial};
use super::{Exit, agents, output, outputs, project, traces};
use crate::Result;

#[derive(clap::Args)]
pub struct Arguments {
    /// Save the manifest once it works [default: agent.yaml for a bare command, else NAME-doctored.yaml]
    #[arg(long, value_name = "FILE", value_parser = outputs::manifest_path)]
    write: Option<Option<PathBuf>>,
    /// Replace that file even if it has been edited
    #[arg(long, requires = "write")]
    force: bool,
    /// Write the trace of each step into this folder
    #[arg(long, value_name = "DIR")]
    trace: Option<PathBuf>,
    /// How long the agent may go without getting further; start-up gets 10 seconds more [default: 20]
    #[arg(long, value_name = "SECONDS", value_parser = agents::seconds)]
    timeout: Option<Duration>,
    #[command(flatten)]
    agent: agents::AgentChoice,
}

/// How the steps went.
#[derive(Default)]
struct Walk {
    /// The last trial of each step that was taken, in order.
    trials: Vec<Trial>,
    /// A step failed with the manifest as it was given.
    has_mended: bool,
}

pub async fn execute(arguments: Arguments) -> Result<Exit> {
    let agent = arguments.agent.one(&project::find()?)?;
    let file = arguments.write.as_ref();
    let destination =
        file.map(|file| Destination::new(file.as_deref(), &agent, arguments.force)).transpose()?;
    let bench = Bench { agent: &agent, timeout: arguments.timeout };
    let mut walk = Walk::default();
    let is_working = walk.set_up(&bench).await?;
    let mut draft = walk.draft();
    if is_working {
        // Whether the agent asks is a finding about it, so no line is tried that would change it.
        let approval = bench.play(Step::Approval, &draft).await?;
        account::of_approval(&approval);
        draft.suggestion = proposals::error_form(&approval);
        walk.trials.push(approval);
    }

    let results: Vec<_> = walk.trials.iter().map(|trial| trial.outcome.result.clone()).collect();
    let mut exit = Exit::for_results(&results, false);
    // The manifest that the user is left with does not work.
    if !is_working || walk.has_mended && destination.is_none() {
        exit = exit.max(Exit::FellShort);
    }
    account::of_lines(&draft, &agent, is_working);
    match destination {
        Some(destination) if is_working => destination.write(&draft)?,
        Some(_) => output::print("\nNo file is written, since the manifest does not work yet.\n"),
        None if is_working && walk.has_mended => output::print("\nTo save them, add --write.\n"),
        None => {}
    }
    if let Some(folder) = &arguments.trace {
        walk.trials.iter().try_for_each(|trial| traces::write(folder, &trial.outcome))?;
    }
    Ok(exit)
}

impl Walk {
    /// Takes the steps that a manifest must pass, and says whether it does.
    async fn set_up(&mut self, bench: &Bench<'_>) -> Result<bool> {
        for step in [Step::Model, Step::Tools, Step::Helper] {
            let mending = search::mend(bench, bench.play(step, &self.draft()).await?).await?;
            account::of_step(&mending);
            self.has_mended |= mending.first_shortfall.is_some();
            let is_done = mending.best.is_done();
            self.trials.push(mending.best);
            if !is_done {
                return Ok(false);
            }
        }
        // A line that mends one step may break an earlier one.
        let draft = self.draft();
        for trial in self.trials.iter_mut().filter(|trial| trial.draft != draft) {
            *trial = bench.play(trial.step, &draft).await?;
            if !trial.is_done() {
                output::print("With the lines of the later steps:\n");
                account::of_failure(&Mending::of(trial.clone()));
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn draft(&self) -> Draft {
        self.trials.last().map(|trial| trial.draft.clone()).unwrap_or_default()
    }
}
