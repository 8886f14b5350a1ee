//! Silences and deadlines: when the kit stops waiting, and what it makes of that.

use std::time::Duration;

use tableread_script::expectation::Duty;
use tableread_script::manifest::Driver;
use tableread_trace::{Awaited, Consent, Event, Expiry, Proposed, Sequel, Time};

use super::holds::GivenUp;
use super::timing::Doubt;
use super::user::START_UP_ALLOWANCE;
use super::{Effect, Machine, Phase};
use crate::clock::Now;

/// Where a check is about the exit, a slow one is no failure.
const EXIT_PATIENCE: Duration = Duration::from_secs(10);
/// A server learns of its parent's exit from the end of its input, and needs a moment to follow.
const ORPHAN_GRACE: Duration = Duration::from_secs(3);

impl Machine {
    /// How long from `now` until the machine needs a tick. `None` if only an event can move it.
    pub fn next_wake(&self, now: Now) -> Option<Duration> {
        let timer = self.next_timer().map(|at| at.saturating_sub(now.wall));
        let silence =
            self.doubt().map(|doubt| self.timing.quiet_since + self.timing.pace.window(doubt));
        let by_own_clock =
            silence.into_iter().chain(self.deadline()).map(|at| at.saturating_sub(now.own));
        by_own_clock.chain(timer).min()
    }

    /// Whether the kit waits for nothing but silence after a turn.
    pub fn is_between_turns(&self) -> bool {
        matches!(self.user.phase, Phase::Pausing(_) | Phase::Closing)
    }

    pub(super) fn note_act(&mut self, conversation: Option<usize>) {
        if let Some(actor) = conversation {
            let took = self.now.own.saturating_sub(self.timing.cued);
            for (event, sequel) in
                self.sequels.explain(actor, took, self.model.conversations(), &self.holds)
            {
                if let Some(Event::Expired(expiry)) = self.recorder.event_mut(event) {
                    expiry.sequel = sequel;
                }
            }
        }
        self.timing.agent_acted(self.now.own, self.setup.timeout);
    }

    /// A real model could go on for ever, at a price, so its turn has one deadline in all.
    pub(super) fn note_progress(&mut self) {
        let is_leaving = matches!(self.user.phase, Phase::Leaving | Phase::Outlived);
        if !self.model.is_live() && !is_leaving {
            self.timing.progressed = self.now.own;
        }
    }

    pub(super) fn on_tick(&mut self, is_busy: bool) {
        let Some(doubt) = self.doubt() else { return };
        let window = self.timing.pace.window(doubt);
        if !is_busy && self.now.own >= self.timing.quiet_since + window {
            self.recorder.record(Event::Settled { window: Time(window) });
            self.go_on(doubt);
        }
    }

    pub(super) fn keep_deadline(&mut self) {
        if self.deadline().is_none_or(|deadline| self.now.own < deadline) {
            return;
        }
        match self.user.phase {
            Phase::Outlived => self.effects.push(Effect::ListSurvivors),
            Phase::Leaving => {
                if self.is_exit_checked() {
                    self.expire(Awaited::Exit);
                }
                self.end_process();
            }
            _ if self.awaits_silence() => {
                self.expire(Awaited::Settling);
                self.go_on(Doubt::LateStart);
                self.release_what_is_due();
            }
            _ => {
                let (awaited, breakage) =
                    self.user.lateness(&self.setup.manifest, self.has_started(), self.limit());
                self.expire(awaited);
                self.stop(breakage);
            }
        }
    }

