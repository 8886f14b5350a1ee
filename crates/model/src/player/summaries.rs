//! A summary stands for the steps that it was made from, so that they are not played again.

use std::collections::{BTreeMap, HashSet};

use tableread_base::chat::{Reply, Request};
use tableread_base::text::start_of;
use tableread_trace::{LEAD, Position};

use super::ledger::{Located, quote, quote_of_arguments};

/// A shorter answer could stand in another text by chance.
const LEAST_ANSWER_CHARS: usize = 20;
const MOST_ANSWER_CHARS: usize = 120;

#[derive(Default)]
pub struct Summaries {
    /// By step: words that show it in a transcript without call ids.
    words: BTreeMap<Position, String>,
    /// The start of each summary, and the last step that its request held.
    given: Vec<(String, Position)>,
    /// By conversation and step: the scripted summaries whose fault has been served.
    pub failed: HashSet<(usize, usize)>,
}

impl Summaries {
    pub fn note_step(&mut self, position: Position, reply: &Reply) {
        let answer = quote_of_text(reply).filter(|_| reply.is_final());
        if let Some(words) = quote_of_arguments(&reply.calls).or(answer) {
            self.words.insert(position, words);
        }
    }

    /// The last step of a conversation that a request for a summary holds.
    pub fn last_step(&self, of: usize, request: &Request, located: &Located) -> Option<Position> {
        let mut steps = self.words.iter().rev().filter(|(step, _)| step.conversation == of);
        let quoted = steps.find(|(_, words)| request.mentions(words)).map(|(step, _)| step);
        quoted.max(located.latest.get(&of)).copied()
    }

    pub fn note_summary(&mut self, summary: &str, last: Position) {
        self.given.extend(quote(summary).map(|start| (start, last)));
    }

    /// Counts what the summaries in a request stand for as a part of its history.
    pub fn expand(&self, request: &Request, located: &mut Located) {
        let held = self.given.iter().filter(|(summary, _)| request.mentions(summary));
        let steps: Vec<Position> = held.map(|(_, last)| *last).collect();
        // A helper's summary may be all that is left to tell it from the lead.
        if located.conversation == LEAD && located.latest.is_empty() {
            located.conversation = steps.iter().map(|step| step.conversation).max().unwrap_or(LEAD);
        }
        let own = steps.into_iter().filter(|step| step.conversation == located.conversation);
        if let Some(last) = own.max() {
            located.advance(last);
        }
    }

    /// The same for a digest that the agent has made by itself. `is_the_users` tells words that
    /// the request would hold without one.
    pub fn read_digest(
        &self,
        request: &Request,
        located: &mut Located,
        is_the_users: impl Fn(&str) -> bool,
    ) {
        let mut steps =
            self.words.iter().rev().filter(|(step, _)| step.conversation == located.conversation);
        if let Some((&last, _)) =
            steps.find(|(_, words)| !is_the_users(words) && request.mentions(words))
        {
            located.advance(last);
        }
    }
}

fn quote_of_text(reply: &Reply) -> Option<String> {
    let start = start_of(reply.text.as_deref()?.trim(), MOST_ANSWER_CHARS);
    (start.chars().count() >= LEAST_ANSWER_CHARS).then(|| start.to_owned())
}
