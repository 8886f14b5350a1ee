//! Plays drafts against the agent, and shrinks and writes one that fails.

use std::path::PathBuf;

use super::Arguments;
use crate::cli::{editable, output};
use crate::error::Problem;
use crate::explore::{Draft, Situation, simpler};
use crate::run::{self, Settings};
use crate::{Agent, Error, Outcome, Result, Scenario, Verdict};
use tableread_base::text::{counted, printable};
use tableread_check::CheckResult;
use tableread_report::terminal;
use tableread_trace::{Event, Trace};

/// Plays mostly wait, so a few at a time take no longer than one.
const CANDIDATES_PER_JOB: usize = 3;

pub struct Explorer {
    pub arguments: Arguments,
    pub agent: Agent,
}

#[derive(Clone)]
pub struct Trial {
    pub name: String,
    pub seed: u64,
    pub draft: Draft,
}

pub struct Found {
    pub trial: Trial,
    pub outcome: Outcome,
}

/// What a smaller draft must share with a failure to count as the same one.
pub type Symptom = fn(&Found) -> Option<String>;

impl Found {
    pub fn failures(&self) -> impl Iterator<Item = &CheckResult> {
        self.outcome.result.checks.iter().filter(|check| check.verdict == Verdict::Fail)
    }

    pub fn check(&self) -> Option<&str> {
        self.failures().next().map(|failure| failure.check.as_str())
    }

    pub fn check_alone(&self) -> Option<String> {
        self.check().map(str::to_owned)
    }

    /// Less its numbers and what it quotes, which differ from one place to the next.
    pub fn check_and_message(&self) -> Option<String> {
        let failure = self.failures().next()?;
        let own_words = failure.message.split([':', '"']).next().unwrap_or_default();
        Some(format!(
            "{}: {}",
            failure.check,
            own_words.replace(|it: char| it.is_ascii_digit(), "")
        ))
    }

    /// Under `unsupported`, the monitors have judged all but a trap that cannot reach this agent.
    pub fn is_untested(&self) -> bool {
        match self.outcome.verdict() {
            Verdict::Unsupported => self.outcome.result.runs == 0,
            verdict => verdict == Verdict::Inconclusive,
        }
    }

    /// `None` if the manifest rules the draft out.
    pub fn trace(&self) -> Option<&Trace> {
        self.outcome.traces.first().map(|(_, trace)| &**trace)
    }
}

impl Explorer {
    /// Those that the agent advertises, whether or not it then gets them right.
    pub async fn situations(&self) -> Result<Vec<Situation>> {
        let trial = |situation: &Situation| Trial {
            name: "explored".to_owned(),
            seed: 0,
            draft: situation.trial(),
        };
        let tried = self.try_all(Situation::ALL.iter().map(trial).collect(), || ()).await?;
        let is_advertised =
            |trace: &Trace| !trace.events().any(|it| matches!(it, Event::Lacked(_)));
        let all = Situation::ALL.into_iter().zip(tried);
        Ok(all
            .filter(|(_, found)| found.trace().is_some_and(is_advertised))
            .map(|(it, _)| it)
            .collect())
    }

    pub fn settings(&self, seed: u64) -> Settings {
        Settings {
            seed,
            timeout: self.arguments.pace.timeout,
            keeps_traces: true,
            ..Settings::default()
        }
    }

    pub async fn run(
        &self,
        scenarios: &[Scenario],
        mut finished: impl FnMut(),
    ) -> Result<Vec<Outcome>> {
        let outcomes =
            run::all(scenarios, &self.agent, self.arguments.pace.jobs(), |_| finished()).await;
        match outcomes.iter().find(|outcome| outcome.verdict() == Verdict::Error) {
            Some(outcome) => Err(Error::new(Problem::NotRun(Box::new(outcome.result.clone())))),
            None => Ok(outcomes),
        }
    }

