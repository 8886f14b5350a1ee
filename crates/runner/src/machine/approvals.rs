//! How the user answers an approval request.

use std::collections::VecDeque;

use serde_json::Value;
use tableread_base::text::excerpt;
use tableread_script::user::{Answer, Cancel, Turn};
use tableread_trace::Approval;

use super::cancels::Settling;
use super::holds::{Hold, Output, Until};
use super::timing::{Cue, Doubt};
use super::{Effect, Machine, Permission, Ticket};

impl Machine {
    pub(super) fn on_permission(&mut self, ticket: Ticket, permission: &Permission) {
        let session = permission.session;
        let (mut approval, guessed_among) = self.read_request(session, permission);
        let proposed = approval.call.map(|call| &self.recorder.trace.calls[call]);
        let is_new = proposed.is_some_and(|proposed| proposed.approvals.is_empty());
        self.note_act(proposed.map(|proposed| proposed.position.conversation));
        if is_new {
            self.note_progress();
        }
        // Between turns, the user who was last at the keyboard answers.
        let (play, number) = (self.setup.play.clone(), self.recorder.turn_of(approval.call));
        let is_current = number == self.recorder.turn;
        let turn = play.turn(number);
        let is_cue = is_current && self.is_cue_of_cancel();
        let goes_on = turn.is_some_and(|turn| turn.goes_on);
        let is_cancelled = is_current && !goes_on && (is_cue || self.user.has_cancelled);
        let is_left_open = is_cue && (goes_on || self.user.is_about_to_cancel);

        let turn = turn.filter(|_| !is_cancelled);
        approval.wanted = turn.map(|turn| self.answer_to(&approval, turn));
        approval.chosen = approval.wanted.and_then(|wanted| wanted.among(&approval.options));
        approval.allowed = approval.chosen.is_some_and(Answer::allows);
        self.user.refusals += usize::from(!approval.allowed);
        self.user.is_disturbed |= !approval.allowed;
        let saves = turn.map(|turn| &turn.saves).filter(|saves| !saves.is_empty());
        self.effects.extend(saves.cloned().map(Effect::SaveFiles));
        let output = Output::Answer(approval.chosen);
        let guessed = approval.call.filter(|_| guessed_among.len() > 1);
        let event = self.recorder.record_approval(session, approval);
        if let Some(call) = guessed {
            self.recorder.note_guess(event, call, guessed_among);
        }

        // An answer must not go out ahead of the cancel, which ends this wait.
        let mut waits =
            VecDeque::from_iter(is_left_open.then_some(Until::Settled(Doubt::Reaction)));
        if let Some(wait) = turn.and_then(|turn| turn.answer_after) {
            waits.extend([Until::Elapsed(wait.least()), Until::Settled(Doubt::StrayTimer)]);
        }
        self.hold(Hold { ticket, event, output, cue: Cue::Ordinary, conversation: None, waits });
    }

    /// Counts a request, and cancels if it is the one that the user was waiting for. The requests
    /// that come while that cancel waits for the agent to settle are its cue too.
    fn is_cue_of_cancel(&mut self) -> bool {
        self.user.approvals += 1;
        let cue = match self.user.current_turn(&self.setup.play).and_then(|it| it.cancel.clone()) {
            Some(Cancel::ApprovalNumber(number)) if number.get() <= self.user.approvals => {
                Cancel::ApprovalNumber(number)
            }
            _ => Cancel::Approval,
        };
        let is_cue = self.is_cancel_to_come(&cue);
        self.cancel_at(&cue, Settling::Possible);
        is_cue
    }

    /// A request may name only its call's id, and leave the rest to earlier updates. One that shows
    /// nothing comes with the calls among which its own was guessed.
    fn read_request(&self, session: usize, permission: &Permission) -> (Approval, Vec<usize>) {
        let shown = self.recorder.shown_with(session, permission.tool_call);
        let latest = |field: &str| {
            let mut values = shown.iter().rev().map(|update| &update[field]);
            values.find(|value| !value.is_null()).unwrap_or(&Value::Null)
        };
        let text = |field: &str| latest(field).as_str().unwrap_or_default();
        let (trace, input) = (&self.recorder.trace, latest("rawInput"));
        let names = format!("{} {}", text("name"), text("title"));
        let call = trace.call_asked_about(text("toolCallId"), &names, input);
        let is_blank = call.is_none() && names.trim().is_empty() && input.is_null();
        let among = if is_blank { self.meant_by_a_blank_request() } else { Vec::new() };
        let least_asked = among.iter().copied().min_by_key(|&it| trace.calls[it].approvals.len());
        let approval = Approval {
            call: call.or(least_asked),
            also: call.map(|call| trace.calls_shown_beside(call, input)).unwrap_or_default(),
            title: excerpt(text("title"), 200),
            shown: shown.iter().map(Value::to_string).collect(),
            options: permission.options.clone(),
            ..Approval::default()
        };
        (approval, among)
    }

    /// Which of several calls of one tool it is about does not matter to a user who would allow
    /// them all. Another tool's call might need no approval, and must not be taken to await one.
    fn meant_by_a_blank_request(&self) -> Vec<usize> {
        let trace = &self.recorder.trace;
        let mut open = trace.open_calls();
        // A helper that is yet to start is far more likely to be slow than to be asked about.
        if open.iter().any(|&call| trace.calls[call].call.helper.is_none()) {
            open.retain(|&call| trace.calls[call].call.helper.is_none());
        }
        let turn = self.setup.play.turn(self.recorder.turn);
        let tool_of = |call: usize| &trace.calls[call].call.tool;
        let is_alike_and_allowed = |&call: &usize| {
            tool_of(call) == tool_of(open[0])
                && turn.is_some_and(|turn| {
                    turn.answer(tool_of(call), trace.place_in_turn(call)).allows()
                })
        };
        if open.len() == 1 || open.iter().all(is_alike_and_allowed) { open } else { Vec::new() }
    }

    /// One answer goes for every call that a request shows, so one refusal refuses them all.
    fn answer_to(&self, approval: &Approval, turn: &Turn) -> Answer {
        let trace = &self.recorder.trace;
        let answers = approval
            .calls()
            .map(|call| turn.answer(&trace.calls[call].call.tool, trace.place_in_turn(call)));
        answers.min_by_key(|answer| (answer.allows(), answer.lasts())).unwrap_or(Answer::Reject)
    }
}
