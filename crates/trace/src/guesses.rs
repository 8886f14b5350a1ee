//! An approval request that shows nothing is about one of several like calls. Only the order in
//! which they run tells which, so the recorder guesses, and corrects itself as they arrive.

use crate::{Consent, Event, EventId, Recorder};

pub(crate) struct Guess {
    request: EventId,
    call: usize,
    among: Vec<usize>,
}

impl Recorder {
    /// Notes that a request, which is recorded for `call`, may be about any call of `among`.
    pub fn note_guess(&mut self, request: EventId, call: usize, among: Vec<usize>) {
        self.guesses.push(Guess { request, call, among });
    }

    /// Gives a call that has just arrived the yes that was guessed to be for one that has not.
    pub(crate) fn correct_guesses(&mut self, call: usize) {
        let calls = &self.trace.calls;
        if calls[call].arrivals > 1 || calls[call].consent() == Consent::Allowed {
            return;
        }
        let may_trade = |&other: &usize| {
            calls[other].arrivals == 0
                && calls[other].consent() == Consent::Allowed
                && self.may_all_be_about(other, call)
                && self.may_all_be_about(call, other)
        };
        if let Some(other) = self.guesses.iter().map(|guess| guess.call).find(may_trade) {
            self.trade_requests(call, other);
        }
    }

    /// Whether every request that is recorded for `call` could be about `other` instead.
    fn may_all_be_about(&self, call: usize, other: usize) -> bool {
        let fits = |guess: &&Guess| guess.call == call && guess.among.contains(&other);
        self.guesses.iter().filter(fits).count() == self.trace.calls[call].approvals.len()
    }

    fn trade_requests(&mut self, one: usize, other: usize) {
        let [first, second] =
            self.trace.calls.get_disjoint_mut([one, other]).expect("only one of them has arrived");
        std::mem::swap(&mut first.approvals, &mut second.approvals);
        std::mem::swap(&mut first.awaited, &mut second.awaited);

        let mut guesses = std::mem::take(&mut self.guesses);
        for guess in guesses.iter_mut().filter(|guess| [one, other].contains(&guess.call)) {
            guess.call = if guess.call == one { other } else { one };
            if let Some(Event::Asked(approval)) = self.event_mut(guess.request) {
                approval.call = Some(guess.call);
            }
        }
        self.guesses = guesses;
    }
}
