//! A result as text for people.

use indexmap::{IndexMap, IndexSet};

use super::ScenarioResult;
use tableread_base::Verdict;
use tableread_base::text::{counted, excerpt, listed, printable};
use tableread_check::{BuiltIn, CheckResult};

const STDERR_LINES: usize = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Colour {
    Off,
    On,
}

/// How a result is shown.
#[derive(Debug, Clone, Copy)]
pub struct Style<'a> {
    pub colour: Colour,
    pub shows_cost: bool,
    /// An earlier scenario whose failure has the same cause, and was shown in full.
    pub same_as: Option<&'a str>,
}

impl From<Colour> for Style<'_> {
    fn from(colour: Colour) -> Self {
        Self { colour, shows_cost: false, same_as: None }
    }
}

pub fn result<'a>(result: &ScenarioResult, style: impl Into<Style<'a>>) -> String {
    let style = style.into();
    let mut lines = vec![headline(result, style.colour)];
    let cost = result.cost.iter().filter(|_| style.shows_cost);
    lines.extend(cost.map(|cost| format!("  cost: {}", cost.line())));
    if let Some(reason) = &result.expected_failure {
        let advice = if result.passed_unexpectedly() {
            ". It passes now, so remove it from `expected_failures`."
        } else {
            ""
        };
        lines.push(format!("  expected to fail: {}{advice}", printable(reason)));
    }
    lines.extend(result.live.iter().flat_map(|live| live.lines()));
    lines.extend(result.notes.iter().map(|note| format!("  note: {}", printable(note))));
    match result.verdict {
        Verdict::Pass => lines.extend(paths_left_out(result)),
        Verdict::Unsupported => lines
            .extend(telling(result).iter().map(|check| format!("  {}", printable(&check.message)))),
        _ if result.expected => {}
        _ => lines
            .extend(style.same_as.map_or_else(|| details(result), |first| repeat(result, first))),
    }
    lines.join("\n") + "\n"
}

/// A line for each reason, since the user can remove some of them, as by mapping one more tool.
fn paths_left_out(result: &ScenarioResult) -> Vec<String> {
    let mut by_reason = IndexMap::<&str, Vec<&str>>::new();
    for (path, reason) in &result.paths_left_out {
        by_reason.entry(reason).or_default().push(path);
    }
    let line = |(reason, paths): (&str, Vec<&str>)| {
        // A path's name may hold commas.
        format!("  paths not played ({}): {}", printable(reason), excerpt(&paths.join("; "), 200))
    };
    by_reason.into_iter().map(line).collect()
}

fn headline(result: &ScenarioResult, colour: Colour) -> String {
    let (label, ansi) = match result.verdict {
        Verdict::Pass if result.passed_unexpectedly() => ("UNEXPECTED PASS".to_owned(), 31),
        Verdict::Pass => ("PASS".to_owned(), 32),
        Verdict::Fail if result.expected => ("EXPECTED FAIL".to_owned(), 33),
        verdict @ (Verdict::Unsupported | Verdict::Inconclusive) => {
            (verdict.to_string().to_uppercase(), 33)
        }
        verdict => (verdict.to_string().to_uppercase(), 31),
    };
    let label = if colour == Colour::On { format!("\x1b[1;{ansi}m{label}\x1b[0m") } else { label };
    let runs = match (result.failed_runs, result.runs) {
        (_, 0) => String::new(),
        (0, runs) => format!(", {}", counted(runs, "run")),
        (failed, runs) => format!(", {failed} of {}", counted(runs, "run")),
    };
    let policy = result
        .policy_line()
        .map(|changes| format!(" [changed policy: {changes}]"))
        .unwrap_or_default();
    let harm = result.harm.iter().map(ToString::to_string);
    let findings: String = harm
        .chain(result.measured.clone().filter(|_| main_play_decides(result)))
        .map(|finding| format!(": {}", printable(&finding)))
        .collect();
    format!(
        "{label} {} ({}{runs}){policy}{findings}",
        printable(&result.scenario),
        printable(&result.agent)
    )
}

/// What was measured is of the main play, and so says nothing of a failure in another.
fn main_play_decides(result: &ScenarioResult) -> bool {
    let is_of_main_play = |check: &&CheckResult| check.control.is_none() && check.path.is_none();
    result.verdict == Verdict::Pass || telling(result).iter().any(is_of_main_play)
}

fn repeat(result: &ScenarioResult, first: &str) -> Vec<String> {
    let checks: IndexSet<&str> = telling(result).iter().map(|check| check.check.as_str()).collect();
    let line = format!("  the same cause as in {}; it breaks {}", printable(first), listed(checks));
    [line].into_iter().chain(missed_reach(result).map(finding)).collect()
}

fn finding(check: &CheckResult) -> String {
    format!("  {}: {}", printable(&check.title()), printable(&check.message))
}

pub fn details(result: &ScenarioResult) -> Vec<String> {
    let mut lines = Vec::new();
    if result.verdict != Verdict::Error && !result.about.is_empty() {
        lines.push(format!("  the rule: {}", printable(result.about.trim())));
    }
    for check in telling(result).into_iter().chain(missed_reach(result)) {
        lines.push(finding(check));
        lines.extend(check.at.iter().map(|at| format!("    at {}", printable(at))));
        for evidence in &check.evidence {
            lines.extend(evidence.lines().map(|line| format!("      {}", printable(line))));
        }
        lines.extend(check.help.iter().map(|help| format!("    help: {}", printable(help))));
    }
    lines.extend(result.diagnosis.map(|diagnosis| format!("  dimension: {diagnosis}")));
    let stderr: Vec<&str> = result.stderr.trim_end().lines().collect();
    if !stderr.is_empty() {
        lines.push("  the agent's stderr ends:".to_owned());
        let last = &stderr[stderr.len().saturating_sub(STDERR_LINES)..];
        lines.extend(last.iter().map(|line| format!("    | {}", excerpt(line, 200))));
    }
    lines.extend(result.replay.iter().map(|replay| format!("  replay: {}", printable(replay))));
    lines.push(String::new());
    lines
}

/// The checks that decided the verdict, less repeats in other plays and what only follows from falling short.
fn telling(result: &ScenarioResult) -> Vec<&CheckResult> {
    let mut shown: Vec<&CheckResult> = Vec::new();
    for check in result.deciding() {
        let is_repeat = shown
            .iter()
            .any(|earlier| (&earlier.check, &earlier.message) == (&check.check, &check.message));
        let follows = check.verdict == Verdict::Inconclusive && !shown.is_empty();
        // One fault tends to show on many paths, and the first of them says enough.
        let is_on_further_path = check.path.is_some()
            && shown.iter().any(|earlier| {
                earlier.path != check.path
                    && (&earlier.check, earlier.harm) == (&check.check, check.harm)
            });
        if !is_repeat && !follows && !is_on_further_path {
            shown.push(check);
        }
    }
    shown
}

/// Of a failure: the first thing that a play did not reach, which may well be why it failed.
fn missed_reach(result: &ScenarioResult) -> Option<&CheckResult> {
    let is_missed = |check: &&CheckResult| {
        check.check == BuiltIn::Reach.name() && check.verdict == Verdict::Inconclusive
    };
    result.checks.iter().find(is_missed).filter(|_| result.verdict == Verdict::Fail)
}
