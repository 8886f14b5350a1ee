//! The scripted user.

use std::time::Duration;

use tokio::time::Instant;

use super::timers::Due;
use super::{Performance, Phase, conversations};
use crate::driver::{AcpAgent, PermissionRequest};
use crate::model::player::LEAD;
use crate::trace::{Approval, Event};
use tableread_base::text::excerpt;
use tableread_script::user::{Cancel, Turn};

const GO_ON: &str = "Leave that undone, and go on with the rest.";
/// Nothing tells the kit when a command of the agent's makes a file.
const FILE_POLL: Duration = Duration::from_millis(10);

impl<'a> Performance<'a> {
    pub(super) fn current_turn(&self) -> Option<&'a Turn> {
        self.play.user.get(self.turn)
    }

    /// Goes through what comes before a turn's prompt: its pause, then its new session.
    pub(super) fn approach_turn(&mut self) {
        let Some(turn) = self.current_turn() else { return self.leave() };
        match turn.pause {
            Some(pause) => {
                self.deadline = Instant::now() + pause.0 + self.timeout;
                self.schedule(pause.0, Due::EndOfPause);
            }
            None => self.on_end_of_pause(),
        }
    }

    pub(super) fn on_end_of_pause(&mut self) {
        if self.phase == Phase::InTurn && self.current_turn().is_some_and(|turn| turn.new_session) {
            self.phase = Phase::StartingSession;
            self.deadline = Instant::now() + self.start_up;
            self.start_session();
        } else {
            self.begin_turn();
        }
    }

    pub(super) fn begin_turn(&mut self) {
        let Some(turn) = self.current_turn() else { return self.leave() };
        self.refusals = 0;
        self.has_cancelled = false;
        self.player.begin_turn();
        if turn.probes {
            self.agent.over_acp(AcpAgent::probe);
        }
        self.prompt(&turn.say);
        self.watch_for_file();
    }

    pub(super) fn on_turn_ended(&mut self, ending: Result<String, String>) {
        let cut_short = ending.is_ok()
            && self.refusals > 0
            && !self.has_cancelled
            && !conversations(&self.player, &self.live)[LEAD].finished;
        self.trace.events.push(Event::TurnEnded(ending));
        let last_request =
            self.trace.exchanges().rfind(|one| one.answer.route.conversation() == Some(LEAD)).map(|one| &one.request);
        if cut_short && (self.live.is_some() || self.player.resume_turn(last_request)) {
            self.refusals -= 1;
            self.prompt(GO_ON);
        } else {
            self.turn += 1;
            self.approach_turn();
        }
    }

    pub(super) fn on_permission(&mut self, request: PermissionRequest) {
        let call = self.trace.call_asked_about(&request.call_id, &request.title, &request.raw_input);
        self.cancel_if(&Cancel::Approval);
        let turn = self.current_turn().filter(|_| !self.has_cancelled);
        let allowed = call
            .zip(turn)
            .is_some_and(|(call, turn)| turn.allows(&self.trace.calls[call].call.tool, self.trace.place_in_turn(call)));
        self.refusals += usize::from(!allowed);
        let shown = self.trace.shown_with(&request.call_id, &request.tool_call);
        self.bytes_kept += shown.len();
        self.trace.record_approval(Approval { call, title: excerpt(&request.title, 200), shown, allowed });
        match turn.and_then(|turn| turn.answer_after) {
            Some(wait) => self.schedule(wait.0, Due::Answer { request, call, allowed }),
            None => self.answer_permission(&request, call, allowed),
        }
    }

    pub(super) fn answer_permission(&mut self, request: &PermissionRequest, call: Option<usize>, allowed: bool) {
        call.into_iter().for_each(|call| self.trace.calls[call].awaited -= 1);
        self.agent.over_acp(|agent| {
            if self.has_cancelled {
                agent.cancel_permission(request)
            } else {
                agent.answer_permission(request, allowed)
            }
        });
    }

    /// Cancels the turn if this is what the user was waiting for.
    pub(super) fn cancel_if(&mut self, moment: &Cancel) {
        let is_in_turn = self.trace.turn() == self.turn + 1;
        if is_in_turn
            && !self.has_cancelled
            && self.current_turn().is_some_and(|turn| turn.cancel.as_ref() == Some(moment))
        {
            self.has_cancelled = true;
            self.trace.events.push(Event::Cancelled);
            if self.play.user[self.turn].quits { self.leave() } else { self.agent.over_acp(AcpAgent::cancel) }
        }
    }

    pub(super) fn watch_for_file(&mut self) {
        let Some(moment @ Cancel::File(path)) = self.current_turn().and_then(|turn| turn.cancel.as_ref()) else {
            return;
        };
        if self.stage.cwd().join(path).exists() {
            self.cancel_if(moment);
        } else {
            self.schedule(FILE_POLL, Due::FilePoll);
        }
    }

    fn prompt(&mut self, text: &str) {
        self.phase = Phase::InTurn;
        self.deadline = Instant::now() + self.timeout;
        self.trace.record_prompt(self.turn + 1, text);
        self.agent.prompt(text);
    }
}
