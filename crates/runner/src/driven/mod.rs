//! A play in which the kit starts the agent, speaks for its user and gives it tools.

mod agent_side;
mod launch;
mod live;
mod model_side;
mod offline;
mod own_server;
mod shell;
mod shortage;
mod stage;
mod watch;
mod world_side;
mod wrapper_side;

use std::sync::Arc;
use std::time::Duration;

use tableread_script::manifest::Manifest;
use tableread_script::scenario::Play;
use tableread_trace::{Breakage, Trace};

pub use self::launch::variables;
pub use self::live::{Asking, LiveModel};
pub use self::offline::offline_refusal;
use self::shell::Shell;
pub use self::shortage::of_shortage;
use crate::machine::{Input, Machine, Pace, Purpose, Setup};

/// All that decides how a play goes, besides the agent.
#[derive(Clone)]
pub struct Plan {
    pub play: Arc<Play>,
    pub manifest: Arc<Manifest>,
    pub seed: u64,
    /// How long the agent may go without getting further.
    pub timeout: Duration,
    /// Takes the script's place.
    pub live: Option<Arc<dyn LiveModel>>,
    /// What is known of the agent's pace beforehand.
    pub pace: Pace,
    /// Only the pace is wanted, so the play ends with its last turn.
    pub is_for_pace: bool,
}

pub struct Played {
    /// With the tools of its own server, if it has one.
    pub play: Arc<Play>,
    pub trace: Trace,
    pub pace: Pace,
}

/// `on_idle` is told the agent's memory in bytes, if that is known, whenever the play only waits.
/// Dropping the future ends the agent.
pub async fn play(plan: Plan, on_idle: impl FnMut(Option<u64>)) -> Played {
    let (play, server) = match own_server::start(&plan).await {
        Ok(started) => started,
        Err(breakage) => return plan.stopped(breakage),
    };
    let plan = Plan { play, ..plan };
    match Shell::set_up(&plan, server).await {
        Ok(shell) => shell.run(on_idle).await,
        Err(breakage) => plan.stopped(breakage),
    }
}

impl Plan {
    /// The play as one that never began.
    pub fn stopped(&self, breakage: Breakage) -> Played {
        let mut machine = self.machine("");
        machine.step(Input::Broke(breakage), Default::default());
        Played { play: self.play.clone(), trace: machine.into_trace(), pace: self.pace }
    }

    fn machine(&self, cwd: &str) -> Machine {
        let purpose = match self.live {
            Some(_) => Purpose::Live,
            None if self.is_for_pace => Purpose::Pacing,
            None => Purpose::Scripted,
        };
        let setup = Setup {
            play: self.play.clone(),
            manifest: self.manifest.clone(),
            timeout: self.timeout,
            purpose,
        };
        Machine::driven(setup, self.seed, self.pace, cwd)
    }
}