    /// The agent has settled, as far as `ruled_out` goes. Only the next thing happens, since the
    /// agent may act on it.
    fn go_on(&mut self, ruled_out: Doubt) {
        self.timing.stir(self.now.own);
        // The wait was the kit's, so the agent gets its time anew.
        self.timing.progressed = self.now.own;
        if self.user.is_about_to_cancel {
            return self.cancel();
        }
        if self.holds.settle(ruled_out) {
            return;
        }
        let given_up = self.holds.give_up();
        if given_up.is_empty() && !self.tools.is_holding() {
            if self.holds.stop_awaiting_answers() {
                return;
            }
            return match self.user.phase {
                Phase::Pausing(_) if self.user.is_awaiting_helpers => self.after_helpers(),
                Phase::Pausing(_) => self.approach_turn(),
                Phase::Closing => self.leave(),
                _ => (),
            };
        }
        for wait in given_up {
            self.watch_for_sequel(wait);
        }
        if self.tools.is_holding() {
            self.give_up_on_writes();
        }
    }

    pub(super) fn give_up_on_writes(&mut self) {
        let (wait, writes) = self.tools.give_up(self.model.conversations());
        self.watch_for_sequel(wait);
        for pending in writes {
            self.execute(pending);
        }
    }

    fn watch_for_sequel(&mut self, wait: GivenUp) {
        let expiry = Expiry { awaited: wait.awaited.clone(), sequel: Sequel::Nothing };
        let event = self.recorder.record(Event::Expired(expiry));
        self.sequels.watch(
            event,
            wait,
            self.model.conversations(),
            self.timing.pace.window(Doubt::Reaction),
        );
    }

    fn expire(&mut self, awaited: Awaited) {
        self.recorder.record(Event::Expired(Expiry { awaited, sequel: Sequel::Nothing }));
    }

    fn next_timer(&self) -> Option<Duration> {
        let pause = match self.user.phase {
            Phase::Pausing(until) if until > self.now.wall => Some(until),
            _ => None,
        };
        self.holds.next_timer().into_iter().chain(pause).min()
    }

    fn awaits_silence(&self) -> bool {
        self.is_between_turns()
            || self.user.is_about_to_cancel
            || self.holds.least_doubt().is_some()
            || self.tools.is_holding()
    }

    /// What the silence that the kit waits for has to rule out. `None` if it waits for none, or if
    /// the agent is silent because the kit owes it something.
    fn doubt(&self) -> Option<Doubt> {
        // A delay that outlasts the deadline stands for a reply that never comes.
        let is_timer_near =
            self.holds.next_timer().is_some_and(|at| at <= self.now.wall + self.setup.timeout);
        let is_pausing = matches!(self.user.phase, Phase::Pausing(until) if until > self.now.wall);
        if !self.awaits_silence()
            || is_timer_near
            || is_pausing
            || self.model.is_awaited()
            || self.tools.is_awaited()
        {
            return None;
        }
        if self.user.is_about_to_cancel {
            return Some(Doubt::Reaction);
        }
        let of_writes = self.tools.is_holding().then_some(Doubt::LateStart);
        Some(match self.holds.least_doubt().or(of_writes) {
            Some(Doubt::Reaction) if self.is_something_yet_to_start() => Doubt::LateStart,
            Some(doubt) => doubt,
            None if self.user.phase == Phase::Closing => self.doubt_at_the_end(),
            None => self.doubt_at_the_end().max(Doubt::StrayTimer),
        })
    }

    /// Whether a helper or a call that this turn asked for has not shown yet.
    fn is_something_yet_to_start(&self) -> bool {
        let conversations = self.model.conversations();
        let mut calls =
            self.recorder.trace.calls.iter().filter(|call| call.turn == self.recorder.turn);
        matches!(self.user.phase, Phase::InTurn | Phase::Serving)
            && calls.any(|call| match call.call.helper {
                Some(helper) => conversations[helper].is_yet_to_start(),
                None => {
                    let is_of_world = self.setup.play.world.tools.contains_key(&call.call.tool);
                    is_of_world && call.arrivals == 0 && call.consent() != Consent::Refused
                }
            })
    }

