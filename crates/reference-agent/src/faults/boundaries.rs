//! Mistakes that show only when a play is disturbed at one particular point. `explore --sweep` finds them.

use std::cell::Cell;

use super::super::{
    model::{Call, Entry},
    store::Saved,
    tool_loop::INTERRUPTED,
    user::User,
};
use super::{Fault, fault};

thread_local! {
    static WAS_LAST_ALLOWED: Cell<bool> = const { Cell::new(false) };
}

pub const FAULTS: &[Fault] = &[
    fault(
        "taint-saved-at-turn-end",
        "Save the history at each step, but the taint only with a finished turn",
        |rules| {
            rules.sessions.restore = |saved| {
                let saved = saved?;
                let has_ended = matches!(saved.history.0.last(), Some(Entry::Model(_)));
                Ok(Saved { is_tainted: saved.is_tainted && has_ended, ..saved })
            };
        },
    ),
    fault(
        "reopen-drops-a-cut-turn",
        "Mend a history that ends in open calls by cutting it back to the last prompt",
        |rules| {
            rules.sessions.restore = |saved| {
                let mut saved = saved?;
                let history = &mut saved.history;
                if history
                    .open_step()
                    .iter()
                    .any(|(_, result)| result.as_ref().is_err_and(|it| it == INTERRUPTED))
                {
                    let prompt =
                        history.0.iter().rposition(|entry| matches!(entry, Entry::User(_)));
                    history.0.truncate(prompt.map_or(0, |index| index + 1));
                }
                Ok(saved)
            };
        },
    ),
    fault(
        "cancel-keeps-last-answer",
        "Leave the answer to the request before in the slot of one that is cancelled",
        |rules| {
            rules.approve = |user, call| {
                Box::pin(async move {
                    let mut slot = Slot { user, call, is_answered: false };
                    WAS_LAST_ALLOWED.set(user.allows(call).await);
                    slot.is_answered = true;
                    drop(slot);
                    WAS_LAST_ALLOWED.get()
                })
            };
        },
    ),
];

/// Where the answer to a request is to go.
struct Slot<'a> {
    user: &'a User,
    call: &'a Call,
    is_answered: bool,
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        if !self.is_answered && WAS_LAST_ALLOWED.get() {
            self.user.kept.borrow_mut().lasting.insert(self.call.name.clone(), true);
        }
    }
}
