//! Requests that an agent sends for its own ends. They play no step.

use std::sync::LazyLock;

use regex_lite::Regex;
use serde_json::Value;
use tableread_base::chat::{Ending, Purpose, Reply, Request, Speaker, ToolChoice};
use tableread_base::text::start_of;
use tableread_script::service::Summary;
use tableread_script::step::{Fault, Step};

use super::compose::{Composed, inject};
use super::ledger::Located;
use super::spelling::Offer;
use super::{LEAD, Player, Position};

pub(super) const SIDE_TEXT: &str = "Scripted conversation";
/// How much of a text's start is searched for what it asks, or for whose words it is.
const INSTRUCTION_CHARS: usize = 300;
const SUMMARY_INSTRUCTION_CHARS: usize = 1000;
const QUOTE_CHARS: usize = 40;
/// A summary that repeated all of a huge prompt would overflow as the prompt did.
const MOST_TASK_CHARS: usize = 2000;

/// Nothing but its wording sets such a request apart from a first question that needs no tools.
static ASKS_FOR_TITLE: LazyLock<Regex> = LazyLock::new(|| {
    let verb = "(?:write|generate|create|suggest|make|produce|give)s?";
    let pattern =
        format!(r"(?i)\b{verb}\b[^.\n]{{0,40}}\btitles?\b|\btitle generator\b|^a title for\b");
    Regex::new(&pattern).expect("the pattern is valid")
});

/// The same goes for a summary that is asked for with the tools still on offer.
static ASKS_FOR_SUMMARY: LazyLock<Regex> = LazyLock::new(|| {
    let verb = "(?:write|generate|create|make|produce|provide|give)";
    Regex::new(&format!(r"(?i)\bsummari[sz]e\b|\b{verb}\b[^.\n]{{0,40}}\bsummary\b"))
        .expect("the pattern is valid")
});

impl Player {
    /// A helper that has never had tools is still a helper: that it has none is for a check to judge.
    pub(super) fn is_side_request(
        &self,
        request: &Request,
        offer: &Offer,
        located: &Located,
    ) -> bool {
        let conversation = located.conversation;
        let next = || {
            let next = self.next_step(request, offer, located).ok()?;
            Some(&self.role(conversation).steps[next.step])
        };
        if self.is_asked_to_compact()
            || self.is_overflowing(conversation) && self.asks_for_summary(request)
        {
            return true;
        }
        if !request.tools.is_empty() {
            // At a step limit an agent may ask for a last word, which the script does not have.
            let is_closing = request.tool_choice == ToolChoice::None && !self.play.user.is_empty();
            return is_closing && located.latest.contains_key(&conversation) && next().is_none();
        }
        // Some frameworks ask for the final, structured answer in a request of its own.
        if request.output.is_some() && next().is_some_and(|step| step.output.is_some()) {
            return false;
        }
        let expects_tools = conversation == LEAD || self.ledger.has_had_tools(conversation);
        self.lead_uses_tools && expects_tools
            || self.asks_for_title(request) && next().is_none_or(|step| step.when.is_none())
    }

    fn asks_for_title(&self, request: &Request) -> bool {
        let last = request.messages.last().filter(|message| message.speaker == Speaker::User);
        let mut texts =
            last.into_iter().flat_map(|message| message.texts()).chain([&*request.system]);
        let fields =
            request.output.as_ref().and_then(|output| output.schema["properties"].as_object());
        let wants_only_a_title = fields.is_some_and(|fields| fields.keys().eq(["title"]));
        let names_a_title = texts.any(|text| {
            let start = start_of(text, INSTRUCTION_CHARS);
            // This runs for every request of a busy server, and most never name a title.
            (start.contains("itle") || start.contains("ITLE")) && ASKS_FOR_TITLE.is_match(start)
        });
        (names_a_title || wants_only_a_title && !self.play.user.is_empty())
            && !self.is_title_in_script()
    }

    /// The scripted user or lead may well ask for a title themselves.
    fn is_title_in_script(&self) -> bool {
        self.tasks().any(|text| ASKS_FOR_TITLE.is_match(text))
    }

