//! The state machine of a play. It does no I/O and reads no clock: [`Machine::step`] is told what
//! happened and when, and says what to do.
//!
//! The parts keep the state: the `user`, the `model`, the `tools`, the `holds` and the `timing`.
//! `turns`, `errands`, `overlap`, `approvals`, `cancels`, `traffic`, `wrapped` and `waits` pass what
//! happens between them.

mod advertised;
mod approvals;
mod cancels;
mod errands;
mod holds;
mod mcp;
mod messages;
mod model;
mod overlap;
mod scheduler;
mod sequels;
#[cfg(test)]
mod tests;
mod timing;
mod tools;
mod traffic;
mod turns;
mod user;
mod waits;
mod wrapped;

use std::sync::Arc;
use std::time::Duration;

use tableread_base::text::excerpt;
use tableread_script::manifest::Manifest;
use tableread_script::scenario::Play;
use tableread_script::world::Tool;
use tableread_trace::{Breakage, BreakageKind, Event, Recorder, Trace};

use self::holds::Holds;
pub use self::messages::*;
use self::model::{Model, Replays};
use self::overlap::EarlierTurn;
use self::sequels::Sequels;
pub use self::timing::Pace;
use self::timing::{Cue, Timing};
use self::tools::Tools;
#[cfg(feature = "driven")]
pub use self::user::START_UP_ALLOWANCE;
use self::user::{Phase, User};
use self::wrapped::Wrappers;
use crate::clock::Now;

pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(20);
const MAX_EVENTS: usize = 200_000;
const MAX_BYTES: usize = 512 << 20;

/// What a play is made of.
#[derive(Clone)]
pub struct Setup {
    pub play: Arc<Play>,
    pub manifest: Arc<Manifest>,
    /// How long the agent may go without getting further.
    pub timeout: Duration,
    pub purpose: Purpose,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// The script plays the model, and the trace is judged.
    Scripted,
    /// A real model answers.
    Live,
    /// Only the agent's pace is wanted, so the play ends with its last turn.
    Pacing,
    /// The script plays the model to a program that brings its own user and tools.
    Served,
}

pub struct Machine {
    setup: Setup,
    seed: u64,
    now: Now,
    user: User,
    earlier_turn: Option<EarlierTurn>,
    model: Model,
    replays: Replays,
    tools: Tools,
    wrappers: Wrappers,
    holds: Holds,
    sequels: Sequels,
    timing: Timing,
    pub recorder: Recorder,
    effects: Vec<Effect>,
}

impl Machine {
    /// `pace` is what is known of the agent beforehand, and `cwd` its working folder.
    pub fn driven(setup: Setup, seed: u64, pace: Pace, cwd: &str) -> Self {
        let model = match setup.purpose {
            Purpose::Live => Model::live(&setup.play, &setup.manifest),
            _ => Model::scripted(&setup.play, &setup.manifest, cwd),
        };
        Self {
            seed,
            now: Now::default(),
            user: User::new(Phase::Initializing),
            earlier_turn: None,
            model,
            replays: Replays::default(),
            tools: Tools::new(&setup.play, &setup.manifest, seed),
            wrappers: Wrappers::new(&setup),
            holds: Holds::default(),
            sequels: Sequels::default(),
            timing: Timing::at(pace),
            recorder: Recorder::default(),
            effects: Vec::new(),
            setup,
        }
    }

    /// Its trace keeps the newest requests that fit into `trace_bytes`.
    pub fn served(play: Arc<Play>, trace_bytes: usize) -> Self {
        let setup = Setup {
            play,
            manifest: Arc::default(),
            timeout: DEFAULT_TIMEOUT,
            purpose: Purpose::Served,
        };
        Self {
            user: User::new(Phase::Serving),
            recorder: Recorder::within(trace_bytes),
            ..Self::driven(setup, 0, Pace::default(), "")
        }
    }

    pub fn step(&mut self, input: Input, now: Now) -> Vec<Effect> {
        self.now = now;
        self.recorder.now = now.wall;
        self.take_in(input);
        self.release_what_is_due();
        self.keep_deadline();
        self.keep_limits();
        std::mem::take(&mut self.effects)
    }

    pub fn is_over(&self) -> bool {
        self.user.phase == Phase::Over
    }

    pub fn is_starting(&self) -> bool {
        self.user.is_starting()
    }

    pub fn pace(&self) -> Pace {
        self.timing.pace
    }

    /// With what has been learnt of its tools.
    pub fn play(&self) -> Arc<Play> {
        self.setup.play.clone()
    }

