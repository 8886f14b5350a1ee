//! Tells helpers that run in turn from ones that are merely slow.
//!
//! Both leave the kit waiting in vain. But one that runs in turn acts as soon as the kit has let the
//! other go on, and starts only when the other has its answer. A slow one acts at a time of its own.

use std::time::Duration;

use tableread_trace::{Conversation, EventId, Sequel};

use super::holds::{GivenUp, Holds};

#[derive(Default)]
pub struct Sequels(Vec<Open>);

struct Open {
    /// The expiry.
    event: EventId,
    wait: GivenUp,
    /// The conversations that had started by then.
    started: Vec<usize>,
    /// How long a reaction could take, going by the pace until then.
    allowance: Duration,
}

impl Sequels {
    pub fn watch(
        &mut self,
        event: EventId,
        wait: GivenUp,
        conversations: &[Conversation],
        allowance: Duration,
    ) {
        let started = (0..conversations.len())
            .filter(|&index| conversations[index].reached.is_some())
            .collect();
        self.0.push(Open { event, wait, started, allowance });
    }

    /// The expiries that an act of `actor` explains. It came `took` after the kit last sent anything.
    pub fn explain(
        &mut self,
        actor: usize,
        took: Duration,
        conversations: &[Conversation],
        holds: &Holds,
    ) -> Vec<(EventId, Sequel)> {
        let was_awaited = |open: &mut Open| {
            open.wait.roles.contains(&conversations[actor].role)
                && !open.wait.waiters.contains(&actor)
        };
        let has_answer =
            |&waiter: &usize| conversations[waiter].finished && !holds.is_holding_reply_of(waiter);
        let explained = self.0.extract_if(.., was_awaited).map(|open| {
            let is_in_order =
                open.started.contains(&actor) || open.wait.waiters.iter().any(has_answer);
            (
                open.event,
                if is_in_order && took <= open.allowance { Sequel::InTurn } else { Sequel::Late },
            )
        });
        explained.collect()
    }
}
