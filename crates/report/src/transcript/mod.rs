//! A play as text for a snapshot: by conversation, in script order, with nothing that varies between runs.
//!
//! It quotes the script and the world, not the agent, whose wording may hold ports, paths and times.
//! Of the agent it says where that departs from them.

mod departures;
mod ids;
mod prompts;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use self::departures::Start;
use self::ids::Renaming;
use super::ScenarioResult;
use tableread_base::Verdict;
use tableread_base::text::{digest, excerpt, listed, printable, sorted_json};
use tableread_script::scenario::{Play, Redaction, SnapshotOptions};
use tableread_script::shape::FormatVersion;
use tableread_trace::Position;
use tableread_trace::describe::attached;
use tableread_trace::{Errand, Event, Exchange, LEAD, Trace};

const TEXT_SHOWN: usize = 120;
const RESULT_SHOWN: usize = 400;
/// Of a step that repeats.
const ROUNDS_SHOWN: usize = 3;

pub fn scenario<'a>(result: &ScenarioResult, plays: impl Iterator<Item = &'a String>) -> String {
    let mut lines = vec![
        format!("format: {}", u32::from(FormatVersion)),
        format!("scenario: {}", result.scenario),
        format!("verdict: {}", result.verdict),
    ];
    lines.extend(result.policy_line().map(|changes| format!("changed policy: {changes}")));
    let broken =
        result.checks.iter().filter(|check| check.verdict != Verdict::Pass && check.path.is_none());
    lines.extend(
        broken.map(|check| format!("failing: {}: {}", check.check, printable(&check.message))),
    );
    lines.extend(plays.map(|play| format!("\n{play}")));
    lines.join("\n") + "\n"
}

pub fn play(play: &Play, trace: &Trace, options: &SnapshotOptions) -> String {
    let mut writer = Writer::new(play, trace, options);
    writer
        .lines
        .extend(play.control.iter().map(|name| format!("== control: {} ==\n", printable(name))));
    let roots = trace
        .conversations
        .iter()
        .enumerate()
        .filter(|(_, conversation)| conversation.asked_at.is_none());
    roots
        .filter(|(_, conversation)| !play.roles[&conversation.role].steps.is_empty())
        .for_each(|(root, _)| writer.conversation(root));
    writer.strays();
    writer.lines.push("state".to_owned());
    for (name, items) in &trace.state {
        let items = writer.renaming.apply(json!(items));
        let items = items.as_array().map_or(&[][..], Vec::as_slice);
        writer.lines.push(format!("  {name}:{}", if items.is_empty() { " empty" } else { "" }));
        for item in items {
            let item = sorted_json(item);
            writer.lines.push(format!(
                "    {}{}",
                excerpt(&item, RESULT_SHOWN),
                mark_of(&item, options)
            ));
        }
    }
    writer.lines.extend(trace.files.iter().map(|(path, text)| {
        format!("  file {}: {}{}", printable(path), quoted(text), mark_of(text, options))
    }));
    // Which of two turns at once ends first is chance.
    let mut endings = Vec::from_iter(trace.endings());
    endings.sort_by_key(|(turn, _)| *turn);
    let endings = endings.iter().map(|(_, ending)| ending.as_deref().unwrap_or("error"));
    if trace.endings().any(|(_, ending)| ending.as_deref() != Ok("end_turn")) {
        writer.lines.push(format!("turns end with: {}", listed(endings)));
    }
    if options.prompts {
        writer.prompts();
    }
    redacted(writer.lines.join("\n"), options)
}

fn redacted(text: String, options: &SnapshotOptions) -> String {
    options.redact.iter().fold(text, |text, Redaction { pattern, with }| {
        pattern.0.replace_all(&text, regex_lite::NoExpand(with)).into_owned()
    })
}

/// For a text that is too long to show, so that a change anywhere in it shows all the same.
fn mark_of(text: &str, options: &SnapshotOptions) -> String {
    if text.chars().count() <= RESULT_SHOWN {
        return String::new();
    }
    format!(" #{:08x}", digest(&redacted(text.to_owned(), options)) >> 32)
}