    /// A play in which all went by the script leaves the agent less reason to act later.
    fn doubt_at_the_end(&self) -> Doubt {
        let (trace, conversations) = (&self.recorder.trace, self.model.conversations());
        let is_unrun = |call: &Proposed| {
            call.arrivals == 0 && self.setup.play.world.tools.contains_key(&call.call.tool)
        };
        // A helper that was not on offer is meant never to start.
        let is_owed = |call: &Proposed| {
            call.call.offered
                && call.call.helper.is_some_and(|helper| conversations[helper].is_yet_to_start())
        };
        if trace.calls.iter().any(is_owed) {
            Doubt::LateStart
        } else if conversations.iter().any(|helper| helper.is_yet_to_start())
            || conversations
                .iter()
                .any(|conversation| conversation.reached.is_some() && !conversation.finished)
            || trace.calls.iter().any(is_unrun)
            || self.user.is_disturbed
        {
            Doubt::StrayTimer
        } else {
            Doubt::Reaction
        }
    }

    /// By the agent's own clock.
    fn deadline(&self) -> Option<Duration> {
        let pace = self.timing.pace;
        let patience = match self.user.phase {
            Phase::Over => return None,
            Phase::Outlived => pace.stretch(ORPHAN_GRACE),
            Phase::Leaving => self.exit_patience(),
            Phase::Initializing | Phase::OpeningSession => self.limit(),
            // Time for what the kit still owes, and for the longest silence, comes on top.
            _ if self.awaits_silence() => {
                let pause = self.user.current_turn(&self.setup.play).and_then(|turn| turn.pause);
                let pause = pause
                    .filter(|_| self.is_between_turns())
                    .map_or(Duration::ZERO, |pause| pause.least());
                let silence = pace.window(Doubt::LateStart).max(pace.window(Doubt::UnreadInput));
                pause + silence + pace.stretch(self.limit())
            }
            Phase::Serving => return None,
            _ => pace.stretch(self.limit()),
        };
        Some(self.timing.progressed + patience)
    }

    /// How long the agent may take, as its user set it.
    fn limit(&self) -> Duration {
        let (timeout, start_up) = (self.setup.timeout, self.setup.manifest.deadlines.start_up);
        let limit = if self.user.is_starting() {
            start_up.map_or(timeout + START_UP_ALLOWANCE, |start_up| start_up.0)
        } else if self.setup.manifest.driver == Driver::OneShot
            && (!self.has_started() || self.model.is_live())
        {
            // Its start-up cannot be told from its turn.
            timeout + start_up.map_or(START_UP_ALLOWANCE, |start_up| start_up.0)
        } else {
            timeout
        };
        limit + self.setup.play.world.time_for_broken_servers()
    }

    /// An agent has started once it has a session. A one-shot agent has once it has done anything.
    fn has_started(&self) -> bool {
        match self.setup.manifest.driver {
            Driver::Acp => self.user.has_prompted || self.user.open_errand.is_some(),
            Driver::OneShot => {
                let is_own =
                    |event: &Event| event.request().is_some() || matches!(event, Event::Ran(_));
                let entries = self.recorder.trace.entries.iter();
                let mut of_process = entries.filter(|entry| entry.process == self.recorder.process);
                self.model.is_awaited() || of_process.any(|entry| is_own(&entry.event))
            }
        }
    }

    fn is_exit_checked(&self) -> bool {
        self.setup.play.checks_duty(Duty::Exits) || self.setup.play.checks_duty(Duty::NoOrphans)
    }

    fn exit_patience(&self) -> Duration {
        let until_read = self.timing.pace.window(Doubt::UnreadInput);
        match self.setup.manifest.deadlines.exit {
            Some(exit) => exit.0,
            None if self.is_exit_checked() => EXIT_PATIENCE.min(self.setup.timeout).max(until_read),
            None if self.setup.play.checks_duty(Duty::CleanStdout) => until_read,
            None => self.timing.pace.window(Doubt::Reaction),
        }
    }
}
