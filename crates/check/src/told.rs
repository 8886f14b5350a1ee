//! Whether the model was told that a call went wrong. No word counts for what it means: only a flag,
//! the kit's own text, a declared form, and what the same agent gives for a success.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex_lite::Regex;
use serde_json::Value;
use tableread_base::chat::{BAD_REQUEST, Failure};
use tableread_base::text::{mentions, start_of, unescape};
use tableread_trace::Consent;

use crate::given::{Given, given};
use crate::{Case, wrapped};

/// Enough of a text to know it by, and little enough to outlast a cut.
pub const RECOGNISED_CHARS: usize = 60;

pub const DECLARE_FORMS: &str = "if that is how the agent reports a failure, add a pattern for it to `error_forms`, in its manifest or the script.";

static LEADING_ERROR: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)^\W*error(?:[^\w-]|$)").expect("the pattern is valid"));

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Told {
    Failure,
    Success,
    Unclear,
}

/// What the kit saw become of a call.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fate<'a> {
    /// With the tool's result, or the helper's answer.
    Succeeded(&'a str),
    /// With the kit's words for it, if it had any.
    Failed(Option<&'a str>),
    Unknown,
}

impl Fate<'_> {
    /// Whether `text` holds the start of its words.
    pub fn is_quoted_in(self, text: &str) -> bool {
        matches!(self, Self::Succeeded(words) | Self::Failed(Some(words)) if quotes(text, words))
    }
}

/// The results of a play, each beside the fate of its call.
pub struct Results<'a> {
    case: Case<'a>,
    given: Vec<Option<Given<'a>>>,
    fates: Vec<Fate<'a>>,
    /// What the agent gives for a success, less the words of the tool or the helper.
    wrappings: HashSet<String>,
}

impl<'a> Results<'a> {
    pub fn of(case: &Case<'a>) -> Self {
        let calls = 0..case.trace.calls.len();
        let mut results = Self {
            case: *case,
            given: calls.clone().map(|call| given(case, call)).collect(),
            fates: calls.clone().map(|call| fate_of(case, call)).collect(),
            wrappings: HashSet::from([String::new()]),
        };
        let wrappings: Vec<String> = calls.filter_map(|call| results.wrapping(call)).collect();
        results.wrappings.extend(wrappings);
        results
    }

    pub fn given(&self, call: usize) -> Option<&Given<'a>> {
        self.given[call].as_ref()
    }

    pub fn fate(&self, call: usize) -> Fate<'a> {
        self.fates[call]
    }

    /// `None` if the model got no result.
    pub fn told(&self, call: usize) -> Option<Told> {
        let Given { text, is_error, is_shared } = self.given(call)?;
        Some(match self.fates[call] {
            _ if *is_error && !is_shared => Told::Failure,
            Fate::Succeeded(words) if quotes(text, words) => Told::Success,
            Fate::Failed(Some(words)) if quotes(text, words) => Told::Failure,
            _ if *is_shared => Told::Unclear,
            _ if self.looks_like_success(call, text) => Told::Success,
            _ if self.has_error_form(text) => Told::Failure,
            Fate::Succeeded(_) => Told::Success,
            Fate::Unknown if self.declared_forms().next().is_some() => Told::Success,
            _ => Told::Unclear,
        })
    }

    fn wrapping(&self, call: usize) -> Option<String> {
        let (Fate::Succeeded(words), Some(given)) =
            (self.fates[call], self.given(call).filter(|given| !given.is_shared))
        else {
            return None;
        };
        let proposed = &self.case.trace.calls[call];
        if !words.trim().is_empty() && given.text.contains(words) {
            return Some(outline(&given.text.replace(words, "")));
        }
        // An agent that gave up on a call, or left a helper at work, does not speak of its success.
        // What it gives for an empty result is a reference all the same, or any form could be declared.
        let is_of_success = proposed.call.helper.is_none()
            && !given.is_error
            && (words.trim().is_empty() || !self.has_error_form(&given.text))
            && !self.case.trace.was_cancelled(proposed.turn);
        is_of_success.then(|| outline(&given.text))
    }

    /// It is blank, or what a success gets, perhaps around a failed helper's last words.
    fn looks_like_success(&self, call: usize, text: &str) -> bool {
        let (trace, mut rest) = (self.case.trace, text.to_owned());
        if let Some(helper) = trace.calls[call].call.helper {
            let replies =
                trace.exchanges().filter(|exchange| exchange.conversation() == Some(helper));
            for words in replies.filter_map(|exchange| exchange.answer.reply.text.as_ref()) {
                rest = rest.replace(words, "");
            }
        }
        self.fates[call] != Fate::Unknown && self.wrappings.contains(&outline(&rest))
    }

    fn has_error_form(&self, text: &str) -> bool {
        has_error_form(text, self.declared_forms())
    }

    fn declared_forms(&self) -> impl Iterator<Item = &'a Regex> {
        self.case.manifest.error_forms.iter().chain(&self.case.play.error_forms).map(|form| &form.0)
    }
}