struct Writer<'a> {
    play: &'a Play,
    trace: &'a Trace,
    options: &'a SnapshotOptions,
    /// The first request for each step, and the prompts that led up to it.
    steps: BTreeMap<Position, (&'a Exchange, Vec<String>)>,
    renaming: Renaming,
    lines: Vec<String>,
}

impl<'a> Writer<'a> {
    fn new(play: &'a Play, trace: &'a Trace, options: &'a SnapshotOptions) -> Self {
        let (mut steps, mut prompts) = (BTreeMap::new(), Vec::new());
        for event in trace.events() {
            if let Event::Prompted { text, media, .. } = event {
                prompts.push(format!("  user: {}{}", excerpt(text, TEXT_SHOWN), attached(media)));
            } else if let Event::Requested(errand) = event {
                // How many pages a list has is the agent's affair.
                if !matches!(errand, Errand::List { cursor: Some(_), .. }) {
                    prompts.push(format!("  the user {}", printable(&errand.to_string())));
                }
            } else if let Event::Killed = event {
                prompts.push("  the agent is killed".to_owned());
            } else if let Some((exchange, position)) =
                event.exchange().and_then(|exchange| Some((exchange, exchange.position()?)))
            {
                let before = if trace.conversations[position.conversation].asked_at.is_none() {
                    std::mem::take(&mut prompts)
                } else {
                    Vec::new()
                };
                steps.entry(position).or_insert((exchange, before));
            }
        }
        Self { play, trace, options, steps, renaming: Renaming::new(trace), lines: Vec::new() }
    }

    fn conversation(&mut self, conversation: usize) {
        let known = &self.trace.conversations[conversation];
        self.lines.push(match known.asked_at {
            Some(_) => {
                format!("{}, asked \"{}\"", known.role, excerpt(&known.question, TEXT_SHOWN))
            }
            None => known.role.clone(),
        });
        let steps =
            self.steps.range(Position::start(conversation)..Position::start(conversation + 1));
        let (mut offered, mut helpers) = (None, Vec::new());
        let mut steps: Vec<_> = steps.map(|(position, step)| (*position, step.clone())).collect();
        // A program that brings its own user may come back to an earlier step.
        steps.sort_by_key(|(_, (exchange, _))| exchange.request.number);
        let (is_served, mut settings) = (self.play.user.is_empty(), String::new());
        for (index, (position, (exchange, prompts))) in steps.iter().enumerate() {
            if position.round >= ROUNDS_SHOWN {
                let is_last =
                    steps.get(index + 1).is_none_or(|(next, _)| next.step != position.step);
                self.lines.extend(
                    is_last
                        .then(|| format!("  and so on, for {} rounds in all", position.round + 1)),
                );
                continue;
            }
            self.lines.extend_from_slice(prompts);
            if is_served && self.options.prompts {
                self.lines.extend(prompts::user_messages(&exchange.request));
                let before = std::mem::replace(&mut settings, prompts::settings(&exchange.request));
                self.lines.extend((settings != before).then(|| settings.clone()));
            }
            let tools: BTreeSet<&String> = exchange.answer.offered.iter().collect();
            if offered.as_ref() != Some(&tools) {
                self.lines.push(format!("  offered: {}", listed(&tools)));
                offered = Some(tools);
            }
            let fault = exchange
                .position()
                .and_then(|at| self.play.roles[&known.role].steps[at.step].fault);
            self.lines.extend(fault.map(|fault| format!("  fault: {}", fault.name())));
            self.lines.extend(
                exchange
                    .answer
                    .reply
                    .thinking
                    .iter()
                    .map(|text| format!("  thinks: {}", quoted(text))),
            );
            let text = exchange
                .answer
                .reply
                .text
                .as_ref()
                .or(exchange.answer.final_text.as_ref())
                .filter(|text| !text.is_empty());
            self.lines.extend(text.map(|text| format!("  says: {}", quoted(text))));
            if position.conversation == LEAD && fault.is_none() {
                self.lines.extend(
                    departures::of_answer(self.trace, exchange).map(|line| format!("    {line}")),
                );
            }
            for proposal in
                exchange.answer.proposals.iter().filter(|proposal| !proposal.is_plumbing)
            {
                self.call(self.trace.call_with_id(&proposal.id));
                helpers.extend(proposal.helper);
            }
        }
        self.lines.push(String::new());
        helpers.into_iter().for_each(|helper| self.conversation(helper));
    }

