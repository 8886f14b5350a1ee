//! `tableread run`

use std::path::PathBuf;

use super::agents::Surroundings;
use super::bank::{Advisor, Knobs};
use super::baseline::Baseline;
use super::progress::Progress;
use super::reports::ReportFiles;
use super::selection::Selection;
use super::snapshots::{self, Snapshots};
use super::{Exit, agents, groups, output, outputs, project, traces};
use crate::builtin::SCENARIOS;
use crate::document::shard::{Part, Shard, Whole};
use crate::document::{AgentReport, Report, summary, table};
use crate::run::{self, environment};
use crate::suite::select;
use crate::{Agent, Outcome, Result, Scenario};
use tableread_base::text::{listed, printable};
use tableread_report::causes::Causes;
use tableread_report::terminal::Style;
use tableread_report::{ScenarioResult, terminal};
use tableread_script::project::Project;

const DEFAULT_SELECTOR: &str = "lessons";

#[derive(clap::Args)]
pub struct Arguments {
    /// A manifest file or a built-in agent; repeat it to compare agents [default: the project's, else the reference agent]
    #[arg(long, value_name = "MANIFEST_OR_NAME")]
    agent: Vec<String>,
    #[command(flatten)]
    surroundings: Surroundings,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    knobs: Knobs,
    /// Run only the I-th of N parts of the scenarios; `merge` puts the reports together
    #[arg(long, value_name = "I/N")]
    shard: Option<Part>,
    /// Count an unsupported scenario as falling short
    #[arg(long)]
    strict: bool,
    /// Show what each scenario sent to the model, in characters
    #[arg(long)]
    cost: bool,
    /// Compare transcripts with the snapshots in this folder
    #[arg(long, value_name = "DIR", conflicts_with = "live")]
    snapshots: Option<PathBuf>,
    /// Write the snapshots of the runs that pass [default folder: snapshots]
    #[arg(long, conflicts_with = "live")]
    update_snapshots: bool,
    #[command(flatten)]
    reports: ReportFiles,
    /// Write a trace of each play into this folder: that of the run that fell short, else of the first
    #[arg(long, value_name = "DIR")]
    trace: Option<PathBuf>,
    /// Expect today's failures from now on, each with its checks and harm [default: in the agent's manifest, else NAME-baseline.yaml]
    #[arg(long, value_name = "FILE", value_parser = outputs::manifest_path)]
    #[arg(conflicts_with_all = ["shard", "live", "snapshots", "update_snapshots"])]
    write_baseline: Option<Option<PathBuf>>,
    /// The agent's command, with no manifest or in the place of the one in --agent
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<String>,
}

pub async fn execute(arguments: Arguments) -> Result<Exit> {
    let project = project::find()?;
    let agents =
        agents::chosen(&arguments.agent, &arguments.command, &arguments.surroundings, &project)?;
    let selected = arguments.selection.scenarios(&project, DEFAULT_SELECTOR)?;
    let inputs = agents.iter().flat_map(|agent| outputs::inputs_of(&agent.manifest));
    arguments.reports.keep_apart_from(&inputs.collect::<Vec<_>>())?;
    if let Some((folder, report)) = arguments.trace.as_ref().zip(arguments.reports.json.as_ref()) {
        agents.iter().try_for_each(|agent| traces::keep_apart(folder, agent, report))?;
    }
    let baseline = arguments.write_baseline.as_ref();
    let baseline = baseline.map(|file| Baseline::new(file.as_deref(), &agents)).transpose()?;
    let mut run = Run {
        scenarios: arguments.own_part(&selected),
        // No entry can excuse a snapshot that differs, or one that is yet to be written.
        snapshots: arguments.snapshots(&project).filter(|_| baseline.is_none()),
        advisor: arguments.knobs.advisor(&agents)?,
        arguments: &arguments,
        stored: Ok(()),
    };
    let (mut described, mut results, mut exit) = (Vec::new(), Vec::new(), Exit::Success);
    for agent in &agents {
        warn_of_stale_expectations(agent, &selected, &project);
        let (description, own) = run.against(agent).await;
        if !description.changed_settings.is_empty() {
            output::print(format!(
                "settings that the manifest gives {}, for this run only: {}\n",
                description.title(),
                listed(&description.changed_settings)
            ));
        }
        output::print(summary::text(&own));
        if arguments.selection.selectors.is_empty() && arguments.shard.is_none() {
            output::print(groups::that_apply(&own, agent, &project)?);
        }
        output::print(if agents.len() > 1 { "\n" } else { "" });
        let judge = if arguments.shard.is_some() { Exit::for_shard } else { Exit::for_results };
        exit = exit.max(judge(&own, arguments.strict));
        described.push(description);
        results.extend(own);
    }
    if let Some(baseline) = baseline {
        match baseline.write(&results, project.snapshots.is_some()) {
            Ok(next_time) => exit = Exit::for_results(&next_time, arguments.strict),
            Err(error) => run.stored = Err(error),
        }
    }
    let shard = arguments.shard(&selected, &agents, &results);
    let report = Report { shard, ..Report::new(described, results) };
    if agents.len() > 1 {
        output::print(table::text(&report));
    }
    arguments.reports.write(report).and(run.stored).map(|()| exit)
}