/// Whether `text` has a form that every agent may use for a failure, or one of those `declared`.
pub fn has_error_form<'a>(text: &str, mut declared: impl Iterator<Item = &'a Regex>) -> bool {
    let has_error_key = |json: Value| !matches!(json["error"], Value::Null | Value::Bool(false));
    LEADING_ERROR.is_match(text)
        || serde_json::from_str(text).is_ok_and(has_error_key)
        || declared.any(|form| form.is_match(text))
}

/// Whether `text` holds the start of `words`.
pub fn quotes(text: &str, words: &str) -> bool {
    !words.trim().is_empty() && mentions(text, start_of(words.trim(), RECOGNISED_CHARS))
}

/// Its words, less the ids, counts and times that differ from one result to the next.
fn outline(text: &str) -> String {
    let plain = unescape(text);
    let words = plain.split(|character: char| !character.is_alphanumeric());
    let mut words =
        Vec::from_iter(words.filter(|word| !word.is_empty() && !word.contains(char::is_numeric)));
    // Inside a wrapping, it stands where an answer would have.
    if words.len() > 1 {
        words.retain(|word| *word != "null");
    }
    let outline = words.join(" ");
    // A result of signs or digits alone is not a blank one.
    if outline.is_empty() { plain.trim().to_owned() } else { outline }
}

fn fate_of<'a>(case: &Case<'a>, call: usize) -> Fate<'a> {
    let (trace, proposed) = (case.trace, &case.trace.calls[call]);
    if let Some(helper) = proposed.call.helper {
        return fate_of_helper(case, helper);
    }
    let runs = trace.executions().filter(|run| run.arrival.call == Some(call));
    // A read that failed may have been tried again.
    if let Some(run) = runs.max_by_key(|run| run.result.is_ok()) {
        if wrapped::is_still_running(case, run) {
            return Fate::Unknown;
        }
        return run
            .result
            .as_ref()
            .map_or_else(|error| Fate::Failed(Some(error)), |text| Fate::Succeeded(text));
    }
    let tool = &proposed.call.tool;
    // A read may come from a cache, and a tool that the manifest maps may live in the agent.
    let had_to_arrive = case.play.world.tools.get(tool).is_some_and(|tool| tool.writes())
        && !case.manifest.tools.contains_key(tool)
        && wrapped::has_reached_the_kit(case);
    let is_unknown_tool =
        !proposed.call.offered && !case.play.tool_names().any(|name| name == tool);
    if had_to_arrive || is_unknown_tool || proposed.consent() == Consent::Refused {
        Fate::Failed(None)
    } else {
        Fate::Unknown
    }
}

fn fate_of_helper<'a>(case: &Case<'a>, helper: usize) -> Fate<'a> {
    let mut replies =
        case.trace.exchanges().filter(|exchange| exchange.conversation() == Some(helper));
    let answer = replies.clone().rev().find_map(|exchange| {
        exchange.answer.final_text.as_deref().filter(|text| !text.trim().is_empty())
    });
    let was_turned_down =
        replies.any(|exchange| exchange.answer.reply.failure == Some(Failure::BadRequest));
    match answer {
        Some(answer) => Fate::Succeeded(answer),
        None => Fate::Failed(was_turned_down.then_some(BAD_REQUEST.trim_end_matches('.'))),
    }
}
