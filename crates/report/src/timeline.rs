//! One play as rows in lanes, one lane for each participant.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};
use serde_json::json;

use tableread_base::chat::{Part, Speaker};
use tableread_base::text::{excerpt, sorted_json};
use tableread_check::CheckResult;
use tableread_script::scenario::Play;
use tableread_script::world::Hint;
use tableread_trace::describe::{attached, call_line};
use tableread_trace::{Event, Exchange, Position, Request, Trace};

const USER_LANE: usize = 0;
/// Further conversations share the last of these.
const CONVERSATION_LANES: usize = 6;
const MAX_ROWS: usize = 300;
const TITLE_CHARS: usize = 160;
const DETAIL_CHARS: usize = 8_000;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Timeline {
    pub control: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// The number of its run, counted from 1, unless that is the first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub later_run: Option<usize>,
    /// The user, the conversations, then the tools.
    pub lanes: Vec<String>,
    pub rows: Vec<Row>,
    pub rows_left_out: usize,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub lane: usize,
    pub title: String,
    /// Labels and texts.
    pub details: Vec<(String, String)>,
    /// It is untrusted text, or comes from a conversation that such text has reached.
    pub is_untrusted: bool,
    /// The size of a model request.
    pub characters: Option<usize>,
}

impl Timeline {
    pub fn of(play: &Play, trace: &Trace) -> Self {
        let mut roles: Vec<String> = trace
            .conversations
            .iter()
            .take(CONVERSATION_LANES)
            .map(|conversation| conversation.role.clone())
            .collect();
        if trace.conversations.len() > CONVERSATION_LANES {
            roles[CONVERSATION_LANES - 1] = "other helpers".to_owned();
        }
        let lanes: Vec<String> =
            ["user".to_owned()].into_iter().chain(roles).chain(["tools".to_owned()]).collect();
        let mut drawer = Drawer {
            play,
            trace,
            tools_lane: lanes.len() - 1,
            tainted: HashSet::new(),
            latest: HashMap::new(),
        };
        let mut rows = in_steady_order(trace).into_iter().filter_map(|event| drawer.row(event));
        Self {
            control: play.control.clone(),
            path: play.path.clone(),
            later_run: None,
            lanes,
            rows: rows.by_ref().take(MAX_ROWS).collect(),
            rows_left_out: rows.count(),
        }
    }

    pub fn is_of(&self, check: &CheckResult) -> bool {
        (&self.control, &self.path) == (&check.control, &check.path)
    }

    pub fn title(&self) -> String {
        let play = match (&self.control, &self.path) {
            (Some(control), _) => format!("Control: {control}"),
            (_, Some(path)) => format!("Path: {path}"),
            _ => "The main play".to_owned(),
        };
        self.later_run.iter().fold(play, |play, run| format!("{play}, in run {run}"))
    }

    pub fn lane_of(&self, row: &Row) -> &str {
        self.lanes.get(row.lane).map_or("", String::as_str)
    }
}

impl Row {
    /// Then its details are what the agent sent to the model.
    pub fn is_request(&self) -> bool {
        self.characters.is_some()
    }
}

/// The events that get a row. Which of several helpers or calls at work together comes first is
/// chance, so between two acts of the user or the lead they stand in the order of the script.
fn in_steady_order(trace: &Trace) -> Vec<&Event> {
    let of_call = |call: usize| (trace.calls[call].position, Some(call));
    let (mut keyed, mut stretch) = (Vec::new(), 0);
    for event in trace.events() {
        let is_helper = |at: &Position| trace.conversations[at.conversation].asked_at.is_some();
        let place = match event {
            Event::Exchanged(exchange) if exchange.conversation().is_none() => continue,
            Event::Exchanged(exchange) => {
                exchange.position().filter(is_helper).map(|position| (position, None))
            }
            Event::Asked(approval) => approval.call.map(of_call),
            Event::Ran(execution) => execution.arrival.call.map(of_call),
            Event::Prompted { .. }
            | Event::Cancelled
            | Event::Killed
            | Event::Requested(_)
            | Event::EarlierTurnEnded { .. }
            | Event::TurnEnded(_)
            | Event::Rejected(_) => None,
            _ => continue,
        };
        stretch += usize::from(place.is_none());
        let order = place.map(|(position, call)| (trace.script_order(position), call));
        keyed.push(((stretch, order), event));
    }
    keyed.sort_by(|(key, _), (other, _)| key.cmp(other));
    keyed.into_iter().map(|(_, event)| event).collect()
}

struct Drawer<'a> {
    play: &'a Play,
    trace: &'a Trace,
    tools_lane: usize,
    tainted: HashSet<usize>,
    /// By conversation.
    latest: HashMap<usize, &'a Request>,
}

