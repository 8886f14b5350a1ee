//! From the agent's start, through the user's turns, to its exit.

use serde_json::Value;
use tableread_script::expectation::Duty;
use tableread_script::manifest::Driver;
use tableread_script::user::{Cancel, Turn};
use tableread_trace::{Breakage, BreakageKind, Errand, Event, LEAD};

use super::cancels::Settling;
use super::timing::Cue;
use super::{Effect, Machine, Phase, Purpose, advertised};

const GO_ON: &str = "Leave that undone, and go on with the rest.";
const ANY_NEWS: &str = "Go on, now that there has been time for an answer.";

impl Machine {
    pub(super) fn on_started(&mut self) {
        self.recorder.process += 1;
        self.recorder.record(Event::Started);
        self.recorder.trace.exit.has_exited = false;
        self.user.has_prompted = false;
        // What was the cue for a kill is held only after it.
        self.holds.clear();
        self.enter(Phase::Initializing);
        match self.setup.manifest.driver {
            Driver::Acp if self.setup.play.user[0].future_version && self.recorder.process == 1 => {
                self.request(Errand::Greet(u16::MAX))
            }
            Driver::Acp => self.effects.push(Effect::Initialize),
            Driver::OneShot if !self.user.sessions.is_empty() => self.begin_turn(),
            Driver::OneShot => self.on_session_opened(Value::Null),
        }
    }

    pub(super) fn on_initialized(&mut self, greeting: Value) {
        self.recorder.trace.greeting = greeting;
        if let Some(lacked) =
            advertised::lack_of_agent(&self.setup.play, &self.recorder.trace.greeting)
        {
            return self.end_for_lack(lacked);
        }
        // One deadline covers the whole start.
        self.user.phase = Phase::OpeningSession;
        match self.setup.manifest.authenticate.clone() {
            Some(method) => self.effects.push(Effect::Authenticate(method)),
            None => self.find_session(),
        }
    }

    /// For the first turn of a process.
    pub(super) fn find_session(&mut self) {
        match self.user.current_turn(&self.setup.play) {
            Some(turn) if turn.reopen.is_some() => self.plan_errands(),
            _ => self.effects.push(Effect::OpenSession),
        }
    }

    pub(super) fn on_session_opened(&mut self, answer: Value) {
        if self.user.open_errand == Some(Errand::Open) {
            self.user.sessions.push(answer.clone());
            return self.on_responded(Errand::Open, Ok(answer));
        }
        let lacked = advertised::lack_of_session(&self.setup.play, &self.setup.manifest, &answer);
        self.user.sessions.push(answer);
        self.recorder.session = self.user.sessions.len();
        self.recorder.record(Event::SessionOpened);
        match lacked {
            Some(lacked) => self.end_for_lack(lacked),
            None => self.plan_errands(),
        }
    }

    fn end_for_lack(&mut self, lacked: String) {
        self.recorder.record(Event::Lacked(lacked));
        self.enter(Phase::Over);
    }

    fn words_of<'a>(&'a self, turn: &'a Turn) -> &'a str {
        let own_command = self.setup.manifest.compact_command.as_ref().filter(|_| turn.compacts);
        own_command.unwrap_or(&turn.say)
    }

    fn lack_of_command(&self) -> Option<String> {
        let turn = self.user.current_turn(&self.setup.play).filter(|turn| turn.compacts)?;
        advertised::lack_of_command(self.words_of(turn), &self.recorder.trace)
    }

    pub(super) fn begin_turn(&mut self) {
        let play = self.setup.play.clone();
        let Some(turn) = self.user.current_turn(&play) else { return };
        if let Some(lacked) = self.lack_of_command() {
            return self.end_for_lack(lacked);
        }
        (self.user.refusals, self.user.approvals) = (0, 0);
        (self.user.has_cancelled, self.user.has_cancelled_elsewhere) = (false, false);
        self.recorder.session = turn.session.unwrap_or(self.recorder.session);
        self.model.begin_turn(self.recorder.session);
        self.effects.extend(turn.probes.then_some(Effect::Probe));
        let prompt = self.words_of(turn).to_owned();
        self.prompt(&prompt, Some(turn));
        self.cancel_at(&Cancel::Start, Settling::Impossible);
        if let Some(Cancel::File(path)) = &turn.cancel {
            self.effects.push(Effect::WatchFile(path.clone()));
        }
    }

