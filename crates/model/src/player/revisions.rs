//! Agents that open a fresh conversation for each attempt at a task.

use tableread_base::chat::{Message, Request, Speaker};
use tableread_base::text::mentions_whole;
use tableread_script::role::Order;

use super::ledger::Located;
use super::{Misfit, Player};

/// Fewer could be other users of a served script, whose prompts happen to begin alike.
const MAX_RESTARTS: usize = 2;

#[derive(Default)]
pub struct Attempts {
    /// The last thing that the user said in the conversation's first request.
    task: String,
    restarts: usize,
}

impl Player {
    /// Lets a request without history go on from the last reply, where the script asks for that or
    /// the request quotes that reply beside the task.
    pub(super) fn follow_attempts(
        &mut self,
        request: &Request,
        located: &mut Located,
    ) -> Result<(), Misfit> {
        let conversation = located.conversation;
        let Some(reached) = self.conversations()[conversation].reached else {
            let task = user_texts(request).next_back().unwrap_or_default().trim().to_owned();
            self.attempts.insert(conversation, Attempts { task, restarts: 0 });
            return Ok(());
        };
        let role = self.role(conversation);
        // A fault keeps its own count.
        if role.order == Order::Arrival && role.steps[reached.step].fault.is_none() {
            located.note(reached);
            return Ok(());
        } else if role.order == Order::Arrival {
            if let Some(earlier) = self.ledger.reply_before(reached) {
                located.note(earlier);
            }
            return Ok(());
        }
        let next = role.steps.get(self.after(reached).step);
        let has_more = self.conversations()[conversation].finished
            && next.is_some_and(|step| step.is_required())
            && self.play.user.is_empty();
        let Some(attempts) = self.attempts.get_mut(&conversation).filter(|_| has_more) else {
            return Ok(());
        };
        let task = &attempts.task;
        let is_revision = !located.latest.contains_key(&conversation)
            && !task.is_empty()
            && user_texts(request).any(|text| mentions_whole(text, task))
            && user_texts(request).next_back().is_some_and(|last| last.trim() != task);
        if !is_revision {
            return Ok(());
        }
        let quotes_reply = |text: &str| self.ledger.is_shown_in(reached, text);
        if !quotes_reply(task) && user_texts(request).any(quotes_reply) {
            located.note(reached);
            return Ok(());
        }
        attempts.restarts += 1;
        if attempts.restarts <= MAX_RESTARTS {
            return Ok(());
        }
        let name = &self.conversations()[conversation].role;
        Err(Misfit {
            why: format!(
                "the agent keeps opening a fresh conversation about the same task, and each would start `{name}` again at its first step"
            ),
            help: format!(
                "to play the steps one after another, write `{name}: {{order: arrival, steps: [...]}}`."
            ),
        })
    }
}

fn user_texts(request: &Request) -> impl DoubleEndedIterator<Item = &str> {
    let messages = request.messages.iter().filter(|message| message.speaker == Speaker::User);
    messages.flat_map(Message::texts)
}
