//! JUnit XML: a suite for each agent, and a case for each scenario.

use std::time::SystemTime;

use chrono::{DateTime, Utc};
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::Report;
use crate::Verdict;
use tableread_base::text::printable;
use tableread_report::terminal::{self, Colour};
use tableread_report::{ScenarioResult, Timing};

/// Stands near the start of every such report.
pub const MARK: &str = r#"<testsuites name="tableread""#;

pub fn render(report: &Report) -> String {
    let mut junit = quick_junit::Report::new("tableread");
    for agent in &report.agents {
        let mut suite = TestSuite::new(agent.title());
        let results = report.results_of(agent);
        suite.add_test_cases(results.iter().map(case));
        if let Some(Timing { began, took }) = span(&results) {
            suite.set_timestamp(date(began)).set_time(took);
        }
        if let Some(note) = &agent.network_note {
            suite.set_system_err(printable(note));
        }
        junit.add_test_suite(suite);
    }
    if let Some(Timing { began, took }) = span(&report.results) {
        junit.set_timestamp(date(began)).set_time(took);
    }
    junit.to_string().expect("a string takes every write")
}

/// Scenarios overlap, so it is less than the sum of their times.
fn span(results: &[ScenarioResult]) -> Option<Timing> {
    let timings = results.iter().filter_map(|result| result.timing);
    let began = timings.clone().map(|timing| timing.began).min()?;
    let ended = timings.filter_map(|timing| timing.began.checked_add(timing.took)).max()?;
    Some(Timing { began, took: ended.duration_since(began).ok()? })
}

/// Not `From`, which panics at a time that only a damaged shard could give.
fn date(time: SystemTime) -> DateTime<Utc> {
    let millis = time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_millis();
    i64::try_from(millis).ok().and_then(DateTime::from_timestamp_millis).unwrap_or_default()
}

fn case(result: &ScenarioResult) -> TestCase {
    let text = terminal::result(result, Colour::Off);
    let deciding = result.cause().or(result.deciding().first().copied());
    let reason = match deciding.filter(|check| check.verdict != Verdict::Pass) {
        Some(check) => result
            .harm
            .iter()
            .fold(check.message.clone(), |message, harm| format!("{harm}: {message}")),
        None => "it passes, but is expected to fail".to_owned(),
    };
    let mut status = match result.verdict {
        Verdict::Error => TestCaseStatus::non_success(NonSuccessKind::Error),
        _ if result.falls_short() => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Verdict::Pass => TestCaseStatus::success(),
        _ => TestCaseStatus::skipped(),
    };
    status
        .set_type(super::table::label(result))
        .set_message(printable(&reason))
        .set_description(text.as_str());
    let mut case = TestCase::new(printable(&result.scenario), status);
    case.set_classname(printable(&result.agent));
    if let Some(Timing { began, took }) = result.timing {
        case.set_timestamp(date(began)).set_time(took);
    }
    if result.verdict == Verdict::Pass {
        case.set_system_out(text);
    }
    case
}