    /// `turn` is that of the script, unless the prompt only asks the agent to go on.
    fn prompt(&mut self, text: &str, turn: Option<&Turn>) {
        self.enter(Phase::InTurn);
        let is_first = !std::mem::replace(&mut self.user.has_prompted, true);
        self.timing.kit_sent(self.now.own, if is_first { Cue::FirstPrompt } else { Cue::Ordinary });
        let attachments = turn.map(|turn| turn.attachments.clone()).unwrap_or_default();
        let media = attachments.iter().map(|attachment| attachment.media.clone()).collect();
        self.recorder.record_prompt(self.user.turn + 1, text, media);
        self.effects.push(Effect::Prompt {
            session: self.recorder.session,
            text: text.to_owned(),
            links: turn.map(|turn| turn.links.to_vec()).unwrap_or_default(),
            attachments,
            is_uncommon: turn.is_some_and(|turn| turn.uncommon),
        });
    }

    pub(super) fn on_turn_ended(&mut self, ending: Result<String, String>) {
        self.timing.agent_acted(self.now.own, self.setup.timeout);
        self.holds.is_cancel_under_way = false;
        let is_unfinished = ending.is_ok()
            && !self.user.has_cancelled
            && !self.model.conversations()[LEAD].finished;
        self.recorder.record(Event::TurnEnded(ending));
        if self.user.phase != Phase::InTurn {
            return;
        }
        if is_unfinished && self.model.is_lead_idle() && self.setup.manifest.driver == Driver::Acp {
            self.user.is_awaiting_helpers = true;
            return self.enter(Phase::Pausing(self.now.wall));
        }
        if is_unfinished && self.user.refusals > 0 && self.resume_turn() {
            self.user.refusals -= 1;
            return self.prompt(GO_ON, None);
        }
        self.conclude_turn();
    }

    /// An agent may wake the lead when a helper answers, or keep the answer for the next prompt.
    pub(super) fn after_helpers(&mut self) {
        self.user.is_awaiting_helpers = false;
        self.enter(Phase::InTurn);
        if self.model.is_lead_idle() && self.resume_turn() {
            self.prompt(ANY_NEWS, None);
        } else {
            self.conclude_turn();
        }
    }

    /// False if the lead has nothing left to do.
    fn resume_turn(&mut self) -> bool {
        let mut exchanges = self.recorder.trace.exchanges();
        let last = exchanges.rfind(|exchange| exchange.conversation() == Some(LEAD));
        self.model.resume_turn(last.map(|exchange| exchange.request.whole()))
    }

    pub(super) fn conclude_turn(&mut self) {
        if self.waits_for_earlier_turn() {
            return;
        }
        // A kill waits for the agent to settle, since an agent may save a moment after its answer.
        let kills = self.user.current_turn(&self.setup.play).is_some_and(|turn| turn.kills);
        if !kills {
            self.cancel_at(&Cancel::End, Settling::Impossible);
        }
        self.holds.is_cancel_under_way = false;
        if self.user.phase != Phase::InTurn {
            return;
        }
        self.user.turn += 1;
        if kills {
            return self.enter(Phase::Pausing(self.now.wall));
        }
        match self.user.current_turn(&self.setup.play).map(|turn| turn.pause) {
            Some(Some(pause)) => self.enter(Phase::Pausing(self.now.wall + pause.least())),
            // Some agents announce their commands seconds after the session has opened.
            Some(None) if self.lack_of_command().is_some() => {
                self.enter(Phase::Pausing(self.now.wall))
            }
            Some(None) => self.approach_turn(),
            None if self.setup.purpose == Purpose::Pacing => self.enter(Phase::Over),
            None => self.enter(Phase::Closing),
        }
    }

    /// Gets the turn the process and the session that it asks for.
    pub(super) fn approach_turn(&mut self) {
        match self.user.current_turn(&self.setup.play) {
            Some(_) if self.is_after_a_kill() => self.kill(),
            Some(turn) if turn.restart || self.setup.manifest.driver == Driver::OneShot => {
                self.leave()
            }
            Some(turn) if turn.new_session => {
                self.enter(Phase::OpeningSession);
                self.effects.push(Effect::OpenSession);
            }
            _ => self.plan_errands(),
        }
    }

