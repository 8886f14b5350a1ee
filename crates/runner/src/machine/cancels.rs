//! When the user cancels.

use std::collections::VecDeque;

use tableread_script::user::{Cancel, Interruption};
use tableread_trace::{Errand, Event};

use super::holds::Until;
use super::timing::Cue;
use super::{Effect, Machine, Phase};

/// Whether the agent can settle between a cancel's cue and the cancel.
#[derive(Clone, Copy)]
pub(super) enum Settling {
    /// The moment would be over by then.
    Impossible,
    /// It is left to do so where the cancel would race with calls that run beside the cue.
    Possible,
    /// Only silence shows that the moment has come.
    Needed,
}

impl Settling {
    pub(super) fn during(waits: &VecDeque<Until>) -> Self {
        if waits.iter().any(Until::is_for_settling) { Self::Possible } else { Self::Impossible }
    }
}

impl Machine {
    pub(super) fn on_file_made(&mut self) {
        if let Some(moment @ Cancel::File(_)) =
            self.user.current_turn(&self.setup.play).and_then(|turn| turn.cancel.clone())
        {
            self.cancel_at(&moment, Settling::Impossible);
        }
    }

    /// Cancels the turn if this is what the user was waiting for.
    pub(super) fn cancel_at(&mut self, moment: &Cancel, settling: Settling) {
        if !self.is_cancel_to_come(moment) {
            return;
        }
        // An agent may save a step a moment after it has begun it.
        let kills = self.user.current_turn(&self.setup.play).is_some_and(|turn| turn.kills);
        match settling {
            Settling::Needed => self.user.is_about_to_cancel = true,
            Settling::Possible if kills || self.has_parallel_step() => {
                self.user.is_about_to_cancel = true
            }
            Settling::Possible | Settling::Impossible => self.cancel(),
        }
    }

    pub(super) fn is_cancel_to_come(&self, moment: &Cancel) -> bool {
        let turn = self.user.current_turn(&self.setup.play);
        self.user.phase == Phase::InTurn
            && self.recorder.turn == self.user.turn + 1
            && !self.user.has_cancelled
            && !self.user.has_cancelled_elsewhere
            && turn.is_some_and(|turn| turn.cancel.as_ref() == Some(moment))
    }

    pub(super) fn cancel(&mut self) {
        self.user.is_about_to_cancel = false;
        let Some(turn) = self.user.current_turn(&self.setup.play) else { return };
        let session = self.recorder.session;
        match turn.interruption() {
            Interruption::CancelOf(other) => {
                self.user.has_cancelled_elsewhere = true;
                self.timing.stir(self.now.own);
                self.effects.push(Effect::Cancel { session: other });
            }
            Interruption::NextPrompt => self.begin_next_turn_early(),
            Interruption::Kill => {
                self.user.has_cancelled = true;
                self.user.turn += 1;
                self.kill();
            }
            Interruption::Quit => {
                self.note_cancel();
                self.user.turn += usize::from(self.user.turn + 1 < self.setup.play.user.len());
                self.leave();
            }
            Interruption::Close => {
                self.wind_down();
                self.request(Errand::Close(session));
            }
            Interruption::Cancel => {
                self.wind_down();
                self.effects.push(Effect::Cancel { session });
            }
        }
    }

    fn note_cancel(&mut self) {
        (self.user.has_cancelled, self.user.is_disturbed) = (true, true);
        self.recorder.record(Event::Cancelled);
    }

    fn wind_down(&mut self) {
        self.note_cancel();
        // The agent may take its time to wind down, which says nothing of how fast it reacts.
        self.timing.kit_sent(self.now.own, Cue::Unmeasured);
        self.note_progress();
        self.holds.is_cancel_under_way = true;
        for event in self.holds.cancel_answers() {
            self.recorder.withdraw_answer(event);
        }
    }

    /// Whether a reply that has gone out in this turn had several calls.
    fn has_parallel_step(&self) -> bool {
        self.recorder
            .trace
            .exchanges()
            .filter(|exchange| exchange.turn == self.recorder.turn && exchange.answered.is_some())
            .any(|exchange| exchange.answer.proposals.len() > 1)
    }
}
