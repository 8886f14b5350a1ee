//! When the user cancels.

use tableread_script::user::Cancel;
use tableread_trace::Event;

use super::timing::Cue;
use super::{Effect, Machine, Phase};

impl Machine {
    pub(super) fn on_file_made(&mut self) {
        if let Some(moment @ Cancel::File(_)) =
            self.user.current_turn(&self.setup.play).and_then(|turn| turn.cancel.clone())
        {
            self.cancel_at(&moment, false);
        }
    }

    /// Cancels the turn if this is what the user was waiting for.
    ///
    /// A cancel would race with whatever runs beside its cue. So the agent settles first, provided
    /// that the cue `outlasts_settling`.
    pub(super) fn cancel_at(&mut self, moment: &Cancel, outlasts_settling: bool) {
        if !self.is_cancel_to_come(moment) {
            return;
        }
        // Only silence shows that a back-off has begun.
        if *moment == Cancel::BackOff || outlasts_settling && self.has_parallel_step() {
            self.user.is_about_to_cancel = true;
        } else {
            self.cancel();
        }
    }

    pub(super) fn is_cancel_to_come(&self, moment: &Cancel) -> bool {
        let turn = self.user.current_turn(&self.setup.play);
        self.user.phase == Phase::InTurn
            && !self.user.has_cancelled
            && !self.user.has_cancelled_elsewhere
            && turn.is_some_and(|turn| turn.cancel.as_ref() == Some(moment))
    }

    pub(super) fn cancel(&mut self) {
        self.user.is_about_to_cancel = false;
        let turn = self.user.current_turn(&self.setup.play);
        if let Some(other) = turn.and_then(|turn| turn.cancels_session) {
            self.user.has_cancelled_elsewhere = true;
            self.timing.stir(self.now.own);
            return self.effects.push(Effect::Cancel { session: self.user.in_process(other) });
        }
        (self.user.has_cancelled, self.user.is_disturbed) = (true, true);
        self.recorder.record(Event::Cancelled);
        if self.user.current_turn(&self.setup.play).is_some_and(|turn| turn.quits) {
            return self.leave();
        }
        // The agent may take its time to wind down, which says nothing of how fast it reacts.
        self.timing.kit_sent(self.now.own, Cue::Unmeasured);
        self.note_progress();
        self.holds.is_cancel_under_way = true;
        for event in self.holds.cancel_answers() {
            self.recorder.withdraw_answer(event);
        }
        self.effects.push(Effect::Cancel { session: self.user.in_process(self.recorder.session) });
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
