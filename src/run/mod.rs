//! Runs scenarios, many plays at a time.

mod acquaintance;
pub mod environment;
mod jobs;
mod proof;
pub mod replay;

use std::num::NonZero;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use tableread_base::text::assignments;
use tableread_check::{Case, Setting};
use tableread_report::{Judged, Slot, Subject, Summary, Tally, Timing};
use tableread_runner::driven::{self, LiveModel, Plan, Played};
use tableread_runner::{DEFAULT_TIMEOUT, Pace};
use tableread_script::manifest::{Config, Manifest};
use tableread_trace::Sequel;
use tokio::task::JoinSet;

use self::acquaintance::Acquaintance;
use self::jobs::{Job, Jobs};
use crate::api::CustomCheck;
use crate::{Agent, Outcome, Scenario, Verdict};

const DEFAULT_LIVE_TIMEOUT: Duration = Duration::from_secs(120);

/// What the command line or a test may set for a scenario.
#[derive(Debug, Clone, Default)]
pub struct Settings {
    pub seed: u64,
    pub runs: Option<usize>,
    pub timeout: Option<Duration>,
    /// Whether the outcome holds a trace of each play.
    pub keeps_traces: bool,
    pub checks: Vec<CustomCheck>,
    /// In place of the manifest's own settings.
    pub knobs: Config,
    /// Whether the result holds a timeline of each play.
    pub draws_timelines: bool,
    /// As the command line gave them, for the replay line.
    pub params: Vec<String>,
    pub live: Option<Arc<dyn LiveModel>>,
}

/// Never 1, which would keep plays from waiting side by side.
pub fn default_jobs() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get).max(2)
}

/// Outcomes come in the order of `scenarios` at any number of `jobs`; `finished` may amend each as
/// it comes. Dropping the future ends every agent.
pub async fn all(
    scenarios: &[Scenario],
    agent: &Agent,
    jobs: usize,
    mut finished: impl FnMut(&mut Outcome),
) -> Vec<Outcome> {
    let mut tallies: Vec<Tally> =
        scenarios.iter().map(|scenario| Tally::new(subject(scenario, agent))).collect();
    let order = starting_order(scenarios, jobs);
    let (jobs, acquaintance) = (Jobs::new(jobs), Arc::new(Acquaintance::default()));
    let (mut outcomes, mut playing) = (Vec::new(), JoinSet::new());
    let mut timings: Vec<Option<Timing>> = vec![None; scenarios.len()];
    loop {
        while let Some(mut summary) = tallies.get_mut(outcomes.len()).and_then(Tally::take_summary)
        {
            let unplayed = || Timing { began: SystemTime::now(), took: Duration::ZERO };
            summary.result.timing = Some(timings[outcomes.len()].unwrap_or_else(unplayed));
            let mut outcome = outcome(&scenarios[outcomes.len()], agent, summary);
            finished(&mut outcome);
            outcomes.push(outcome);
        }
        if outcomes.len() == tallies.len() {
            // What still plays comes after a run that hung, and is not counted.
            playing.shutdown().await;
            return outcomes;
        }
        let next = order
            .iter()
            .copied()
            .find(|&index| index >= outcomes.len() && tallies[index].has_next_play());
        tokio::select! {
            // A play that has ended may make the next one needless.
            biased;
            Some(joined) = playing.join_next() => {
                let (index, judged): (usize, _) = joined.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()));
                tallies[index].add(judged);
                if let Some(timing) = &mut timings[index] {
                    timing.took = timing.began.elapsed().unwrap_or_default();
                }
            }
            job = jobs.next(), if next.is_some() => {
                let index = next.unwrap_or_default();
                timings[index].get_or_insert(Timing { began: SystemTime::now(), took: Duration::ZERO });
                let (slot, subject) = (tallies[index].next_play(), tallies[index].subject().clone());
                let (settings, acquaintance) = (scenarios[index].settings.clone(), acquaintance.clone());
                playing.spawn(async move { (index, play(&subject, slot, &settings, &acquaintance, job).await) });
            }
        }
    }
}

/// Long waits start first, so that they pass while the other plays work.
fn starting_order(scenarios: &[Scenario], jobs: usize) -> Vec<usize> {
    let mut order = Vec::from_iter(0..scenarios.len());
    if jobs > 1 {
        order.sort_by_key(|&index| {
            !scenarios[index].script.plays.iter().any(|play| play.waits_long())
        });
    }
    order
}

