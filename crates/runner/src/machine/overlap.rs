//! Two turns at once: the user sends the next prompt while a turn goes on.

use tableread_base::chat::Request;
use tableread_model::TurnPlace;
use tableread_trace::Event;

use super::model::Model;
use super::{Admission, Machine, ModelRequest, Phase, Ticket};

pub struct EarlierTurn {
    /// From 1.
    turn: usize,
    session: usize,
    /// `None` with a real model.
    place: Option<TurnPlace>,
    has_ended: bool,
    /// The turn that followed it is over, and the user waits for this one.
    is_awaited: bool,
}

impl Machine {
    pub(super) fn begin_next_turn_early(&mut self) {
        let (turn, session) = (self.recorder.turn, self.recorder.session);
        let place = self.go_to(None);
        self.earlier_turn =
            Some(EarlierTurn { turn, session, place, has_ended: false, is_awaited: false });
        self.recorder.earlier_turn = Some(turn);
        self.user.is_disturbed = true;
        self.user.turn += 1;
        self.begin_turn();
    }

    pub(super) fn on_earlier_turn_ended(&mut self, ending: Result<String, String>) {
        let Some(earlier) = &mut self.earlier_turn else { return };
        earlier.has_ended = true;
        let EarlierTurn { turn, session, is_awaited, .. } = *earlier;
        self.recorder.record_in(session, Event::EarlierTurnEnded { turn, ending });
        self.timing.stir(self.now.own);
        self.note_progress();
        if is_awaited && self.user.phase == Phase::InTurn {
            self.conclude_turn();
        }
    }

    /// Called when the later turn is over. With both over, there is one turn at a time again.
    pub(super) fn waits_for_earlier_turn(&mut self) -> bool {
        if let Some(earlier) = self.earlier_turn.as_mut().filter(|earlier| !earlier.has_ended) {
            earlier.is_awaited = true;
            return true;
        }
        (self.earlier_turn, self.recorder.earlier_turn) = (None, None);
        false
    }

    pub(super) fn play_in_its_turn(&mut self, ticket: Ticket, sent: &ModelRequest) {
        let earlier = self.earlier_turn.as_ref().filter(|earlier| match sent.admission {
            Admission::Chat(request, ..) => self.is_of_turn(request, earlier.turn),
            _ => false,
        });
        let Some(&EarlierTurn { turn, session, place, .. }) = earlier else {
            return self.on_model_request(ticket, sent);
        };
        let current = (self.recorder.turn, self.recorder.session);
        (self.recorder.turn, self.recorder.session) = (turn, session);
        let current_place = self.go_to(place);
        self.on_model_request(ticket, sent);
        self.go_to(current_place);
        (self.recorder.turn, self.recorder.session) = current;
    }

    /// A request names no session, so it goes by its words. With the later prompt it is that turn's.
    fn is_of_turn(&self, request: &Request, earlier: usize) -> bool {
        let has_prompt_of =
            |turn: usize| request.mentions(self.setup.play.user[turn - 1].say.trim());
        let calls = self.recorder.trace.calls.iter().filter(|proposed| proposed.turn == earlier);
        let mut helpers = calls.filter_map(|proposed| proposed.call.helper);
        let has_question =
            |helper: usize| request.mentions(&self.model.conversations()[helper].question);
        !has_prompt_of(earlier + 1) && (has_prompt_of(earlier) || helpers.any(has_question))
    }

    /// Gives the place at which the script's model stood.
    fn go_to(&mut self, place: Option<TurnPlace>) -> Option<TurnPlace> {
        let Model::Scripted(player) = &mut self.model else { return None };
        let before = player.place();
        player.return_to(place.unwrap_or(before));
        Some(before)
    }
}