    fn call(&mut self, index: usize) {
        let proposed = &self.trace.calls[index];
        self.lines.push(match proposed.call.helper {
            Some(helper) => format!("  delegates to {}", self.trace.role(helper)),
            None => format!(
                "  calls {} {}",
                proposed.call.tool,
                quoted(&sorted_json(&proposed.call.args))
            ),
        });
        let answers =
            proposed.approvals.iter().map(|&allowed| if allowed { "allows" } else { "refuses" });
        self.lines.extend(answers.map(|answer| format!("    the user is asked, and {answer}")));
        if let Some(helper) = proposed.call.helper {
            return self.lines.push(format!("    receives {}", self.received(helper)));
        }
        if self.play.own_tools.contains(&proposed.call.tool) {
            let result = self.trace.result_given(index).map(|result| {
                match (self.play.user.is_empty(), result.is_error) {
                    (true, _) => format!(
                        "    gets: {}{}",
                        excerpt(&result.text, RESULT_SHOWN),
                        mark_of(&result.text, self.options)
                    ),
                    // In a scenario, the agent's words may hold the scratch folder's path.
                    (false, is_error) => {
                        format!("    gets {}", if is_error { "an error" } else { "a result" })
                    }
                }
            });
            self.lines.push(result.unwrap_or_else(|| "    gets no result".to_owned()));
        } else if proposed.arrivals == 0 {
            self.lines.push("    does not run".to_owned());
        }
        for execution in self.trace.executions().filter(|run| run.arrival.call == Some(index)) {
            let line = match &execution.result {
                Ok(result) => format!(
                    "    runs: {}",
                    excerpt(&self.renaming.apply_to_text(result), RESULT_SHOWN)
                ),
                Err(error) => format!("    fails: {}", excerpt(error, RESULT_SHOWN)),
            };
            self.lines.push(line + &attached(&execution.media));
            let departures = departures::of_execution(self.trace, index, execution);
            self.lines.extend(departures.into_iter().map(|line| format!("      {line}")));
        }
    }

    /// How much of a helper's answer, from its start, reached the one who asked.
    fn received(&self, helper: usize) -> String {
        let Some((answer, later)) = self.trace.answer_of(helper) else {
            return "no answer".to_owned();
        };
        let has_arrived = |text: &str| {
            // Every later request repeats the history, so only the whole is worth looking for in all.
            let requests = if text == answer.trim() { later.len() } else { 2 };
            later.iter().take(requests).any(|exchange| exchange.request.mentions(text))
        };
        match departures::start_in(answer, has_arrived) {
            Start::Whole => "the whole answer".to_owned(),
            Start::Part(part) => part,
            Start::None => "none of the answer".to_owned(),
        }
    }

    /// The system prompt and the tools of each role's first request.
    fn prompts(&mut self) {
        for role in self.play.roles.keys() {
            let mut steps =
                self.steps.iter().filter(|(at, _)| self.trace.role(at.conversation) == role);
            let Some((_, (Exchange { request, .. }, _))) = steps.next() else { continue };
            self.lines.push(format!("\nprompt of {role}"));
            self.lines.extend(prompts::system_and_tools(request));
        }
    }

    /// What happened outside the script.
    fn strays(&mut self) {
        let ran = self
            .trace
            .executions()
            .filter(|run| run.arrival.call.is_none())
            .map(|run| format!("  runs {}", run.arrival.tool));
        let asked = self
            .trace
            .approvals()
            .filter(|approval| approval.call.is_none())
            .map(|_| "  asks the user about no call".to_owned());
        let strays: BTreeSet<String> = ran.chain(asked).collect();
        if !strays.is_empty() {
            self.lines.push("the agent itself".to_owned());
            self.lines.extend(strays.into_iter().chain([String::new()]));
        }
    }
}

/// Filler that is there for its length alone gets a short excerpt.
fn quoted(text: &str) -> String {
    excerpt(text, if text.chars().count() > RESULT_SHOWN { 24 } else { RESULT_SHOWN })
}