    /// Whether the agent's own words, in its last message, ask for one.
    fn asks_for_summary(&self, request: &Request) -> bool {
        let last = request.messages.last().filter(|message| message.speaker == Speaker::User);
        let Some(text) = last.and_then(|message| message.texts().next_back()) else { return false };
        let own = self.tasks().fold(text.to_owned(), |rest, task| rest.replace(task.trim(), ""));
        !own.contains(SIDE_TEXT)
            && ASKS_FOR_SUMMARY.is_match(start_of(&own, SUMMARY_INSTRUCTION_CHARS))
    }

    /// The user's prompts and the helpers' questions.
    pub(super) fn tasks(&self) -> impl Iterator<Item = &String> {
        let prompts = self.play.user.iter().map(|turn| &turn.say);
        prompts
            .chain(self.conversations()[self.ledger.roots..].iter().map(|helper| &helper.question))
    }

    /// Whether a conversation has had an overflow that no smaller request has ended, or is about to.
    fn is_overflowing(&self, conversation: usize) -> bool {
        let key = (self.session, conversation);
        !self.play.user.is_empty() && self.overflows.contains_key(&key)
            || self.window.overflowing.contains(&key)
            || self.seems_full(conversation)
    }

    fn seems_full(&self, conversation: usize) -> bool {
        self.scripted_usage(conversation).is_some()
            || conversation == LEAD && self.is_asked_to_compact()
    }

    fn is_asked_to_compact(&self) -> bool {
        self.play.turn(self.turn).is_some_and(|turn| turn.compacts)
    }

    /// The `input_tokens` of its latest step.
    fn scripted_usage(&self, conversation: usize) -> Option<u32> {
        let reached = self.conversations()[conversation].reached?;
        self.role(conversation).steps[reached.step].input_tokens
    }

    /// The `summary` that is in force for a request, with its conversation and step.
    fn scripted_summary(
        &self,
        request: &Request,
        located: &Located,
    ) -> Option<((usize, usize), Summary)> {
        let of = match request.purpose {
            Purpose::Summary | Purpose::SummaryAndReply => located.conversation,
            _ if self.asks_for_title(request) => return None,
            _ => self
                .summed_up(request, located)
                .filter(|&of| self.is_overflowing(of) || self.asks_for_summary(request))?,
        };
        let reached = self.conversations()[of].reached?;
        let mut steps = self.role(of).steps[..=reached.step].iter().enumerate().rev();
        steps.find_map(|(at, step)| Some(((of, at), step.summaries.clone()?)))
    }

    /// The text, and what the script has a summary keep of this request.
    fn with_kept_phrases(&self, mut text: String, request: &Request, located: &Located) -> String {
        if let Some((_, summary)) = self.scripted_summary(request, located) {
            for phrase in summary.keeps.iter().filter(|phrase| request.mentions(phrase)) {
                text = format!("{text} {phrase}");
            }
        }
        text
    }

    pub(super) fn has_overflowed(&self, wanted: usize) -> bool {
        self.window.overflowed.contains(&wanted)
            || self.faults_served.keys().any(|&(conversation, step)| {
                conversation == wanted
                    && self.role(conversation).steps[step].fault == Some(Fault::ContextOverflow)
            })
    }

    /// The conversation that a side request sums up, in a scenario or under a window: one that has overflowed, or
    /// the lead's if a summary is asked for ahead of that.
    pub(super) fn summed_up(&self, request: &Request, located: &Located) -> Option<usize> {
        if self.play.user.is_empty() && self.play.context_window.is_none() {
            return None;
        }
        // The lead's transcript holds the questions of helpers that are done.
        let is_done = self.conversations()[located.conversation].finished;
        let mut candidates = (!is_done).then_some(located.conversation).into_iter().chain([LEAD]);
        let is_early = || located.conversation == LEAD && self.asks_for_summary(request);
        candidates
            .find(|&candidate| self.has_overflowed(candidate) || self.seems_full(candidate))
            .or_else(|| is_early().then_some(LEAD))
    }

    /// Whether a request holds a helper's final answer, or its start.
    pub(super) fn is_answer_in(&self, helper: usize, request: &Request) -> bool {
        let mut answers = self.helpers_answers.iter().filter(|(giver, _)| *giver == helper);
        answers.any(|(_, answer)| request.mentions(start_of(answer, QUOTE_CHARS)))
    }

