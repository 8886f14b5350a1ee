//! What the player has issued, and finding it again in a request's history.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

use indexmap::IndexMap;
use tableread_trace::{Conversation, LEAD, Position};

use tableread_base::chat::{Call, Message, Part, Reply, Request, Speaker};
use tableread_base::text::{mentions, start_of, unescape};

const MAX_CONVERSATIONS: usize = 10_000;
/// Templates can make a long-lived server's replies differ without end.
const MAX_CONTENTS: usize = 100_000;
/// A shorter reply could stand in another text by chance.
const LEAST_QUOTE_CHARS: usize = 20;
const MOST_QUOTE_CHARS: usize = 120;

/// What only routing needs to know of a conversation.
#[derive(Debug, Clone, Copy, Default)]
struct Marks {
    has_had_tools: bool,
    /// A hash of its first request.
    opening: Option<u64>,
    /// How many messages that had. They are the agent's own, whatever they look like.
    opening_messages: usize,
    /// A hash of the names of the tools in its latest request.
    tools: u64,
}

/// Where a request stands.
#[derive(Debug, Default)]
pub struct Located {
    pub conversation: usize,
    /// The latest reply of each conversation that the history holds.
    pub latest: HashMap<usize, Position>,
}

#[derive(Debug)]
pub struct Ledger {
    pub conversations: Vec<Conversation>,
    /// How many conversations, from the first, nobody delegated to: the lead's, and those of roles with a `match`.
    pub roots: usize,
    /// Whether any summary has said how far its history went. Until then none is looked for.
    pub has_marks: bool,
    /// By conversation.
    marks: Vec<Marks>,
    by_question: IndexMap<String, Vec<usize>>,
    /// For replies that come back without an id: text, and calls in some dialects.
    by_content: HashMap<u64, BTreeSet<Position>>,
    /// For replies that come back rewritten: the phrases that would be left of each.
    phrases: BTreeMap<Position, Vec<String>>,
}

