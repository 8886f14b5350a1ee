//! What the plays of one agent learn about it for one another.

use std::path::Path;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use tableread_runner::Pace;
use tableread_runner::driven::{self, Plan, Played};
use tableread_script::scenario::{Play, Script};
use tableread_script::yaml::Source;
use tableread_trace::{Breakage, BreakageKind, Trace};
use tokio::sync::OnceCell;

use super::proof::Proofs;
use crate::builtin::BUILTINS;

static PACING: LazyLock<Arc<Play>> = LazyLock::new(|| {
    let source = Source::new("fixtures/pacing.yaml", include_str!("../../fixtures/pacing.yaml"));
    Script::parse(source, Path::new("."), &BUILTINS).expect("the script is valid").plays[0].clone()
});

#[derive(Default)]
pub struct Acquaintance {
    pace: OnceCell<Pace>,
    start: Mutex<Start>,
    proofs: Proofs,
}

#[derive(Default)]
enum Start {
    #[default]
    Untried,
    /// It has only ever failed to start in time. With the end of its stderr.
    Silent(Breakage, String),
    Answered,
}

impl Acquaintance {
    /// Measured once, in a play of its own. The play that needs it may never use the slow channel
    /// before the silence that has to outlast it.
    pub async fn pace(&self, plan: &Plan) -> Pace {
        let measure = async || {
            let plan = Plan { play: PACING.clone(), is_for_pace: true, ..plan.clone() };
            if self.failure_to_start(&plan).is_some() {
                return Pace::default();
            }
            let played = driven::play(plan, |_| ()).await;
            self.note(&played.trace);
            played.pace
        };
        *self.pace.get_or_init(measure).await
    }

    pub fn note(&self, trace: &Trace) {
        let mut start = self.start();
        *start = match (&trace.breakage, &*start) {
            (Some(breakage), Start::Untried | Start::Silent(..))
                if breakage.kind == BreakageKind::Silent =>
            {
                Start::Silent(breakage.clone(), trace.stderr.clone())
            }
            _ => Start::Answered,
        };
    }

    /// The play as one that never began, if nothing could come of it.
    pub async fn obstacle(&self, plan: &Plan) -> Option<Played> {
        match self.failure_to_start(plan) {
            Some(stopped) => Some(stopped),
            None => self
                .proofs
                .failure(plan)
                .await
                .map(|(breakage, stderr)| stopped(plan, breakage, stderr)),
        }
    }

    /// An agent that has never started in time is waited for once, not once for each play.
    fn failure_to_start(&self, plan: &Plan) -> Option<Played> {
        let Start::Silent(breakage, stderr) = &*self.start() else { return None };
        Some(stopped(plan, breakage.clone(), stderr.clone()))
    }

    fn start(&self) -> MutexGuard<'_, Start> {
        self.start.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn stopped(plan: &Plan, breakage: Breakage, stderr: String) -> Played {
    let mut played = plan.stopped(breakage);
    played.trace.stderr = stderr;
    played
}
