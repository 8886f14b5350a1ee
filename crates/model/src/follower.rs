//! Follows a live model's conversations, so that its calls read like a script's.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde_json::Value;

use crate::player::spelling::{Aliases, Offer, spells};
use crate::player::{casting, plumbing};
use tableread_base::chat::cost::{Measure, PrefixCache};
use tableread_base::chat::{Call, Part, Reply, Request, Speaker};
use tableread_base::text::{mentions, sorted_json};
use tableread_script::manifest::Manifest;
use tableread_script::scenario::Play;
use tableread_script::template::is_template;
use tableread_script::{role, step};
use tableread_trace::{Answer, Conversation, LEAD, OwnCall, Position, Proposal, Route};

/// The role of a helper that the script has no part for.
const UNSCRIPTED: &str = "unscripted helper";

pub struct Follower {
    play: Arc<Play>,
    manifest: Arc<Manifest>,
    aliases: Aliases,
    pub conversations: Vec<Conversation>,
    /// The conversation that made each call.
    callers: HashMap<String, usize>,
    have_had_tools: HashSet<usize>,
    lead_opening: Option<Request>,
    cache: PrefixCache,
    requests: usize,
}

/// Where a request belongs; `None` for a title or a summary.
pub type Placed = Option<Position>;

impl Follower {
    pub fn new(play: Arc<Play>, manifest: Arc<Manifest>) -> Self {
        Self {
            aliases: Aliases::new(&play, &manifest),
            play,
            manifest,
            conversations: vec![Conversation::of(role::LEAD)],
            callers: HashMap::new(),
            have_had_tools: HashSet::new(),
            lead_opening: None,
            cache: PrefixCache::default(),
            requests: 0,
        }
    }

    /// Called as a request arrives, since its siblings may arrive before its reply does.
    pub fn place(&mut self, request: &Request) -> Placed {
        if self
            .manifest
            .side_requests
            .iter()
            .any(|side| casting::unmet(&side.matcher, request).is_empty())
        {
            return None;
        }
        let index = self.locate(request);
        let conversation = &mut self.conversations[index];
        let lead_uses_tools = self.play.lead().steps.iter().any(step::Step::uses_tools);
        if request.tools.is_empty()
            && (self.have_had_tools.contains(&index) || (index == LEAD && lead_uses_tools))
        {
            return None;
        }
        self.lead_opening.get_or_insert_with(|| request.clone());
        self.have_had_tools.extend((!request.tools.is_empty()).then_some(index));
        conversation.reached = Some(Position { step: self.requests, ..Position::start(index) });
        self.requests += 1;
        conversation.reached
    }

    pub fn answer(&mut self, placed: Placed, request: &Request, reply: Reply) -> Answer {
        let manifest = self.manifest.clone();
        let is_finish = |name: &str| plumbing::is_finish(&manifest, name);
        let is_final = reply.is_final() || reply.calls.iter().any(|call| is_finish(&call.name));
        let mut offered = Offer::new(request, &[], &self.play, &self.aliases).script_names();
        offered.retain(|name| !is_finish(name));
        let mut proposals = Vec::new();
        if let Some(position) = placed {
            self.conversations[position.conversation].finished = is_final;
            proposals.extend(reply.calls.iter().enumerate().map(|(index, call)| Proposal {
                offered: request.tools.iter().any(|tool| tool.name == call.name),
                ..self.propose(position, index, call)
            }));
        }
        Answer {
            route: placed.map_or(Route::Side { quoting: None }, Route::Step),
            final_text: is_final.then(|| reply.text.clone().unwrap_or_default()),
            cost: self.cache.charge(&Measure::of(request)),
            offered,
            reply,
            proposals,
        }
    }

    /// The newest call or question in the history names the conversation.
    fn locate(&self, request: &Request) -> usize {
        // A model often hands the user's own words on as its question.
        let is_leads = self.lead_opening.as_ref().is_none_or(|opening| opening == request);
        let mut located = None;
        for message in request.messages.iter().filter(|_| !is_leads) {
            for part in &message.parts {
                let found = match part {
                    Part::Call(call) => self
                        .callers
                        .get(&call.id)
                        .or_else(|| self.callers.get(&content(call)))
                        .copied(),
                    Part::Text(text) if message.speaker == Speaker::User => {
                        self.asked_in(text, located)
                    }
                    _ => None,
                };
                located = found.or(located);
            }
        }
        located.unwrap_or(LEAD)
    }

