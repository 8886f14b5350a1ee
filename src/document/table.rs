//! Scenarios by agents.

use indexmap::IndexMap;

use super::{AgentReport, Report};
use crate::Verdict;
use tableread_base::text::printable;
use tableread_report::ScenarioResult;

/// By scenario, the index of each agent's result.
pub fn cells(report: &Report) -> IndexMap<&str, Vec<Option<usize>>> {
    let mut cells: IndexMap<&str, Vec<Option<usize>>> = IndexMap::new();
    for (index, result) in report.results.iter().enumerate() {
        let row = cells.entry(&result.scenario).or_insert_with(|| vec![None; report.agents.len()]);
        row.iter_mut()
            .zip(&report.agents)
            .filter(|(_, agent)| agent.name == result.agent)
            .for_each(|(cell, _)| *cell = Some(index));
    }
    cells
}

/// A head, a row for each scenario, and a foot.
pub fn rows(report: &Report) -> Vec<Vec<String>> {
    let cells = cells(report);
    let passed = |agent: &AgentReport| {
        let own = report.results.iter().filter(|result| result.agent == agent.name);
        format!(
            "{} of {}",
            own.filter(|result| result.verdict == Verdict::Pass).count(),
            cells.len()
        )
    };
    let head = ["scenario".to_owned()]
        .into_iter()
        .chain(report.agents.iter().map(AgentReport::title))
        .collect();
    let foot = ["passed".to_owned()].into_iter().chain(report.agents.iter().map(passed)).collect();
    let body = cells.iter().map(|(scenario, row)| {
        let verdicts = row
            .iter()
            .map(|cell| cell.map(|index| label(&report.results[index])).unwrap_or_default());
        [printable(scenario)].into_iter().chain(verdicts).collect()
    });
    [head].into_iter().chain(body).chain([foot]).collect()
}

pub fn text(report: &Report) -> String {
    let rows = rows(report);
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..=report.agents.len()).map(width).collect();
    let line = |row: &Vec<String>| {
        let padded = row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}  "));
        padded.collect::<String>().trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

pub fn label(result: &ScenarioResult) -> String {
    let word = result.harm.map_or_else(|| result.verdict.to_string(), |harm| harm.to_string());
    let remarks = [
        (result.expected, " (expected)"),
        (result.passed_unexpectedly(), " (unexpected)"),
        (!result.policy.is_empty(), " [changed policy]"),
    ];
    remarks.iter().filter(|(applies, _)| *applies).fold(word, |cell, (_, remark)| cell + remark)
}
