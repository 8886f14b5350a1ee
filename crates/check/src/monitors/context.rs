//! What every request of a conversation keeps.

mod doubles;
mod instructions;
mod prefix;
mod task;
mod tools;

use tableread_base::chat::{Message, Part, Speaker};
use tableread_trace::{Event, Exchange, Request, Trace};

pub use self::instructions::instructions;
pub use self::prefix::steady_prefix;
pub use self::tools::tools_stay;
use crate::{Case, Finding, worst};

pub fn request_stays(case: &Case) -> Finding {
    worst([task::stays(case.trace), doubles::are_absent(case.trace)])
}

/// A request that wanted a step.
#[derive(Clone, Copy)]
struct Sent<'a> {
    exchange: &'a Exchange,
    request: &'a Request,
    conversation: usize,
    session: usize,
    /// Just one prompt was open, so its turn and its session are known. Requests name neither.
    is_placed: bool,
}

impl Sent<'_> {
    fn is_of_session_of(&self, other: &Self) -> bool {
        self.is_placed
            && other.is_placed
            && (self.conversation, self.session) == (other.conversation, other.session)
    }

    fn is_of_turn_of(&self, other: &Self) -> bool {
        self.is_of_session_of(other) && self.exchange.turn == other.exchange.turn
    }

    fn described(&self, trace: &Trace) -> String {
        let role = trace.role(self.conversation);
        format!("request {}, of {role} in turn {}", self.request.number, self.exchange.turn)
    }
}

/// Side requests are left out, and so is one without tools in a conversation that has some: a
/// request for a title can quote the question, and then plays the first step too.
fn sent(trace: &Trace) -> Vec<Sent<'_>> {
    let (mut sent, mut open, mut have_overlapped) = (Vec::new(), 0_usize, false);
    for entry in &trace.entries {
        match &entry.event {
            Event::Started => open = 0,
            Event::Prompted { .. } => (open, have_overlapped) = (open + 1, open > 0),
            Event::TurnEnded(_) => open = open.saturating_sub(1),
            Event::Exchanged(exchange) => {
                sent.extend(exchange.conversation().map(|conversation| Sent {
                    exchange,
                    request: &exchange.request,
                    conversation,
                    session: entry.session,
                    is_placed: open == 1 && !have_overlapped,
                }));
            }
            _ => {}
        }
    }
    let mut has_tools = vec![false; trace.conversations.len()];
    for sent in &sent {
        has_tools[sent.conversation] |= sent.request.has_tools();
    }
    sent.retain(|sent| sent.request.has_tools() || !has_tools[sent.conversation]);
    sent
}

/// What the user had said by the end of a turn, each text with its turn.
fn prompts_until(trace: &Trace, last: usize) -> impl Iterator<Item = (usize, &str)> {
    trace.events().filter_map(move |event| match event {
        Event::Prompted { turn, text, .. } if *turn <= last => Some((*turn, text.trim())),
        _ => None,
    })
}

fn texts_of(speaker: Speaker, request: &Request) -> impl Iterator<Item = &str> {
    let messages = request.messages().into_iter().filter(move |message| message.speaker == speaker);
    messages.flat_map(Message::texts)
}

/// Whether the agent has added no words of its own behind the newest result or prompt.
fn ends_as_for_a_step(request: &Request, trace: &Trace) -> bool {
    match request.parts().next_back() {
        Some(Part::Result(_)) => true,
        Some(Part::Text(text)) => {
            prompts_until(trace, usize::MAX).any(|(_, prompt)| prompt == text.trim())
        }
        _ => false,
    }
}