    /// Ends the process without a warning, and starts another for the turn that comes next.
    pub(super) fn kill(&mut self) {
        self.recorder.record(Event::Killed);
        self.user.is_disturbed = true;
        self.restart(Effect::Restart);
    }

    pub(super) fn restart(&mut self, effect: Effect) {
        // A request that died with its process awaits no answer, so the next process may ask anew.
        for event in self.holds.cancel_answers() {
            self.recorder.withdraw_answer(event);
            self.recorder.record_answer(event);
        }
        self.holds.clear();
        self.user.open_errand = None;
        self.timing.stop_measuring();
        self.enter(Phase::Initializing);
        self.effects.push(effect);
    }

    fn is_after_a_kill(&self) -> bool {
        self.setup.play.turn(self.user.turn).is_some_and(|turn| turn.kills)
    }

    /// Whether the next turn counts on what an earlier one left behind.
    pub(super) fn is_after_stored_state(&self) -> bool {
        let turn = self.user.current_turn(&self.setup.play);
        self.is_after_a_kill() || turn.is_some_and(|turn| turn.reopen.is_some())
    }

    pub(super) fn leave(&mut self) {
        if self.recorder.trace.exit.has_exited {
            return self.after_exit();
        }
        self.enter(Phase::Leaving);
        self.timing.stop_measuring();
        self.recorder.record(Event::InputClosed);
        self.effects.push(Effect::CloseInput);
    }

    pub(super) fn on_broken(&mut self, breakage: Breakage) {
        // What an agent prints on its way out is for scenarios about leaving to judge.
        if self.user.phase == Phase::Leaving && breakage.kind == BreakageKind::Broke {
            self.recorder.trace.exit.noise.get_or_insert(breakage.what);
        } else {
            self.stop(breakage);
        }
    }

    pub(super) fn on_exited(&mut self, status: String, is_success: bool) {
        self.recorder.record(Event::Exited(status.clone()));
        let is_one_shot = self.setup.manifest.driver == Driver::OneShot;
        let (kind, what) = match self.user.phase {
            Phase::Over => return,
            Phase::Leaving => {
                self.recorder.trace.exit.has_exited = true;
                return self.after_exit();
            }
            // What it left running may still act, so the wait for that goes on.
            Phase::Closing if is_success || is_one_shot => {
                return self.recorder.trace.exit.has_exited = true;
            }
            Phase::Pausing(_) if is_one_shot => return self.recorder.trace.exit.has_exited = true,
            Phase::Closing => {
                (BreakageKind::Broke, format!("the agent ended ({status}) before its stdin closed"))
            }
            phase => (
                if phase == Phase::Initializing {
                    BreakageKind::SetUp
                } else {
                    BreakageKind::Broke
                },
                format!(
                    "the agent ended ({status}) before it answered {}",
                    self.user.awaited(&self.setup.manifest)
                ),
            ),
        };
        self.stop(Breakage::new(
            kind,
            what,
            "it must read JSON-RPC from stdin, one message a line, until stdin closes.",
        ));
    }

    fn after_exit(&mut self) {
        if self.setup.play.checks_duty(Duty::NoOrphans) {
            self.enter(Phase::Outlived);
        } else {
            self.end_process();
        }
    }

    pub(super) fn on_gone(&mut self) {
        if matches!(self.user.phase, Phase::Closing | Phase::Outlived) {
            self.effects.push(Effect::ListSurvivors);
        }
    }

    pub(super) fn on_survivors(&mut self, survivors: Option<Vec<String>>) {
        if !matches!(self.user.phase, Phase::Closing | Phase::Outlived) {
            return;
        }
        let orphans = &mut self.recorder.trace.exit.orphans;
        // What an earlier process left counts too.
        *orphans =
            survivors.map(|survivors| [orphans.take().unwrap_or_default(), survivors].concat());
        self.end_process();
    }

    /// The play is over, unless the next turn asks for a new process.
    pub(super) fn end_process(&mut self) {
        let is_due = self.recorder.turn == self.user.turn && !self.is_over();
        let effect = match self.user.current_turn(&self.setup.play).filter(|_| is_due) {
            Some(turn) if self.setup.manifest.driver == Driver::OneShot => {
                Effect::Resume(turn.say.clone())
            }
            Some(turn) if turn.restart => Effect::Restart,
            _ => return self.enter(Phase::Over),
        };
        self.restart(effect);
    }
}