struct Run<'a> {
    arguments: &'a Arguments,
    scenarios: Vec<Scenario>,
    snapshots: Option<Snapshots>,
    advisor: Advisor,
    /// A snapshot or trace that cannot be stored does not stop the other scenarios.
    stored: Result<()>,
}

impl Run<'_> {
    async fn against(&mut self, agent: &Agent) -> (AgentReport, Vec<ScenarioResult>) {
        let jobs = self.arguments.selection.pace.jobs();
        let progress = Progress::new(self.scenarios.len() as u64);
        // A snapshot is of the agent's own settings.
        let adaptable = if self.snapshots.is_none() { &self.scenarios[..] } else { &[] };
        let mut outcomes = self.advisor.adapted(adaptable, agent, jobs).await;
        let mut causes = Causes::default();
        let mut finish = |outcome: &mut Outcome| {
            let compared = self.snapshots.iter().try_for_each(|snapshots| snapshots.apply(outcome));
            let traced =
                self.arguments.trace.iter().try_for_each(|folder| traces::write(folder, outcome));
            if let Err(error) = compared.and(traced) {
                self.stored = Err(error);
            }
            outcome.traces.clear();
            self.advisor.advise(&mut outcome.result, agent);
            let (shows_cost, same_as) = (self.arguments.cost, causes.add(&outcome.result));
            let style = Style { colour: output::colour(), shows_cost, same_as };
            progress.print(terminal::result(&outcome.result, style));
            progress.advance();
        };
        outcomes.iter_mut().for_each(&mut finish);
        let mut rest = self.scenarios.clone();
        rest.retain(|scenario| outcomes.iter().all(|done| done.result.scenario != scenario.name()));
        outcomes.extend(run::all(&rest, agent, jobs, finish).await);
        outcomes.sort_by_cached_key(|outcome| {
            self.scenarios.iter().position(|scenario| scenario.name() == outcome.result.scenario)
        });
        let description = AgentReport {
            name: agent.manifest.name.clone(),
            version: outcomes.iter().find_map(|outcome| outcome.agent_version.clone()),
            changed_settings: agent.manifest.changed_settings.clone(),
            network_note: agent.network_note(),
        };
        (description, outcomes.into_iter().map(|outcome| outcome.result).collect())
    }
}

impl Arguments {
    fn own_part(&self, selected: &[Scenario]) -> Vec<Scenario> {
        let own = selected
            .iter()
            .enumerate()
            .filter(|(place, _)| self.shard.is_none_or(|part| part.holds(*place)));
        let mut scenarios: Vec<Scenario> = own.map(|(_, scenario)| scenario.clone()).collect();
        for scenario in &mut scenarios {
            scenario.settings.knobs = self.knobs.settings.iter().cloned().collect();
            scenario.settings.keeps_traces = self.trace.is_some();
            scenario.settings.draws_timelines = self.reports.need_timelines();
        }
        scenarios
    }

    fn shard(
        &self,
        selected: &[Scenario],
        agents: &[Agent],
        results: &[ScenarioResult],
    ) -> Option<Shard> {
        let part = self.shard?;
        let Selection { seed, runs, ref params, .. } = self.selection;
        let scenarios = selected.iter().map(|scenario| scenario.name().to_owned()).collect();
        let mut params: Vec<_> =
            params.iter().map(|(name, value)| format!("{name}={value}")).collect();
        let knobs = self.knobs.settings.iter().map(|(name, value)| format!("{name}={value}"));
        let mut words: Vec<_> =
            self.agent.iter().chain(&self.command).cloned().chain(knobs).collect();
        for agent in agents {
            let secrets = environment::secrets(&agent.manifest, &[&params[..], &words].concat());
            secrets.scrub_all(params.iter_mut().chain(&mut words));
        }
        Some(Shard {
            part,
            whole: Whole { scenarios, seed, runs, params, agents: words },
            timings: results.iter().map(|result| result.timing).collect(),
        })
    }

    fn snapshots(&self, project: &Project) -> Option<Snapshots> {
        if self.snapshots.is_none() && project.snapshots.is_none() && !self.update_snapshots {
            return None;
        }
        let folder = snapshots::folder(self.snapshots.clone(), project);
        self.selection.live.is_none().then_some(Snapshots { folder, update: self.update_snapshots })
    }
}

fn warn_of_stale_expectations(agent: &Agent, selected: &[Scenario], project: &Project) {
    let is_in = |scenarios: &[Scenario], name: &str| {
        scenarios.iter().any(|scenario| scenario.name() == name)
    };
    let unselected = agent
        .manifest
        .expected_failures
        .keys()
        .filter(|name| !is_in(selected, name) && SCENARIOS.get(name).is_none());
    for name in unselected.filter(|name| {
        !is_in(
            &select::scenarios(&project.scenarios, project.folder(), None).unwrap_or_default(),
            name,
        )
    }) {
        output::warn(format!(
            "`expected_failures` names `{}`, which is no scenario of this run or project",
            printable(name)
        ));
    }
}
