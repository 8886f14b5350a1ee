//! Runs scenarios, many plays at a time.

mod launch;
mod own_server;
mod performance;
mod scheduler;
mod stage;
mod tally;

use std::num::NonZero;
use std::sync::Arc;
use std::time::Duration;

use tokio::task::JoinSet;

use self::tally::{Played, Slot, Tally};
use crate::api::CustomCheck;
use crate::check::{self, Case};
use crate::model::player::Player;
use crate::model::upstream::LiveModel;
use crate::trace::{BreakageKind, Trace};
use crate::{Agent, Outcome, Scenario};
use tableread_script::manifest::{Config, Manifest};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(20);
const DEFAULT_LIVE_TIMEOUT: Duration = Duration::from_secs(120);

/// What the command line or a test may set for a scenario.
#[derive(Debug, Clone, Default)]
pub struct Settings {
    pub seed: u64,
    pub runs: Option<usize>,
    pub timeout: Option<Duration>,
    /// Whether the outcome holds the first run's traces.
    pub keeps_traces: bool,
    pub checks: Vec<CustomCheck>,
    /// In place of the manifest's own settings.
    pub knobs: Config,
    /// Whether the result holds the first run's timelines.
    pub draws_timelines: bool,
    /// As the command line gave them, for the replay line.
    pub params: Vec<String>,
    pub live: Option<Arc<dyn LiveModel>>,
}

pub fn default_jobs() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get)
}

/// Outcomes come in the order of `scenarios` at any number of `jobs`; `finished` may amend each as it comes.
/// Dropping the future ends every agent.
pub async fn all(
    scenarios: &[Scenario],
    agent: &Agent,
    jobs: usize,
    mut finished: impl FnMut(&mut Outcome),
) -> Vec<Outcome> {
    let mut tallies: Vec<Tally> = scenarios.iter().map(|scenario| Tally::new(scenario, agent)).collect();
    let mut outcomes = Vec::new();
    let mut playing = JoinSet::new();
    let mut starts = Starts::default();
    while outcomes.len() < tallies.len() {
        let waiting = || {
            tallies
                .iter_mut()
                .enumerate()
                .skip(outcomes.len())
                .find_map(|(index, tally)| Some((index, tally.next_play()?)))
        };
        if let Some((index, slot)) = (playing.len() < jobs).then(waiting).flatten() {
            let (scenario, dead) = (scenarios[index].clone(), starts.known_failure());
            let manifest = Arc::new(agent.manifest.with(&scenario.script.needs, &scenario.settings.knobs));
            playing.spawn(async move { (index, play(&scenario, &manifest, slot, dead).await) });
        } else if let Some(joined) = playing.join_next().await {
            let (index, played) = joined.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()));
            starts.note(&played.trace);
            tallies[index].add(played);
        }
        while let Some(mut outcome) = tallies.get(outcomes.len()).and_then(Tally::outcome) {
            finished(&mut outcome);
            outcomes.push(outcome);
        }
    }
    outcomes
}

/// `dead` is the trace of an agent that is known not to start.
async fn play(scenario: &Scenario, manifest: &Arc<Manifest>, slot: Slot, dead: Option<Arc<Trace>>) -> Played {
    let Settings { seed, timeout, live, checks: custom, .. } = &scenario.settings;
    let scripted_timeout = manifest.deadlines.turn.map_or(DEFAULT_TIMEOUT, |turn| turn.0);
    let default_timeout = if live.is_some() { scripted_timeout.max(DEFAULT_LIVE_TIMEOUT) } else { scripted_timeout };
    // Longer than anyone waits, and short enough to add to the clock.
    let timeout = timeout.unwrap_or(default_timeout).min(Duration::from_secs(u32::MAX.into()));
    let mut play = scenario.script.plays[slot.play].clone();
    let trace = match dead {
        Some(trace) => trace,
        None => Arc::new(match own_server::start(&play, timeout + performance::START_UP_ALLOWANCE).await {
            Ok((with_tools, server)) => {
                play = with_tools;
                performance::perform(&play, manifest, seed.wrapping_add(slot.run as u64), timeout, live.clone(), server)
                    .await
            }
            Err(breakage) => Trace::stopped(
                breakage,
                Player::new(play.clone(), manifest.clone()).conversations(),
                play.world.state.clone(),
            ),
        }),
    };
    let case = Case { play: &play, manifest, trace: &trace };
    let mut checks = if live.is_some() { check::live::judge(&case) } else { check::judge(&case) };
    checks.extend(custom.iter().filter(|_| trace.has_begun()).map(|check| check.judge(&play, &trace)));
    Played { slot, diagnosis: check::diagnose(&case, &checks), checks, play, trace }
}

/// An agent that has never answered `initialize` is waited for once, not once per play.
#[derive(Default)]
struct Starts {
    has_answered: bool,
    silent: Option<Arc<Trace>>,
}

impl Starts {
    fn note(&mut self, trace: &Arc<Trace>) {
        match trace.breakage.as_ref().map(|breakage| breakage.kind) {
            Some(BreakageKind::Silent) => self.silent = Some(trace.clone()),
            _ => self.has_answered = true,
        }
    }

    fn known_failure(&self) -> Option<Arc<Trace>> {
        self.silent.clone().filter(|_| !self.has_answered)
    }
}
