//! Turns a script and a request into a reply. It does no I/O and routes by content, never by a counter.

pub mod casting;
mod choose;
mod compose;
mod handoffs;
mod ledger;
pub mod plumbing;
mod revisions;
pub mod schemas;
mod shaping;
mod side;
pub mod spelling;
mod summaries;
#[cfg(test)]
mod tests;
mod window;

use std::collections::HashMap;
use std::sync::Arc;

use self::compose::Composed;
use self::ledger::{Ledger, Located};
use self::revisions::Attempts;
use self::schemas::Schemas;
use self::spelling::{Aliases, Offer};
use self::summaries::Summaries;
use self::window::ContextWindow;
use tableread_base::chat::cost::{Measure, PrefixCache};
use tableread_base::chat::{Failure, Purpose, Reply, Request};
use tableread_script::manifest::Manifest;
use tableread_script::role::{self, Role};
use tableread_script::scenario::Play;
use tableread_script::step::Step;
use tableread_trace::{Answer, Conversation, LEAD, Position, Proposal, Route};

const UNMATCHED_TEXT: &str = "The script has no reply to this request.";

pub struct Player {
    play: Arc<Play>,
    manifest: Arc<Manifest>,
    aliases: Aliases,
    ledger: Ledger,
    schemas: Schemas,
    cache: PrefixCache,
    /// By conversation and step.
    faults_served: HashMap<(usize, usize), usize>,
    /// By session and conversation: the step at which the context overflowed, and at what size.
    overflows: HashMap<(usize, usize), (Position, usize)>,
    window: ContextWindow,
    /// Each with its conversation.
    helpers_answers: Vec<(usize, String)>,
    /// By conversation.
    attempts: HashMap<usize, Attempts>,
    summaries: Summaries,
    /// The lead never goes back before this, even if the agent drops a turn from its history.
    lead_floor: Position,
    /// The lead's last request before a refusal ended its turn. What that held has reached the lead.
    cut_short: Option<Request>,
    /// The user's turn, from 1; 0 where there is no scripted user.
    turn: usize,
    session: usize,
    /// How many prompts the user has sent, and how many conversations there were before the last.
    prompts: usize,
    earlier_conversations: usize,
    /// The lead's latest words since that prompt. `None` until it has had a reply.
    lead_words: Option<String>,
    /// The session's working folder, for tools that want absolute paths.
    pub cwd: String,
    /// By session and conversation: the tools that its search showed.
    found_in_code: HashMap<(usize, usize), Vec<String>>,
    lead_offer: Offer,
    lead_uses_tools: bool,
}

/// Where the lead stands in one turn of the user.
#[derive(Debug, Clone, Copy)]
pub struct TurnPlace {
    turn: usize,
    session: usize,
    lead_floor: Position,
}

/// Why the script cannot answer a request, and what would.
struct Misfit {
    why: String,
    help: String,
}

impl Player {
    pub fn new(play: Arc<Play>, manifest: Arc<Manifest>) -> Self {
        let matched =
            play.roles.iter().filter(|(name, role)| *name != role::LEAD && role.matcher.is_some());
        Self {
            ledger: Ledger::new(
                [role::LEAD].into_iter().chain(matched.map(|(name, _)| name.as_str())),
            ),
            aliases: Aliases::new(&play, &manifest),
            lead_uses_tools: play.lead().steps.iter().any(Step::uses_tools),
            window: ContextWindow::new(play.context_window.as_ref()),
            play,
            manifest,
            schemas: Schemas::default(),
            cache: PrefixCache::default(),
            faults_served: HashMap::new(),
            lead_floor: Position::start(LEAD),
            cut_short: None,
            overflows: HashMap::new(),
            helpers_answers: Vec::new(),
            summaries: Summaries::default(),
            turn: 0,
            session: 0,
            prompts: 0,
            earlier_conversations: 0,
            lead_words: None,
            attempts: HashMap::new(),
            cwd: String::new(),
            found_in_code: HashMap::new(),
            lead_offer: Offer::default(),
        }
    }

    pub fn conversations(&self) -> &[Conversation] {
        &self.ledger.conversations
    }

