//! JUnit XML: a suite for each agent, and a case for each scenario.

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::Report;
use crate::Verdict;
use tableread_base::text::printable;
use tableread_report::ScenarioResult;
use tableread_report::terminal::{self, Colour};

pub fn render(report: &Report) -> String {
    let mut junit = quick_junit::Report::new("tableread");
    for agent in &report.agents {
        let mut suite = TestSuite::new(agent.title());
        suite.add_test_cases(report.results_of(agent).iter().map(case));
        junit.add_test_suite(suite);
    }
    junit.to_string().expect("a string takes every write")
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
    if result.verdict == Verdict::Pass {
        case.set_system_out(text);
    }
    case
}