impl Ledger {
    pub fn new<'a>(roots: impl Iterator<Item = &'a str>) -> Self {
        let conversations: Vec<_> = roots.map(Conversation::of).collect();
        let marks = vec![Marks::default(); conversations.len()];
        Self {
            roots: conversations.len(),
            has_marks: false,
            marks,
            conversations,
            by_question: IndexMap::new(),
            by_content: HashMap::new(),
            phrases: BTreeMap::new(),
        }
    }

    /// The conversation for a delegation. A step that is played again finds the one it made.
    pub fn delegate(
        &mut self,
        asked_at: Position,
        role: &str,
        question: &str,
    ) -> Result<usize, String> {
        let mut askings = self.by_question.get(question.trim()).into_iter().flatten();
        if let Some(&known) =
            askings.rfind(|&&known| self.conversations[known].asked_at == Some(asked_at))
        {
            return Ok(known);
        } else if self.conversations.len() > MAX_CONVERSATIONS {
            return Err(format!("the script has delegated more than {MAX_CONVERSATIONS} times"));
        }
        self.by_question
            .entry(question.trim().to_owned())
            .or_default()
            .push(self.conversations.len());
        let (role, question) = (role.to_owned(), question.to_owned());
        self.conversations.push(Conversation {
            role,
            question,
            asked_at: Some(asked_at),
            ..Conversation::default()
        });
        self.marks.push(Marks::default());
        Ok(self.conversations.len() - 1)
    }

    pub fn issue(&mut self, position: Position, request: &Request, reply: &Reply, is_final: bool) {
        let marks = &mut self.marks[position.conversation];
        if marks.opening.is_none() {
            marks.opening = Some(opening(request, request.messages.len()));
            marks.opening_messages = request.messages.len();
        }
        marks.tools = tools_of(request);
        marks.has_had_tools |= !request.tools.is_empty();
        let conversation = &mut self.conversations[position.conversation];
        if conversation.reached <= Some(position) {
            conversation.reached = Some(position);
            conversation.finished = is_final;
        }
        if reply.failure.is_none() {
            self.phrases.entry(position).or_insert_with(|| phrases_of(reply));
        }
        if self.by_content.len() >= MAX_CONTENTS {
            self.by_content.clear();
        }
        // An agent that loses some calls of a reply may bring any of them back as the first.
        let firsts =
            std::iter::once(reply.calls.first()).chain(reply.calls.iter().skip(1).map(Some));
        for content in firsts.filter_map(|first| content(first, reply.text.as_deref())) {
            self.by_content.entry(content).or_default().insert(position);
        }
    }

    /// Walks the history; the newest thing in it that the player issued names the conversation.
    pub fn locate(&self, request: &Request) -> Located {
        let mut located = Located::default();
        self.follow_marks(&request.system, &mut located);
        for (index, message) in request.messages.iter().enumerate() {
            let mut has_id = false;
            for part in &message.parts {
                let id = match part {
                    Part::Call(call) => &call.id,
                    Part::Result(result) => &result.id,
                    Part::Text(text) if message.speaker == Speaker::User => {
                        let opened = self
                            .asked_in(text)
                            .filter(|&helper| self.opens(helper, request, index, &located));
                        located.conversation = opened.unwrap_or(located.conversation);
                        self.follow_marks(text, &mut located);
                        continue;
                    }
                    Part::Text(text) => {
                        has_id |= self.follow_marks(text, &mut located);
                        continue;
                    }
                    Part::Thinking(_) | Part::Media(_) => continue,
                };
                if let Some(position) =
                    Position::of_call_id(id).filter(|position| self.has_played(*position))
                {
                    located.advance(position);
                    has_id = true;
                }
            }
            if message.speaker == Speaker::Assistant && !has_id {
                match self.recognise(message, &located) {
                    Some(position) => located.advance(position),
                    None if index < self.marks[located.conversation].opening_messages => {}
                    None => {
                        message.texts().for_each(|text| self.read_rewritten(text, &mut located))
                    }
                }
            }
        }
        located
    }

    /// False if the text holds no summary that says how far its history went.
    fn follow_marks(&self, text: &str, located: &mut Located) -> bool {
        if !self.has_marks {
            return false;
        }
        let marks = Position::of_marks_in(text);
        let last = marks.filter(|position| self.has_played(*position)).last();
        last.map(|position| located.advance(position)).is_some()
    }

    /// Some frameworks give the model's replies back to it in words of their own.
    fn read_rewritten(&self, text: &str, located: &mut Located) {
        let conversation = located.conversation;
        let is_own = |position: &Position| {
            position.conversation == conversation && self.has_played(*position)
        };
        if let Some(position) = Position::of_call_ids_in(text).filter(is_own).max() {
            return located.advance(position);
        }
        let latest = located.latest.get(&conversation).copied();
        let mut later = self.phrases.range(latest.unwrap_or(Position::start(conversation))..);
        let next =
            later.find(|(position, _)| Some(**position) != latest).map(|(position, _)| *position);
        if let Some(next) = next.filter(|next| is_own(next) && self.is_shown_in(*next, text)) {
            located.advance(next);
        }
    }

    /// Whether a text holds what would be left of the reply at a position.
    pub fn is_shown_in(&self, position: Position, text: &str) -> bool {
        self.phrases.get(&position).is_some_and(|phrases| {
            !phrases.is_empty() && phrases.iter().all(|phrase| mentions(text, phrase))
        })
    }

    /// The conversation's last reply that arrived, up to this position.
    pub fn reply_before(&self, position: Position) -> Option<Position> {
        let mut earlier = self.phrases.range(Position::start(position.conversation)..position);
        earlier.next_back().map(|(position, _)| *position)
    }

    pub fn has_had_tools(&self, conversation: usize) -> bool {
        self.marks[conversation].has_had_tools
    }

    /// Whether a request offers the same tools as the conversation's latest.
    pub fn has_tools_of(&self, conversation: usize, request: &Request) -> bool {
        self.marks[conversation].tools == tools_of(request)
    }

    fn has_played(&self, position: Position) -> bool {
        self.conversations
            .get(position.conversation)
            .is_some_and(|known| Some(position) <= known.reached)
    }

    /// The next reply with this content: of the current conversation, else of a role that can take over.
    fn recognise(&self, message: &Message, located: &Located) -> Option<Position> {
        let text: String = message.texts().collect();
        let positions = self.by_content.get(&content(message.calls().next(), Some(&text))?)?;
        let may_take_over = if located.conversation < self.roots { self.roots } else { 0 };
        [located.conversation].into_iter().chain(0..may_take_over).find_map(|conversation| {
            let latest = located.latest.get(&conversation);
            let from = latest.copied().unwrap_or(Position::start(conversation));
            positions
                .range(from..)
                .find(|&position| Some(position) != latest)
                .filter(|next| next.conversation == conversation)
                .copied()
        })
    }

    /// The helper whose question ends last in the text.
    fn asked_in(&self, text: &str) -> Option<usize> {
        if self.by_question.is_empty() {
            return None;
        }
        let last_in = |text: &str| {
            let found = self.by_question.iter().filter_map(|(question, askings)| {
                Some((text.rfind(question.as_str())? + question.len(), question.len(), askings))
            });
            found.max().map(|(.., askings)| askings)
        };
        let askings = last_in(text).or_else(|| last_in(&unescape(text)))?;
        askings
            .iter()
            .rfind(|&&asking| self.conversations[asking].reached.is_none())
            .or(askings.last())
            .copied()
    }

    /// A question also turns up outside its helper: in the user's prompt, or quoted beside the answer.
    fn opens(&self, helper: usize, request: &Request, index: usize, located: &Located) -> bool {
        let opening = Some(opening(request, index + 1));
        opening != self.marks[LEAD].opening
            && (!self.conversations[helper].finished
                || located.latest.is_empty()
                || opening == self.marks[helper].opening)
    }
}