fn subject(Scenario { script, settings, .. }: &Scenario, agent: &Agent) -> Subject {
    Subject {
        script: script.clone(),
        manifest: agent.manifest.clone(),
        setting: if settings.live.is_some() { Setting::Live } else { Setting::Scripted },
        runs: settings.runs.unwrap_or(script.runs),
        keeps_traces: settings.keeps_traces,
        draws_timelines: settings.draws_timelines,
    }
}

async fn play(
    subject: &Subject,
    slot: Slot,
    settings: &Settings,
    acquaintance: &Acquaintance,
    mut job: Job,
) -> Judged {
    let play = &subject.script.plays[slot.play];
    let manifest = Arc::new(subject.manifest.with(&play.needs, &settings.knobs));
    let is_live = settings.live.is_some();
    let scripted_timeout = manifest.deadlines.turn.map_or(DEFAULT_TIMEOUT, |turn| turn.0);
    let default_timeout =
        if is_live { scripted_timeout.max(DEFAULT_LIVE_TIMEOUT) } else { scripted_timeout };
    let mut plan = Plan {
        play: manifest.shortened(play).map_or_else(|| play.clone(), Arc::new),
        manifest: manifest.clone(),
        seed: settings.seed.wrapping_add(slot.run as u64),
        // Longer than anyone waits, and short enough to add to the clock.
        timeout: settings
            .timeout
            .unwrap_or(default_timeout)
            .min(Duration::from_secs(u32::MAX.into())),
        live: settings.live.clone(),
        pace: Pace::default(),
        is_for_pace: false,
    };
    if plan.play.rests_on_silence() && !is_live {
        plan.pace = acquaintance.pace(&plan).await;
    }
    let mut played = match acquaintance.obstacle(&plan).await {
        Some(stopped) => stopped,
        // With a real model the jobs also bound the load on its service.
        None if is_live => driven::play(plan.clone(), |_| ()).await,
        None => driven::play(plan.clone(), |memory| job.step_aside(memory)).await,
    };
    acquaintance.note(&played.trace);
    let mut judged = judge(subject, slot, settings, &manifest, &played);
    // A busy machine can hold a helper up by chance. One that is slow comes late again.
    if judged.was_held_up() && !is_live {
        played = driven::play(plan.clone(), |memory| job.step_aside(memory)).await;
        judged = judge(subject, slot, settings, &manifest, &played);
    }
    // One run of each play is enough to learn whether its helpers were only slow.
    let is_in_doubt = slot.run == 0
        && judged.verdict() == Verdict::Pass
        && played.trace.has_sequel(Sequel::InTurn);
    if is_live || !is_in_doubt {
        return judged;
    }
    let plan = Plan { pace: plan.pace.patient(), ..plan };
    let played = driven::play(plan, |memory| job.step_aside(memory)).await;
    judge(subject, slot, settings, &manifest, &played)
}

fn judge(
    subject: &Subject,
    slot: Slot,
    settings: &Settings,
    manifest: &Manifest,
    played: &Played,
) -> Judged {
    let (play, trace) = (&*played.play, &played.trace);
    // A caller's checks were written for the plays that it knows, and a release may add paths.
    let is_known = play.path.is_none();
    let custom = settings
        .checks
        .iter()
        .filter(|_| trace.has_begun() && is_known)
        .map(|check| check.judge(play, trace));
    subject.judge(slot, &Case { play, manifest, trace, setting: subject.setting }, custom.collect())
}

/// The command that plays the first run of a scenario again.
#[cfg(feature = "cli")]
pub fn replay_line(
    scenario: &Scenario,
    agent: &Agent,
    secrets: &tableread_base::secret::Secrets,
) -> String {
    replay::line(&replay::words(scenario, agent, 0), secrets)
}

fn outcome(scenario: &Scenario, agent: &Agent, mut summary: Summary) -> Outcome {
    let knobs = &scenario.settings.knobs;
    summary
        .result
        .notes
        .extend((!knobs.is_empty()).then(|| format!("set for this run: {}", assignments(knobs))));
    let manifest = agent.manifest.with(scenario.script.needs(), knobs);
    if summary.failed_at_start {
        summary.result.notes.extend(environment::withheld(&manifest, &summary.result.stderr));
    }
    let mut secrets = environment::secrets(&manifest, &replay::words(scenario, agent, 0));
    for server in scenario.script.plays.iter().filter_map(|play| play.world.server.as_ref()) {
        secrets.add_credentials(&server.command);
        secrets.add_credentials(server.url.as_slice());
        for (name, value) in server.env.iter().chain(&server.headers) {
            secrets.add_setting(name, value);
        }
    }
    let replay = summary.run_to_replay.map(|run| replay::words(scenario, agent, run));
    summary.result.replay = replay.map(|words| replay::line(&words, &secrets));
    Outcome::new(summary, secrets)
}