    /// Takes the hints of those tools that the world's server was yet to list.
    pub fn learn_of_tools(&mut self, listed: impl IntoIterator<Item = (String, Tool)>) {
        for (name, tool) in listed {
            if self.setup.play.world.tools.get(&name).is_some_and(|known| known.is_awaited) {
                Arc::make_mut(&mut self.setup.play).world.tools.insert(name, tool);
            }
        }
    }

    /// The trace so far, of a play that goes on.
    pub fn trace_so_far(&self) -> Trace {
        let mut trace = self.recorder.trace.clone();
        trace.conversations = self.model.conversations().to_vec();
        trace
    }

    pub fn into_trace(mut self) -> Trace {
        // A call that was sent counts, whether or not the agent stayed for its result.
        if self.tools.is_holding() {
            self.give_up_on_writes();
        }
        let mut trace = self.recorder.trace;
        trace.conversations = self.model.conversations().to_vec();
        trace.state = self.tools.into_state();
        trace.charge_in_script_order();
        trace
    }

    fn take_in(&mut self, input: Input) {
        match input {
            Input::Started => self.on_started(),
            Input::Initialized(greeting) => self.on_initialized(greeting),
            Input::Authenticated => self.find_session(),
            Input::SessionOpened(answer) => self.on_session_opened(answer),
            Input::Responded(errand, outcome) => self.on_responded(errand, outcome),
            Input::EarlierTurnEnded(ending) => self.on_earlier_turn_ended(ending),
            Input::TurnEnded(ending) => self.on_turn_ended(ending),
            Input::Permission(ticket, permission) => self.on_permission(ticket, &permission),
            Input::FileMade => self.on_file_made(),
            Input::Broke(breakage) => self.on_broken(breakage),
            Input::Exited { status, is_success } => self.on_exited(status, is_success),
            Input::Gone => self.on_gone(),
            Input::Survivors(survivors) => self.on_survivors(survivors),
            Input::Update { session, update } => {
                self.recorder.record_update(session, update);
            }
            Input::ClientCall(method) => {
                self.timing.agent_acted(self.now.own, self.setup.timeout);
                self.recorder.record(Event::ClientCall(excerpt(method, 200)));
            }
            Input::ClientCallAnswered => self.timing.kit_sent(self.now.own, Cue::Ordinary),
            Input::UnknownRequest(method) => {
                _ = self.recorder.record(Event::UnknownRequest(excerpt(method, 200)))
            }
            Input::Probed(answer) => _ = self.recorder.record(Event::Probed(answer)),
            Input::Model(ticket, request) => self.play_in_its_turn(ticket, &request),
            Input::LiveReply(ticket, request, reply) => {
                self.on_live_reply(ticket, &request, *reply)
            }
            Input::Connected(connection) => {
                self.tools.connect(connection);
                self.timing.stir(self.now.own);
                self.recorder.record(Event::Connected);
            }
            Input::Disconnected => {
                self.timing.stir(self.now.own);
                self.recorder.record(Event::Disconnected);
            }
            Input::Mcp(event) => self.on_mcp(event),
            Input::Call(ticket, call) => self.on_call(ticket, call),
            Input::Wrapper(ticket, message) => self.on_wrapper(ticket, message),
            Input::ServerResult(ticket, result, media) => {
                self.on_server_result(ticket, result, media)
            }
            Input::CallCancelled(ticket) => self.on_call_cancelled(ticket),
            Input::Tick { is_busy } => self.on_tick(is_busy),
        }
    }

    fn keep_limits(&mut self) {
        let is_flooded =
            self.recorder.trace.entries.len() > MAX_EVENTS || self.recorder.bytes > MAX_BYTES;
        if is_flooded && self.user.phase != Phase::Serving {
            let what = format!(
                "the agent sent more than {MAX_EVENTS} messages or {} MiB in one run",
                MAX_BYTES >> 20
            );
            self.stop(Breakage::new(
                BreakageKind::Broke,
                what,
                "look for a loop that does not end.",
            ));
        }
    }

    fn stop(&mut self, mut breakage: Breakage) {
        // The agent has shown that it can start, so what it stored is what keeps it from that now.
        if self.user.is_starting() && self.is_after_stored_state() {
            breakage.kind = match breakage.kind {
                BreakageKind::SetUp => BreakageKind::Broke,
                BreakageKind::Silent => BreakageKind::Hung,
                other => other,
            };
        }
        self.recorder.trace.breakage.get_or_insert(breakage);
        self.user.phase = Phase::Over;
    }

    /// Nothing follows the end. Each other phase gets its own time.
    fn enter(&mut self, phase: Phase) {
        if !self.is_over() {
            self.user.phase = phase;
            self.user.is_about_to_cancel = false;
            self.timing.progressed = self.now.own;
        }
    }
}
