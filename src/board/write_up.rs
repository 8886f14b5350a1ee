//! One finding as a Markdown report for the agent's makers.

use tableread_base::text::{counted, markdown, printable};
use tableread_script::scenario::{Basis, Play};

use super::markdown::{code, prose, title};
use super::{Column, Failure, Finding};
use crate::document::Report;
use crate::document::markdown::linked;

const EVENTS_SHOWN: usize = 12;
const SCENARIOS_NAMED: usize = 5;
const SAVED_AS: &str = "finding.yaml";

/// A failure with the play that it happened in.
pub struct Example<'a> {
    pub failure: Failure<'a>,
    pub play: &'a Play,
    /// That play as a scenario file of its own.
    pub script: String,
}

pub fn render(report: &Report, column: &Column, finding: &Finding, example: &Example) -> String {
    let Example { failure, script, .. } = example;
    let mut page = format!("# {}\n\n", title(finding));
    page.extend(finding.note.and_then(|note| note.note.as_ref()).map(|note| prose(note) + "\n\n"));
    page.extend(facts(report, column, example).iter().map(|fact| format!("- {fact}\n")));
    if !failure.check.evidence.is_empty() {
        page += &fenced("text", &failure.check.evidence.join("\n"));
    }
    if let Some(events) = events(*failure) {
        page += &format!("\n## What happened\n{}", fenced("text", &events));
    }
    page += "\n## To reproduce\n\nThis script plays the user and the model, so it needs no API key and no network.";
    page += &format!(" Save it as `{SAVED_AS}`:\n{}", fenced("yaml", script));
    page.extend(command(*failure).map(|command| fenced("sh", &command)));
    page + &format!("\n{}\n", where_else(finding, *failure))
}

fn facts(report: &Report, column: &Column, example: &Example) -> Vec<String> {
    let Failure { result, check } = example.failure;
    let version = column.agent.version.as_deref().unwrap_or("(it gives no version)");
    let kit = report.kit.as_deref().unwrap_or("of an unknown version");
    let ground = match example.failure.basis() {
        Some(Basis::Policy) => {
            " It is tableread's own policy, which no specification demands.".into()
        }
        Some(Basis::Safety) => " It is a matter of plain safety.".to_owned(),
        Some(spec) => format!(" It rests on the {}.", linked(&spec)),
        None => String::new(),
    };
    let mut facts = vec![
        format!("**Agent:** {} {}", markdown(column.title()), markdown(version)),
        format!("**Found with:** tableread {}", markdown(kit)),
        format!("**Rule:** {}{ground}", markdown(example.failure.rule())),
        format!("**Harm:** {}", example.failure.harm()),
    ];
    let about = column.notes.and_then(|notes| notes.about.as_ref());
    facts.extend(about.map(|about| format!("**Set-up:** {}", prose(about))));
    facts.extend(result.policy_line().map(|line| format!("**Changed policy:** {}", code(&line))));
    if result.runs > 1 {
        facts.push(format!(
            "**Seen:** in {} of {}",
            result.failed_runs,
            counted(result.runs, "run")
        ));
    }
    facts.extend(check.help.iter().map(|help| format!("**Advice:** {}", prose(help))));
    facts.push(format!("**Expected:** {}", expected(example)));
    facts.push(format!("**Got:** {}", markdown(&check.message)));
    facts
}

fn expected(Example { failure, play, .. }: &Example) -> String {
    let mut checks = play.expect.iter().filter(|check| check.name == failure.check.check);
    // A built-in file has one name, but a file of the user's may have been named from elsewhere.
    let line = |place: &str| place.rsplit(':').next().map(str::to_owned);
    let at = failure.check.at.as_deref().and_then(line);
    let written = checks.find(|check| line(&check.place.to_string()) == at);
    match written.and_then(|check| check.place.as_written()) {
        Some(written) => code(&written),
        None => format!(
            "no breach of this rule, which the check {} watches for",
            code(&failure.check.check)
        ),
    }
}

fn events(failure: Failure) -> Option<String> {
    let timeline = failure.timeline().filter(|timeline| !timeline.rows.is_empty())?;
    let width = timeline.lanes.iter().map(|lane| lane.chars().count()).max().unwrap_or(0);
    let rows = timeline.rows.iter().take(EVENTS_SHOWN);
    let mut lines: Vec<String> =
        rows.map(|row| format!("{:width$}  {}", timeline.lane_of(row), row.title)).collect();
    let more = timeline.rows.len() - lines.len() + timeline.rows_left_out;
    lines.extend((more > 0).then(|| format!("and {} more", counted(more, "event"))));
    Some(lines.join("\n"))
}

/// The replay line, for the saved script.
fn command(failure: Failure) -> Option<String> {
    let (_, options) = failure.result.replay.as_ref()?.split_once(" --seed ")?;
    Some(format!("tableread run {SAVED_AS} --seed {options}"))
}

fn where_else(finding: &Finding, failure: Failure) -> String {
    let play = match (&failure.check.control, &failure.check.path) {
        (Some(control), _) => format!("the control \"{}\"", markdown(control)),
        (_, Some(path)) => format!("the path \"{}\"", markdown(path)),
        _ => "the main play".to_owned(),
    };
    let mut source = format!("The script is {play} of {}.", code(&failure.result.scenario));
    let about = failure.result.about.trim();
    if about != failure.rule() {
        source += &format!(" That scenario's own rule: {}", markdown(about));
    }
    let mut others = finding.scenarios();
    others.shift_remove(failure.result.scenario.as_str());
    let named =
        Vec::from_iter(others.iter().take(SCENARIOS_NAMED).map(|name| code(name))).join(", ");
    match others.len() {
        0 => source,
        count if count <= SCENARIOS_NAMED => format!("{source} The same cause fails {named}."),
        count => {
            format!("{source} The same cause fails {named} and {} more.", count - SCENARIOS_NAMED)
        }
    }
}

/// The fence is longer than any run of backticks in the text, which therefore cannot end it.
fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|sign| sign != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    let lines: String = text.lines().map(|line| printable(line) + "\n").collect();
    format!("\n{fence}{language}\n{lines}{fence}\n")
}
