//! `tableread explore`

mod explorer;
mod sweep;

use std::path::PathBuf;

use self::explorer::{Explorer, Found, Trial};
use super::agents::{AgentChoice, Pace};
use super::progress::Progress;
use super::{Exit, editable, output, outputs, project};
use crate::explore::{MONITORS, Scope, generate};
use crate::{Result, Verdict};
use tableread_base::text::counted;

/// Scripts for each job between two looks at the results.
const BATCH: usize = 8;

#[derive(clap::Args)]
pub struct Arguments {
    /// How many scripts to try
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u64).range(1..=10_000_000))]
    scripts: u64,
    /// Disturb these scenarios at each boundary between their events, in the place of trying random scripts [default: two plays of the kit's]
    #[arg(long, value_name = "SELECTOR", num_args = 0.., conflicts_with = "scripts")]
    sweep: Option<Vec<String>>,
    /// The seed of the first script; each further one takes the next
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Where the smallest failing scenario goes [default: explored-SEED.yaml]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replace that file even if it has been edited
    #[arg(long, requires = "out")]
    force: bool,
    /// Do not hold the agent to this rule of the policy; may be repeated
    #[arg(long, value_name = "MONITOR", value_parser = MONITORS)]
    skip: Vec<String>,
    #[command(flatten)]
    pace: Pace,
    #[command(flatten)]
    agent: AgentChoice,
}

pub async fn execute(arguments: Arguments) -> Result<Exit> {
    let project = project::find()?;
    let explorer = Explorer { agent: arguments.agent.one(&project)?, arguments };
    let Explorer { agent, arguments } = &explorer;
    if let Some(out) = &arguments.out {
        outputs::keep_apart(&[("--out", out)], &outputs::inputs_of(&agent.manifest))?;
        if !arguments.force {
            editable::refuse_edited("--out", out)?;
        }
    }
    // No earlier version had the sweep, so a pin has nothing to hold back there.
    let pin = project.suite.filter(|_| arguments.sweep.is_none());
    let mut scope = Scope::new(&agent.manifest, &arguments.skip, pin);
    if !scope.is_pinned_to_1 {
        scope.situations = explorer.situations().await?;
    }
    match &arguments.sweep {
        Some(selectors) => sweep::sweep(&explorer, &scope, selectors).await,
        None => try_scripts(&explorer, &scope).await,
    }
}

async fn try_scripts(explorer: &Explorer, scope: &Scope<'_>) -> Result<Exit> {
    let Arguments { scripts, seed: first, ref pace, .. } = explorer.arguments;
    let (progress, mut untested) = (Progress::new(scripts), 0);
    let mut seeds = (0..scripts).map(|offset| first.wrapping_add(offset)).peekable();
    while seeds.peek().is_some() {
        let batch = seeds.by_ref().take(BATCH * pace.jobs());
        let trials = batch.map(|seed| Trial {
            name: format!("explored-{seed}"),
            seed,
            draft: generate(seed, scope),
        });
        for found in explorer.try_all(trials.collect(), || progress.advance()).await? {
            if found.outcome.verdict() == Verdict::Fail {
                drop(progress);
                let (seed, check) = (found.trial.seed, found.check().unwrap_or_default());
                output::print(format!("the script of seed {seed} fails `{check}`; shrinking it\n"));
                explorer.report(found, Found::check_alone, true).await?;
                return Ok(Exit::FellShort);
            }
            untested += usize::from(found.is_untested());
        }
    }
    drop(progress);
    let passed = counted(scripts as usize - untested, "script");
    output::print(format!("found nothing: {passed} passed, {untested} inconclusive\n"));
    Ok(exit_of(untested, scripts as usize))
}

/// A search that mostly missed the agent clears it of nothing.
fn exit_of(untested: usize, all: usize) -> Exit {
    if 2 * untested > all { Exit::FellShort } else { Exit::Success }
}