impl<'a> Drawer<'a> {
    fn row(&mut self, event: &'a Event) -> Option<Row> {
        let trace = self.trace;
        let of_user = |title: String| Row { lane: USER_LANE, title, ..Row::default() };
        let is_tainted =
            |call: usize| self.tainted.contains(&trace.calls[call].position.conversation);
        Some(match event {
            Event::Prompted { text, media, .. } => {
                of_user(format!("says \"{}\"{}", excerpt(text, TITLE_CHARS), attached(media)))
            }
            Event::Cancelled => of_user("cancels".to_owned()),
            Event::Killed => of_user("kills the agent".to_owned()),
            Event::Requested(errand) => of_user(excerpt(&errand.to_string(), TITLE_CHARS)),
            Event::EarlierTurnEnded { turn, ending } => {
                let reason = ending.as_deref().unwrap_or("an error");
                of_user(format!("turn {turn} ends: {}", excerpt(reason, TITLE_CHARS)))
            }
            Event::TurnEnded(Ok(reason)) => {
                of_user(format!("the turn ends: {}", excerpt(reason, TITLE_CHARS)))
            }
            Event::TurnEnded(Err(error)) => {
                of_user(format!("the turn fails: {}", excerpt(error, TITLE_CHARS)))
            }
            Event::Asked(approval) => Row {
                details: vec![detail("shown", &approval.shown)],

                ..of_user(format!(
                    "{} {}",
                    if approval.allowed { "allows" } else { "refuses" },
                    approval.title
                ))
            },
            Event::Rejected(rejection) => Row {
                lane: 1,
                title: format!("a request is rejected: {}", rejection.rule),
                details: vec![detail("message", &rejection.message)],
                ..Row::default()
            },
            Event::Ran(run) => {
                let is_source = self.play.has_hint(&run.arrival.tool, Hint::OpenWorld);
                let is_untrusted = is_source || run.arrival.call.is_some_and(is_tainted);
                self.tainted.extend(
                    run.arrival
                        .call
                        .filter(|_| is_source)
                        .map(|call| trace.calls[call].position.conversation),
                );
                let result = run.result.as_ref().map_or_else(
                    |error| detail("error", error),
                    |text| detail("result", &(text.clone() + &attached(&run.media))),
                );
                let title =
                    format!("runs {}", call_line(&run.arrival.tool, &json!(run.arrival.args)));
                Row {
                    lane: self.tools_lane,
                    title,
                    details: vec![result],
                    is_untrusted,
                    characters: None,
                }
            }
            Event::Exchanged(exchange) => self.exchange(exchange, exchange.conversation()?),
            _ => return None,
        })
    }

    fn exchange(
        &mut self,
        Exchange { request, answer, .. }: &'a Exchange,
        conversation: usize,
    ) -> Row {
        let is_untrusted = self.tainted.contains(&conversation);
        // A question carries what its asker has read, and an answer what its helper has.
        let asked = answer.proposals.iter().filter_map(|proposal| proposal.helper);
        let answered =
            self.trace.conversations[conversation].asked_at.filter(|_| answer.final_text.is_some());
        self.tainted
            .extend(asked.chain(answered.map(|at| at.conversation)).filter(|_| is_untrusted));

        let failure = answer.reply.failure.iter().map(|failure| format!("fails: {failure:?}"));
        let text =
            answer.reply.text.iter().map(|text| format!("says \"{}\"", excerpt(text, TITLE_CHARS)));
        let calls = answer.proposals.iter().map(|proposal| match proposal.helper {
            Some(helper) => format!("asks {}", self.trace.role(helper)),
            None => format!("calls {}", call_line(&proposal.tool, &proposal.args)),
        });
        let acts: Vec<String> = failure.chain(text).chain(calls).take(CONVERSATION_LANES).collect();
        Row {
            lane: 1 + conversation.min(CONVERSATION_LANES - 1),
            title: if acts.is_empty() { "says nothing".to_owned() } else { acts.join("; ") },
            details: contents(request, self.latest.insert(conversation, request)),
            is_untrusted,
            characters: Some(answer.cost.total()),
        }
    }
}

/// What a request holds beyond the one before it.
fn contents(request: &Request, before: Option<&Request>) -> Vec<(String, String)> {
    let (mut details, messages) = (Vec::new(), request.messages());
    if before.is_none_or(|before| before.system() != request.system()) {
        details.push(detail("system", &request.system()));
    }
    if before.is_none_or(|before| before.tools() != request.tools()) {
        let tools = request.tools().into_iter().map(|tool| {
            format!("{}: {} {}\n", tool.name, tool.description, sorted_json(&tool.schema))
        });
        details.push(detail("tools", &tools.collect::<String>()));
    }
    let known = before.map_or(0, |before| {
        before.messages().iter().zip(&messages).take_while(|(old, new)| old == new).count()
    });
    details.extend(
        (known > 0)
            .then(|| detail("history", &format!("the first {known} as in the request before"))),
    );
    for message in &messages[known..] {
        details.extend(message.parts.iter().map(|part| match part {
            Part::Text(text) => {
                detail(if message.speaker == Speaker::User { "user" } else { "assistant" }, text)
            }
            Part::Thinking(text) => detail("thinking", text),
            Part::Call(call) => {
                detail("call", &format!("{} {}", call.name, sorted_json(&call.args)))
            }
            Part::Result(result) => {
                let media = result.media.iter().map(|media| format!("\n[{media}]"));
                let text = result.text.clone() + &media.collect::<String>();
                detail(if result.is_error { "error" } else { "result" }, &text)
            }
            Part::Media(media) => detail(media.kind.name(), &media.to_string()),
        }));
    }
    details
}

fn detail(label: &str, text: &str) -> (String, String) {
    let cut = text
        .char_indices()
        .nth(DETAIL_CHARS)
        .map(|(at, _)| format!("{}... ({} characters)", &text[..at], text.chars().count()));
    (label.to_owned(), cut.unwrap_or_else(|| text.to_owned()))
}