    pub async fn try_all(&self, trials: Vec<Trial>, finished: impl FnMut()) -> Result<Vec<Found>> {
        let scenario = |trial: &Trial| {
            let script = trial.draft.script(&trial.name)?.into();
            Ok(Scenario { script, selector: String::new(), settings: self.settings(trial.seed) })
        };
        let scenarios = trials.iter().map(scenario).collect::<Result<Vec<_>>>()?;
        let outcomes = self.run(&scenarios, finished).await?;
        Ok(trials
            .into_iter()
            .zip(outcomes)
            .map(|(trial, outcome)| Found { trial, outcome })
            .collect())
    }

    /// Shrinks a failure, writes what is left, and prints how it fails. Only the first goes to `--out`.
    pub async fn report(&self, found: Found, symptom: Symptom, is_first: bool) -> Result<()> {
        let candidates = simpler(&found.trial.draft);
        let mut found = self.shrink(found, candidates, symptom).await?;
        // A prompt answer races with what the agent does next, so the shrinking may have stopped by
        // chance, and the file might pass another time. A patient user is slow, so comes second.
        if found.trace().is_some_and(|trace| trace.approvals().next().is_some()) {
            let patient = found.trial.draft.with_patient_user();
            let candidates = [simpler(&patient), vec![patient]].concat();
            found = self.shrink(found, candidates, symptom).await?;
        }
        let Found { trial, outcome } = found;
        let path = self.out(&trial, is_first);
        editable::write(&path, &trial.draft.text(&trial.name))?;
        let (script, selector) =
            (trial.draft.script(&trial.name)?, path.to_string_lossy().into_owned());
        let steps = script.plays[0].roles.values().map(|role| role.steps.len()).sum();
        let written =
            Scenario { script: script.into(), selector, settings: self.settings(trial.seed) };
        let mut result = outcome.result;
        result.replay = Some(run::replay_line(&written, &self.agent, &outcome.secrets));
        output::print(terminal::result(&result, output::colour()));
        output::print(format!(
            "wrote {} with {}\n",
            printable(&written.selector),
            counted(steps, "step")
        ));
        Ok(())
    }

    /// The smallest draft with the same symptom as `found`, starting from these candidates.
    async fn shrink(
        &self,
        mut found: Found,
        mut candidates: Vec<Draft>,
        symptom: Symptom,
    ) -> Result<Found> {
        let mut passed_over = 0;
        while let Some((index, smaller)) = self.find_alike(&found, &candidates, symptom).await? {
            candidates = simpler(&smaller.trial.draft);
            // What could not go before most likely still cannot, so it is tried last.
            passed_over = (passed_over + index) % candidates.len().max(1);
            candidates.rotate_left(passed_over);
            found = smaller;
        }
        Ok(found)
    }

    /// The first of the drafts that has the symptom, with its index.
    async fn find_alike(
        &self,
        found: &Found,
        drafts: &[Draft],
        symptom: Symptom,
    ) -> Result<Option<(usize, Found)>> {
        let mut tried = Vec::new();
        for batch in drafts.chunks(CANDIDATES_PER_JOB * self.arguments.pace.jobs()) {
            let trials =
                batch.iter().map(|draft| Trial { draft: draft.clone(), ..found.trial.clone() });
            tried.extend(self.try_all(trials.collect(), || ()).await?);
            if let Some(index) = tried.iter().position(|other| symptom(other) == symptom(found)) {
                return Ok(Some((index, tried.swap_remove(index))));
            }
        }
        Ok(None)
    }

    /// Beside the scenario that it comes from, since its world may name files there.
    fn out(&self, Trial { name, draft, .. }: &Trial, is_first: bool) -> PathBuf {
        if let Some(out) = self.arguments.out.as_ref().filter(|_| is_first) {
            return out.clone();
        }
        let mut path = draft.folder.join(format!("{name}.yaml"));
        for copy in 2.. {
            if editable::refuse_edited("--out", &path).is_ok() {
                break;
            }
            path = draft.folder.join(format!("{name}-{copy}.yaml"));
        }
        path
    }
}