    /// A new turn of the user leaves the step that the lead was repeating.
    pub fn begin_turn(&mut self, session: usize) {
        self.session = session;
        self.cut_short = None;
        self.turn += 1;
        self.lead_floor =
            self.conversations()[LEAD].reached.map_or(self.lead_floor, Position::next_step);
        // The helper has answered the user in the lead's place.
        let next = self.play.lead().steps.get(self.lead_floor.step);
        if self.has_lead_handed_off()
            && next.is_some_and(|step| step.turn.is_none() && !step.uses_tools())
        {
            self.lead_floor = self.lead_floor.next_step();
        }
        self.note_prompt();
    }

    pub fn place(&self) -> TurnPlace {
        TurnPlace { turn: self.turn, session: self.session, lead_floor: self.lead_floor }
    }

    /// For the requests of a turn that goes on beside a later one.
    pub fn return_to(&mut self, TurnPlace { turn, session, lead_floor }: TurnPlace) {
        (self.turn, self.session, self.lead_floor) = (turn, session, lead_floor);
    }

    fn note_prompt(&mut self) {
        self.prompts += 1;
        self.earlier_conversations = self.conversations().len();
        self.lead_words = None;
    }

    /// Whether the lead has ended its turn only to wait for helpers in the background.
    pub fn is_lead_idle(&self) -> bool {
        let is_waiting = |reached: Position| reached.waiting && reached >= self.lead_floor;
        self.manifest.helper.wait.is_none()
            && self.conversations()[LEAD].reached.is_some_and(is_waiting)
    }

    /// The user prompts again for the rest of a turn that was cut short. False if no step is left.
    pub fn resume_turn(&mut self, last_request: Option<Request>) -> bool {
        self.note_prompt();
        self.cut_short = self.cut_short.take().or(last_request);
        self.lead_floor = self.conversations()[LEAD]
            .reached
            .map_or(self.lead_floor, |reached| self.after(reached));
        self.lead_floor.step < self.play.lead().steps.len()
    }

    pub fn answer(&mut self, request: &Request, measure: &Measure) -> Answer {
        let mut located = self.ledger.locate(request);
        self.summaries.expand(request, &mut located);
        if self.has_overflowed(located.conversation) {
            let is_the_users = |words: &str| self.tasks().any(|task| task.contains(words));
            self.summaries.read_digest(request, &mut located, is_the_users);
        }
        self.follow_handoffs(request, &mut located);
        let manifest = self.manifest.clone();
        let declared = manifest
            .side_requests
            .iter()
            .find(|side| casting::unmet(&side.matcher, request).is_empty());
        let is_aside =
            declared.is_some() || matches!(request.purpose, Purpose::WarmUp | Purpose::Summary);
        let routed = if is_aside {
            None
        } else {
            self.route(request).or_else(|| self.search_tools(located.conversation, request))
        };
        let found = self.found_in_code.get(&(self.session, located.conversation));
        let offer =
            Offer::new(request, found.map_or(&[], Vec::as_slice), &self.play, &self.aliases);
        let size = measure.cost.total();
        let played = if is_aside || routed.is_some() {
            Ok(None)
        } else {
            self.play_step(request, size, &offer, &mut located)
        };
        let conversation = located.conversation;
        let (route, Composed { mut reply, proposals, final_text, .. }) = match (played, routed) {
            (_, Some(composed)) => {
                let overflow = self.window.overflow(request, size);
                (Route::Side { quoting: None }, overflow.map_or(composed, Composed::of))
            }
            (Ok(Some(played)), _) => played,
            (Ok(None), _) => {
                let quoting = located.latest.contains_key(&conversation).then_some(conversation);
                let scripted = declared.and_then(|side| side.reply.as_ref());
                let overflow = self.window.overflow(request, size);
                let reply =
                    overflow.unwrap_or_else(|| self.side_reply(request, &located, scripted));
                (Route::Side { quoting }, Composed::of(reply))
            }
            (Err(Misfit { why, help }), _) => (
                Route::Unmatched { conversation, why, help },
                Composed::plain("unmatched", UNMATCHED_TEXT.to_owned()),
            ),
        };
        if !self.play.user.is_empty() && route.conversation() == Some(LEAD) {
            self.lead_words = Some(final_text.clone().unwrap_or_default());
        }
        let mut offered = offer.script_names();
        offered.retain(|name| !plumbing::is_finish(&manifest, name));
        let cost = self.cache.charge(measure);
        reply.usage = cost.usage(&reply);
        Answer { route, offered, reply, proposals, final_text, cost }
    }

