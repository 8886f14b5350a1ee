//! Follows the user from turn to turn: each must find its session open, and its agent running.

use std::collections::BTreeSet;

use crate::Place;
use crate::scenario::Play;
use crate::user::{Cancel, Chore, Interruption, Turn};
use crate::yaml::FileError;

type Checked = Result<(), FileError>;

#[derive(Default)]
struct Sessions {
    made: usize,
    open: BTreeSet<usize>,
    deleted: BTreeSet<usize>,
}

pub fn validate(play: &Play) -> Checked {
    let mut sessions = Sessions::default();
    for ((index, turn), session) in play.user.iter().enumerate().zip(play.sessions_of_turns()) {
        let place = play.place.join("user").join(index);
        first_turn(turn, index, &place)?;
        if turn.compacts && turn.command().is_none() {
            let help = "write the agent's command, such as `/compact`";
            return Err(place.join("say").error("a turn that `compacts` must be a command", help));
        }
        sessions.approach(turn, session, &place)?;
        interruption(turn, play.user.get(index + 1), &place)?;
        sessions.interrupt(turn, session, &place)?;
    }
    Ok(())
}

fn first_turn(turn: &Turn, index: usize, place: &Place) -> Checked {
    if index == 0 && turn.restart {
        Err(place.join("restart").error("the agent has only just started", "remove `restart`"))
    } else if index == 0 && turn.reopen.is_some() {
        Err(place.join("reopen").error("there is no session to reopen yet", "remove `reopen`"))
    } else if index == 0 && turn.compacts {
        Err(place.join("compacts").error("there is nothing to compact yet", "add a turn before it"))
    } else if index > 0 && turn.future_version {
        let help = "move `future_version` to the first turn";
        Err(place.join("future_version").error("the agent has been greeted by now", help))
    } else {
        Ok(())
    }
}

fn interruption(turn: &Turn, next: Option<&Turn>, place: &Place) -> Checked {
    let mut keys = turn.interruptions();
    let Some((key, interruption)) = keys.next() else { return Ok(()) };
    if let Some((other, _)) = keys.next() {
        let cause = format!("`{key}` and `{other}` both take the place of the cancel");
        return Err(place.join(other).error(cause, "remove one of them"));
    }
    let is_waiting = !matches!(turn.cancel, None | Some(Cancel::Start | Cancel::End));
    let is_only_a_prompt = |next: &Turn| {
        !(next.restart || next.new_session || next.goes_on || next.optional)
            && next.first.is_empty()
            && (next.pause, next.reopen, next.mode) == (None, None, None)
    };
    let (fits, cause, help) = match interruption {
        Interruption::Cancel | Interruption::CancelOf(_) => return Ok(()),
        Interruption::Quit => (
            next.is_none_or(|next| next.restart),
            "the user cannot quit here",
            "use `quits` beside `cancel`, in the last turn or before one with `restart`",
        ),
        Interruption::Kill => (
            next.is_some_and(|next| next.restart),
            "the agent cannot be killed here",
            "use `kills` beside `cancel`, before a turn with `restart`",
        ),
        Interruption::Close => (
            is_waiting && next.is_some(),
            "the user cannot close the session here",
            "use `closes` beside a `cancel` in mid-turn, before another turn. Between turns, write `first: {close: N}`",
        ),
        Interruption::NextPrompt => (
            is_waiting && next.is_some_and(is_only_a_prompt),
            "the user cannot send the next prompt here",
            "use `goes_on` beside a `cancel` in mid-turn, before a turn that only prompts an open session",
        ),
    };
    if fits && turn.cancel.is_some() { Ok(()) } else { Err(place.join(key).error(cause, help)) }
}

impl Sessions {
    fn approach(&mut self, turn: &Turn, session: usize, place: &Place) -> Checked {
        if turn.restart {
            self.open.clear();
        }
        if turn.reopen.is_some() && turn.new_session {
            let cause = "the prompt cannot go to both a new session and a stored one";
            return Err(place.join("reopen").error(cause, "remove `reopen` or `new_session`"));
        }
        let opens_one = turn.reopen.is_none() && (turn.restart || turn.new_session);
        if opens_one || self.made == 0 {
            self.made += 1;
            self.open.insert(self.made);
        }
        for chore in turn.first.iter() {
            self.carry_out(*chore, session, &place.join("first"))?;
        }
        if turn.reopen.is_some() && self.is_stored(session) {
            self.open.insert(session);
        }
        if self.open.contains(&session) && !(opens_one && turn.session.is_some()) {
            return Ok(());
        }
        let help = "count sessions from 1 as turns open them, and leave out `new_session`. After `restart` or a close, add `reopen`";
        let place = if turn.session.is_some() { place.join("session") } else { place.clone() };
        Err(place.error(format!("session {session} is not open here"), help))
    }

    fn carry_out(&mut self, chore: Chore, current: usize, place: &Place) -> Checked {
        let (session, is_there) = match chore {
            Chore::Open => {
                self.made += 1;
                (self.made, self.open.insert(self.made))
            }
            Chore::Close(session) => (session, self.open.remove(&session)),
            Chore::Delete(session) => {
                self.open.remove(&session);
                self.deleted.insert(session);
                (session, (1..=self.made).contains(&session))
            }
            Chore::SetOption => (current, self.open.contains(&current)),
            Chore::List | Chore::ListElsewhere | Chore::PromptUnknown | Chore::LoadUnknown => {
                return Ok(());
            }
        };
        if is_there {
            return Ok(());
        }
        let help = "count sessions from 1 as turns open them";
        Err(place.error(format!("session {session} is not open here"), help))
    }

    fn interrupt(&mut self, turn: &Turn, current: usize, place: &Place) -> Checked {
        if turn.closes {
            self.open.remove(&current);
        }
        let can_cancel = |other| other != current && self.open.contains(&other);
        let has_cue = matches!(turn.cancel, Some(Cancel::Model | Cancel::Tool));
        if turn.cancels_session.is_some_and(|other| !can_cancel(other) || !has_cue) {
            return Err(place.join("cancels_session").error(
                "the user cannot cancel that session here",
                "name another open session, beside `cancel: model` or `cancel: tool`",
            ));
        }
        Ok(())
    }

    fn is_stored(&self, session: usize) -> bool {
        (1..=self.made).contains(&session) && !self.deleted.contains(&session)
    }
}
