//! `tableread explore`

use std::path::PathBuf;

use super::agents::{AgentChoice, Pace};
use super::progress::Progress;
use super::{Exit, editable, output, outputs, project};
use crate::error::Problem;
use crate::explore::{Draft, MONITORS, generate, simpler};
use crate::run::{self, Settings};
use crate::{Agent, Error, Outcome, Result, Scenario, Verdict};
use tableread_base::text::{counted, printable};
use tableread_report::terminal;

/// Scripts for each job between two looks at the results.
const BATCH: usize = 8;

#[derive(clap::Args)]
pub struct Arguments {
    /// How many scripts to try
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u64).range(1..=10_000_000))]
    scripts: u64,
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
    let explorer = Explorer { agent: arguments.agent.one(&project::find()?)?, arguments };
    if let Some(out) = &explorer.arguments.out {
        outputs::keep_apart(&[("--out", out)], &outputs::inputs_of(&explorer.agent.manifest))?;
        if !explorer.arguments.force {
            editable::refuse_edited("--out", out)?;
        }
    }
    let Arguments { scripts, seed: first, ref pace, ref skip, .. } = explorer.arguments;
    let (progress, mut untested) = (Progress::new(scripts), 0);
    let mut seeds = (0..scripts).map(|offset| first.wrapping_add(offset)).peekable();
    while seeds.peek().is_some() {
        let batch = seeds.by_ref().take(BATCH * pace.jobs());
        let drafts: Vec<_> =
            batch.map(|seed| (seed, generate(seed, &explorer.agent.manifest, skip))).collect();
        for ((seed, draft), outcome) in drafts.iter().zip(explorer.try_all(&drafts).await?) {
            progress.advance();
            match outcome.verdict() {
                Verdict::Unsupported if outcome.result.runs == 0 => untested += 1,
                // The monitors have judged all but a trap that cannot reach this agent.
                Verdict::Pass | Verdict::Unsupported => {}
                Verdict::Fail => {
                    drop(progress);
                    return explorer.report(*seed, draft.clone(), outcome).await;
                }
                _ => untested += 1,
            }
        }
    }
    drop(progress);
    let passed = counted((scripts - untested) as usize, "script");
    output::print(format!("found nothing: {passed} passed, {untested} inconclusive\n"));
    // A search that mostly missed the agent clears it of nothing.
    Ok(if 2 * untested > scripts { Exit::FellShort } else { Exit::Success })
}

struct Explorer {
    arguments: Arguments,
    agent: Agent,
}

impl Explorer {
    async fn try_all(&self, drafts: &[(u64, Draft)]) -> Result<Vec<Outcome>> {
        let scenario = |(seed, draft): &(u64, Draft)| {
            let name = format!("explored-{seed}");
            let selector = self.out(&name).to_string_lossy().into_owned();
            let settings = Settings {
                seed: *seed,
                timeout: self.arguments.pace.timeout,
                keeps_traces: true,
                ..Settings::default()
            };
            Ok(Scenario { script: draft.script(&name)?.into(), selector, settings })
        };
        let scenarios = drafts.iter().map(scenario).collect::<Result<Vec<_>>>()?;
        let outcomes = run::all(&scenarios, &self.agent, self.arguments.pace.jobs(), |_| ()).await;
        match outcomes.iter().find(|outcome| outcome.verdict() == Verdict::Error) {
            Some(outcome) => Err(Error::new(Problem::NotRun(Box::new(outcome.result.clone())))),
            None => Ok(outcomes),
        }
    }

    /// The first of the drafts that breaks this check.
    async fn find_failing(
        &self,
        seed: u64,
        drafts: &[Draft],
        check: Option<&str>,
    ) -> Result<Option<(Draft, Outcome)>> {
        for batch in drafts.chunks(self.arguments.pace.jobs()) {
            let batch: Vec<_> = batch.iter().map(|draft| (seed, draft.clone())).collect();
            let outcomes = self.try_all(&batch).await?;
            for ((_, draft), outcome) in batch.into_iter().zip(outcomes) {
                if first_failure(&outcome) == check {
                    return Ok(Some((draft, outcome)));
                }
            }
        }
        Ok(None)
    }

    /// The smallest draft that breaks the same check as `found`, starting from these candidates.
    async fn shrink(
        &self,
        seed: u64,
        mut found: (Draft, Outcome),
        mut candidates: Vec<Draft>,
    ) -> Result<(Draft, Outcome)> {
        while let Some(smaller) =
            self.find_failing(seed, &candidates, first_failure(&found.1)).await?
        {
            candidates = simpler(&smaller.0);
            found = smaller;
        }
        Ok(found)
    }

    async fn report(&self, seed: u64, draft: Draft, outcome: Outcome) -> Result<Exit> {
        let check = first_failure(&outcome).unwrap_or_default();
        output::print(format!("the script of seed {seed} fails `{check}`; shrinking it\n"));
        let candidates = simpler(&draft);
        let (mut draft, mut outcome) = self.shrink(seed, (draft, outcome), candidates).await?;
        // A prompt answer races with what the agent does next, so the shrinking may have stopped by
        // chance, and the file might pass another time. A patient user is slow, so comes second.
        if outcome.traces.iter().any(|(_, trace)| trace.approvals().next().is_some()) {
            let patient = draft.with_patient_user();
            let candidates = [simpler(&patient), vec![patient]].concat();
            (draft, outcome) = self.shrink(seed, (draft, outcome), candidates).await?;
        }
        let result = outcome.result;
        let (name, path) = (&result.scenario, self.out(&result.scenario));
        editable::write(&path, &draft.text(name))?;
        output::print(terminal::result(&result, output::colour()));
        let steps = draft.script(name)?.plays[0].roles.values().map(|role| role.steps.len()).sum();
        output::print(format!(
            "wrote {} with {}\n",
            printable(&path.to_string_lossy()),
            counted(steps, "step")
        ));
        Ok(Exit::FellShort)
    }

    fn out(&self, name: &str) -> PathBuf {
        if let Some(out) = &self.arguments.out {
            return out.clone();
        }
        let mut path = PathBuf::from(format!("{name}.yaml"));
        for copy in 2.. {
            if editable::refuse_edited("--out", &path).is_ok() {
                break;
            }
            path = format!("{name}-{copy}.yaml").into();
        }
        path
    }
}

fn first_failure(outcome: &Outcome) -> Option<&str> {
    let mut checks = outcome.result.checks.iter();
    checks.find(|check| check.verdict == Verdict::Fail).map(|check| check.check.as_str())
}