    /// `None` for a side request.
    fn play_step(
        &mut self,
        request: &Request,
        size: usize,
        offer: &Offer,
        located: &mut Located,
    ) -> Result<Option<(Route, Composed)>, Misfit> {
        let is_helper = located.conversation >= self.ledger.roots;
        match self.cast(request)? {
            Some(LEAD) | None if is_helper && !self.is_side_request(request, offer, located) => {}
            Some(conversation) => located.conversation = conversation,
            None => {
                located.conversation = if is_helper { located.conversation } else { LEAD };
                if self.is_side_request(request, offer, located) {
                    return Ok(None);
                } else if self.play.lead().matcher.is_some() || self.play.lead().steps.is_empty() {
                    return Err(self.uncast(request));
                }
            }
        }
        // A read-only mode may hide tools, which a model can still name as it knows them.
        let keeps_spellings = self.turn > 1 && self.play.is_read_only(self.turn);
        if located.conversation == LEAD && !request.tools.is_empty() && !keeps_spellings {
            self.lead_offer = offer.clone();
        }
        if let Some(overflow) = self.hold_to_window(request, size, located.conversation) {
            let route = Route::Overflowed { conversation: located.conversation };
            return Ok(Some((route, Composed::of(overflow))));
        }
        let position = match self.overflowing_step(located.conversation, size) {
            Some(position) => position,
            None => {
                self.follow_attempts(request, located)?;
                self.next_step(request, offer, located)?
            }
        };
        let mut composed =
            self.compose(position, request, offer).map_err(|why| self.misfit(position, &why))?;
        if request.purpose == Purpose::SummaryAndReply && composed.reply.failure.is_none() {
            composed.reply.summary = Some(self.services_summary(request, located));
        }
        if self.role(position.conversation).steps[position.step].fault.is_some() {
            self.faults_served.insert((position.conversation, position.step), position.round + 1);
        }
        if composed.reply.failure == Some(Failure::ContextOverflow) {
            self.overflows.entry((self.session, position.conversation)).or_insert((position, size));
        }
        // A served script may be played without end.
        let has_an_end = !self.play.user.is_empty();
        if has_an_end || self.play.context_window.is_some() {
            self.summaries.note_step(position, &composed.reply);
        }
        if has_an_end && position.conversation >= self.ledger.roots {
            let answer = composed.final_text.clone().filter(|text| !text.trim().is_empty());
            self.helpers_answers.extend(answer.map(|answer| (position.conversation, answer)));
        }
        self.ledger.issue(position, request, &composed.reply, composed.final_text.is_some());
        Ok(Some((Route::Step(position), composed)))
    }

    /// The reply to a request of a conversation that is beyond the script's window.
    fn hold_to_window(
        &mut self,
        request: &Request,
        size: usize,
        conversation: usize,
    ) -> Option<Reply> {
        self.play.context_window.as_ref()?;
        if conversation == LEAD {
            self.window.note_lead(size);
        }
        let overflow = self.window.overflow(request, size);
        if overflow.is_some() {
            self.window.overflowing.insert((self.session, conversation));
            self.window.overflowed.insert(conversation);
        } else {
            self.window.overflowing.remove(&(self.session, conversation));
        }
        overflow
    }

    /// A request that is no smaller than one that overflowed cannot fit either.
    fn overflowing_step(&mut self, conversation: usize, size: usize) -> Option<Position> {
        let key = (self.session, conversation);
        let &(position, too_large) = self.overflows.get(&key)?;
        if size < too_large {
            self.overflows.remove(&key);
        }
        (size >= too_large).then_some(position)
    }

    fn role(&self, conversation: usize) -> &Role {
        &self.play.roles[&self.conversations()[conversation].role]
    }
}
