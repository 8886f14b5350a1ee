//! What the user asks of the agent before a prompt: to load a session, list them, set a mode and so on.

use serde_json::Value;
use tableread_base::text::excerpt;
use tableread_script::user::Chore;
use tableread_trace::{Breakage, BreakageKind, Errand, Event};

use super::{Effect, Machine, Phase, advertised};

/// A play has a handful of sessions.
const MAX_PAGES: usize = 200;

impl Machine {
    /// The turn has its process, and its session if that is a new one.
    pub(super) fn plan_errands(&mut self) {
        let play = self.setup.play.clone();
        let Some(turn) = self.user.current_turn(&play) else { return };
        let session = turn.session.unwrap_or(self.recorder.session);
        let (greeting, offer) = (&self.recorder.trace.greeting, &self.user.sessions[session - 1]);
        let chores = turn.first.iter().filter_map(|chore| match *chore {
            Chore::Open => Some(Errand::Open),
            Chore::List => Some(Errand::List { is_elsewhere: false, cursor: None }),
            Chore::ListElsewhere => Some(Errand::List { is_elsewhere: true, cursor: None }),
            Chore::Close(session) => Some(Errand::Close(session)),
            Chore::Delete(session) => Some(Errand::Delete(session)),
            Chore::SetOption => advertised::setting_an_option(offer, session),
            Chore::PromptUnknown => Some(Errand::PromptUnknown),
            Chore::LoadUnknown => Some(Errand::LoadUnknown),
        });
        let reopening = turn.reopen.and_then(|how| advertised::reopening(greeting, how, session));
        let mode = turn.mode.and_then(|mode| {
            advertised::setting_the_mode(offer, &self.setup.manifest, mode, session)
        });
        self.user.errands = chores.chain(reopening).chain(mode).collect();
        self.run_next_errand();
    }

    pub(super) fn request(&mut self, errand: Errand) {
        self.recorder.session = errand.reopens().unwrap_or(self.recorder.session);
        self.recorder.record(Event::Requested(errand.clone()));
        self.user.open_errand = Some(errand.clone());
        self.effects.push(Effect::Request(errand));
    }

    pub(super) fn on_responded(&mut self, errand: Errand, outcome: Result<Value, String>) {
        self.user.open_errand = None;
        self.timing.stir(self.now.own);
        self.recorder.record(Event::Responded(errand.clone(), outcome.clone()));
        match (&errand, outcome) {
            // A connection is greeted once.
            (Errand::Greet(_), _) => return self.restart(Effect::Restart),
            (_, Err(error)) if !errand.is_a_trial() => {
                let what = format!(
                    "the agent answered {} with an error: {}",
                    errand.method(),
                    excerpt(&error, 300)
                );
                let help = "serve what you advertise, for every session whose id you have given.";
                return self.stop(Breakage::new(BreakageKind::Broke, what, help));
            }
            (&Errand::List { is_elsewhere, .. }, Ok(page)) => {
                self.turn_the_page(is_elsewhere, &page)
            }
            _ => {}
        }
        // A close in mid-turn is answered at any time, perhaps while the next session opens.
        if std::mem::take(&mut self.user.is_running_errands) && !self.is_over() {
            self.run_next_errand();
        }
    }

    fn turn_the_page(&mut self, is_elsewhere: bool, page: &Value) {
        let Some(cursor) = page["nextCursor"].as_str() else { return };
        if self.recorder.trace.responses().count() > MAX_PAGES {
            let what = format!("session/list has not ended after {MAX_PAGES} pages");
            return self.stop(Breakage::new(
                BreakageKind::Broke,
                what,
                "leave `nextCursor` out of the last page.",
            ));
        }
        self.user
            .errands
            .push_front(Errand::List { is_elsewhere, cursor: Some(cursor.to_owned()) });
    }

    fn run_next_errand(&mut self) {
        if self.user.open_errand.is_none() {
            let Some(errand) = self.user.errands.pop_front() else { return self.begin_turn() };
            self.request(errand);
        }
        self.user.is_running_errands = true;
        self.timing.stop_measuring();
        self.enter(Phase::OpeningSession);
    }
}