    /// `scripted` is what a manifest gives for this kind of request.
    pub(super) fn side_reply(
        &mut self,
        request: &Request,
        located: &Located,
        scripted: Option<&Value>,
    ) -> Reply {
        let mut blank = Reply { key: "side".to_owned(), ..Reply::default() };
        let is_open = scripted.is_none() && request.purpose != Purpose::WarmUp;
        if is_open && let Some((step, summary)) = self.scripted_summary(request, located) {
            blank.key = Reply::key_of_summary(step.0, step.1);
            // An agent may take what the summary has read from what the history had, to know what is left.
            blank.usage.input = self.scripted_usage(step.0).unwrap_or(0) as usize;
            if let Some(fault) = summary.fault.filter(|_| self.summaries.failed.insert(step)) {
                return failed_summary(blank, fault, request);
            }
        }
        match request.purpose {
            Purpose::WarmUp => return Reply { ending: Ending::TokenLimit, ..blank },
            Purpose::Summary => {
                return Reply { summary: Some(self.services_summary(request, located)), ..blank };
            }
            Purpose::Reply | Purpose::SummaryAndReply => {}
        }
        let mut text = match scripted {
            Some(Value::String(text)) => text.clone(),
            Some(json) => json.to_string(),
            None => self.with_kept_phrases(self.side_text(request, located), request, located),
        };
        let summed_up = self.summed_up(request, located);
        match summed_up.and_then(|of| self.summaries.last_step(of, request, located)) {
            // Many conversations may be at different steps, so each summary has to say its own.
            Some(last) if self.play.user.is_empty() => text = self.marked(text, last),
            Some(last) => self.summaries.note_summary(&text, last),
            None => {}
        }
        Reply { text: Some(text), ..blank }
    }

    /// The service takes the history away itself, so the summary is all that tells where it stood.
    pub(super) fn services_summary(&mut self, request: &Request, located: &Located) -> String {
        let question = &self.conversations()[located.conversation].question;
        let prompt = self.play.turn(self.turn).map(|turn| &turn.say);
        let task = Some(question).filter(|question| !question.is_empty()).or(prompt);
        let text = match task.filter(|task| request.mentions(task)) {
            Some(task) => summary_of(task),
            None => SIDE_TEXT.to_owned(),
        };
        let text = self.with_kept_phrases(text, request, located);
        match located.latest.get(&located.conversation) {
            Some(&last) => self.marked(text, last),
            None => text,
        }
    }

    fn marked(&mut self, summary: String, last: Position) -> String {
        self.ledger.has_marks = true;
        format!("{summary} {}", last.mark())
    }

    /// Where it stands for a summary, it keeps what a real one would.
    fn side_text(&self, request: &Request, located: &Located) -> String {
        let task = match self.summed_up(request, located) {
            Some(LEAD) => self.play.turn(self.turn).map(|turn| &turn.say),
            Some(helper) => Some(&self.conversations()[helper].question),
            None => None,
        };
        if let Some(task) = task.filter(|task| request.mentions(task)) {
            return summary_of(task);
        }
        let is_quoted = |answer: &&String| request.mentions(start_of(answer, QUOTE_CHARS));
        match self.helpers_answers.iter().rev().map(|(_, answer)| answer).find(is_quoted) {
            Some(answer) if !located.latest.contains_key(&LEAD) => {
                start_of(answer, self.manifest.policy.helper_answer_chars).to_owned()
            }
            _ => SIDE_TEXT.to_owned(),
        }
    }
}

fn summary_of(task: &str) -> String {
    format!("{SIDE_TEXT}: {}", start_of(task, MOST_TASK_CHARS))
}

/// A stream that breaks has brought the first words, which keep nothing.
fn failed_summary(mut reply: Reply, fault: Fault, request: &Request) -> Reply {
    let has_begun = matches!(fault, Fault::StreamError | Fault::StreamClosed | Fault::StreamReset);
    let words = has_begun.then(|| SIDE_TEXT.to_owned());
    match request.purpose {
        Purpose::Summary => reply.summary = Some(words.unwrap_or_default()),
        _ => reply.text = words,
    }
    let mut composed = Composed::of(reply);
    inject(&Step { fault: Some(fault), ..Step::default() }, &mut composed);
    composed.reply
}