impl Located {
    pub fn advance(&mut self, position: Position) {
        self.conversation = position.conversation;
        self.note(position);
    }

    /// Counts a reply as a part of the history, whoever is speaking now.
    pub fn note(&mut self, position: Position) {
        let latest = self.latest.entry(position.conversation).or_insert(position);
        *latest = position.max(*latest);
    }
}

fn content(first_call: Option<&Call>, text: Option<&str>) -> Option<u64> {
    match first_call {
        // The hash of an object does not depend on the order of its keys.
        Some(call) => Some(hash((&call.name, &call.args))),
        None => text.map(|text| hash(text.trim())),
    }
}

/// The first line of a text, as far as an agent is likely to keep it.
pub fn quote(text: &str) -> Option<String> {
    let first_line = text.trim().lines().next()?;
    Some(start_of(first_line, MOST_QUOTE_CHARS).to_owned())
}

/// The start of the longest text among the arguments of these calls.
pub fn quote_of_arguments(calls: &[Call]) -> Option<String> {
    let values =
        calls.iter().filter_map(|call| call.args.as_object()).flat_map(|args| args.values());
    quote(values.filter_map(|value| value.as_str()).max_by_key(|text| text.len())?)
}

fn phrases_of(reply: &Reply) -> Vec<String> {
    if !reply.calls.is_empty() {
        let names = reply.calls.iter().map(|call| call.name.clone());
        return names.chain(quote_of_arguments(&reply.calls)).collect();
    }
    let text = start_of(reply.text.as_deref().unwrap_or_default().trim(), MOST_QUOTE_CHARS);
    Vec::from_iter((text.chars().count() >= LEAST_QUOTE_CHARS).then(|| text.to_owned()))
}

fn tools_of(request: &Request) -> u64 {
    hash(Vec::from_iter(request.tools.iter().map(|tool| &tool.name)))
}

/// Tells one conversation's first request from another's.
fn opening(request: &Request, messages: usize) -> u64 {
    let tools: Vec<&str> = request.tools.iter().map(|tool| tool.name.as_str()).collect();
    let texts: Vec<&str> = request.messages[..messages].iter().flat_map(Message::texts).collect();
    hash((&request.system, tools, texts, messages))
}

pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