    /// A finished helper's question, later in another's history, is only a quotation.
    fn asked_in(&self, text: &str, located: Option<usize>) -> Option<usize> {
        let helpers = self.conversations.iter().enumerate().skip(1);
        let asked = helpers.filter(|(_, conversation)| {
            mentions(text, &conversation.question) && !(conversation.finished && located.is_some())
        });
        asked
            .max_by_key(|(_, conversation)| {
                (
                    !conversation.finished,
                    conversation.question.len(),
                    conversation.reached.is_none(),
                )
            })
            .map(|(index, _)| index)
    }

    fn propose(&mut self, position: Position, index: usize, call: &Call) -> Proposal {
        let is_new = !call.id.is_empty() && !self.callers.contains_key(&call.id);
        let id = if is_new { call.id.clone() } else { position.call_id(index) };
        self.callers
            .extend([(id.clone(), position.conversation), (content(call), position.conversation)]);
        let helper = self.manifest.helper.clone();
        if !spells(&call.name, &helper.tool) {
            let tool = self.aliases.script_name(&self.play, &call.name);
            let Some(wrapped) = self.manifest.wrapped_tools.get(&tool) else {
                return Proposal { id, tool, args: call.args.clone(), ..Proposal::default() };
            };
            let args = wrapped
                .args
                .as_ref()
                .map_or(call.args.clone(), |shape| unshaped(shape, &call.args));
            let own = Some(OwnCall { tool: wrapped.tool.clone(), args: call.args.clone() });
            return Proposal { id, tool, args, own, ..Proposal::default() };
        }
        let started = question(&helper.args, &call.args).map(|question| {
            let role =
                if is_same_kind(&helper.args, &call.args) { self.next_role() } else { UNSCRIPTED };
            let mut conversation = Conversation::of(role);
            (conversation.question, conversation.asked_at) = (question.to_owned(), Some(position));
            self.conversations.push(conversation);
            self.conversations.len() - 1
        });
        Proposal {
            id,
            tool: helper.tool,
            args: call.args.clone(),
            helper: started,
            ..Proposal::default()
        }
    }

    /// Helpers take the script's roles in the order in which it delegates; any further ones take the last.
    fn next_role(&self) -> &str {
        let cast = self
            .conversations
            .iter()
            .skip(1)
            .filter(|conversation| conversation.role != UNSCRIPTED)
            .count();
        let steps = self.play.roles.values().flat_map(|role| &role.steps);
        steps
            .flat_map(step::Step::delegations)
            .take(cast + 1)
            .last()
            .map_or(UNSCRIPTED, |(role, _)| role)
    }
}

/// Stands for a call that has no id.
fn content(call: &Call) -> String {
    format!("{} {}", call.name, sorted_json(&call.args))
}

/// The script's arguments, from the places in which a manifest puts each as it is.
fn unshaped(shape: &Value, args: &Value) -> Value {
    let fields = shape.as_object().into_iter().flatten().filter_map(|(name, field)| {
        let variable = field.as_str()?.strip_prefix("{{")?.strip_suffix("}}")?.trim();
        let is_plain = variable.chars().all(|sign| sign.is_alphanumeric() || sign == '_');
        Some((variable.to_owned(), args.get(name).filter(|_| is_plain)?.clone()))
    });
    Value::Object(fields.collect())
}

/// What a call holds in the place where the manifest puts `{{ question }}`.
fn question<'a>(template: &Value, args: &'a Value) -> Option<&'a str> {
    match template {
        Value::String(text) if is_template(text) && text.contains("question") => {
            args.as_str().map(str::trim).filter(|question| !question.is_empty())
        }
        Value::Object(fields) => {
            fields.iter().find_map(|(name, field)| question(field, &args[name]))
        }
        Value::Array(items) => {
            items.iter().enumerate().find_map(|(index, item)| question(item, &args[index]))
        }
        _ => None,
    }
}

/// A fixed word in the manifest, as in `subagent_type: reader`, picks the helper that the policy is about.
fn is_same_kind(template: &Value, args: &Value) -> bool {
    let is_word = |value: &Value| {
        value.as_str().is_some_and(|text| !is_template(text) && !text.contains(' '))
    };
    template
        .as_object()
        .into_iter()
        .flatten()
        .all(|(name, value)| !is_word(value) || args[name] == *value)
}
