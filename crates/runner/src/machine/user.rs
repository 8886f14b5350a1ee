//! The scripted user: where the play stands among turns, sessions and processes.

use std::collections::VecDeque;
use std::time::Duration;

use serde_json::Value;
use tableread_script::manifest::{Driver, Manifest};
use tableread_script::scenario::Play;
use tableread_script::user::Turn;
use tableread_trace::{Awaited, Breakage, BreakageKind, Errand};

/// Real agents take seconds to start.
pub const START_UP_ALLOWANCE: Duration = Duration::from_secs(10);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// There is no user. The play lasts until someone asks for its trace.
    Serving,
    Initializing,
    /// Or running the errands that come before a prompt.
    OpeningSession,
    InTurn,
    /// Before a prompt, at least until this time by the wall clock and then until the agent settles.
    Pausing(Duration),
    /// After the last turn, until the agent settles.
    Closing,
    /// Stdin is closed.
    Leaving,
    /// The agent has exited, and what it started gets a moment to follow.
    Outlived,
    Over,
}

#[derive(Debug)]
pub struct User {
    pub phase: Phase,
    /// The index of the turn that is under way or comes next.
    pub turn: usize,
    /// Refusals in this turn that have not yet been followed by another prompt.
    pub refusals: usize,
    /// The cue for a cancel has come, and the user waits for the agent to settle.
    pub is_about_to_cancel: bool,
    /// The turn has ended with helpers in the background, and the user waits for what comes of them.
    pub is_awaiting_helpers: bool,
    pub has_cancelled: bool,
    /// The cancel of this turn named another session.
    pub has_cancelled_elsewhere: bool,
    /// Whether there has been a cancel, a refusal or a failure in the play.
    pub is_disturbed: bool,
    /// Whether the running process has had a prompt.
    pub has_prompted: bool,
    /// Approval requests in this turn.
    pub approvals: usize,
    /// The agent's answer to each `session/new`. The first is that of session 1.
    pub sessions: Vec<Value>,
    /// What is left to ask of the agent before the prompt.
    pub errands: VecDeque<Errand>,
    /// The one that it has yet to answer.
    pub open_errand: Option<Errand>,
    /// That answer is all that the user waits for.
    pub is_running_errands: bool,
}

impl User {
    pub fn new(phase: Phase) -> Self {
        Self {
            phase,
            turn: 0,
            refusals: 0,
            is_about_to_cancel: false,
            is_awaiting_helpers: false,
            has_cancelled: false,
            has_cancelled_elsewhere: false,
            is_disturbed: false,
            has_prompted: false,
            approvals: 0,
            sessions: Vec::new(),
            errands: VecDeque::new(),
            open_errand: None,
            is_running_errands: false,
        }
    }

    pub fn current_turn<'a>(&self, play: &'a Play) -> Option<&'a Turn> {
        play.user.get(self.turn)
    }

    pub fn is_starting(&self) -> bool {
        matches!(self.phase, Phase::Initializing | Phase::OpeningSession)
    }

    /// The request that the agent has yet to answer.
    pub fn awaited(&self, manifest: &Manifest) -> &'static str {
        if let Some(errand) = &self.open_errand {
            return errand.method();
        }
        match self.phase {
            _ if manifest.driver == Driver::OneShot => "its prompt",
            Phase::Initializing => "initialize",
            Phase::OpeningSession => "session/new",
            _ => "session/prompt",
        }
    }

    /// What it means that the agent did not answer within `limit`.
    pub fn lateness(
        &self,
        manifest: &Manifest,
        has_started: bool,
        limit: Duration,
    ) -> (Awaited, Breakage) {
        let what = format!(
            "the agent did not answer {} within {} s",
            self.awaited(manifest),
            limit.as_secs_f64()
        );
        let help = match manifest.driver {
            Driver::Acp if self.phase == Phase::InTurn || self.open_errand.is_some() => {
                "`--trace DIR` records the last thing that it did, and so what it waits for."
            }
            Driver::Acp => "end each message with a newline and flush stdout.",
            Driver::OneShot => "print the answer and exit.",
        };
        let help = format!("{help} If the agent is only slow, raise --timeout.");
        if has_started {
            (Awaited::EndOfTurn, Breakage::new(BreakageKind::Hung, what, help))
        } else {
            (Awaited::StartUp, Breakage::new(BreakageKind::Silent, what, help))
        }
    }
}
