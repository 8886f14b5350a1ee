//! The lines that sum up one agent's results.

use std::collections::BTreeMap;

use tableread_base::text::{counted, listed, printable};
use tableread_report::ScenarioResult;
use tableread_report::causes::{Cause, Causes};
use tableread_script::scenario::Dimension;

/// For a terminal, where the last line is read first.
pub fn text(results: &[ScenarioResult]) -> String {
    causes(results).into_iter().map(|line| line + "\n").collect::<String>() + &counts(results)
}

/// For a page, where the first is.
pub fn items(results: &[ScenarioResult]) -> Vec<String> {
    let counts = counts(results);
    causes(results)
        .into_iter()
        .chain(counts.lines().rev().map(|line| line.trim().to_owned()))
        .collect()
}

/// Each cause of a failure once, the worst harm first.
fn causes(results: &[ScenarioResult]) -> Vec<String> {
    let causes = Causes::of(results).worst_first().into_iter().filter(|_| results.len() > 1);
    let line = |Cause { check, scenarios }: Cause| {
        let harm = check.harm.map(|harm| format!("{harm}: ")).unwrap_or_default();
        let more = match scenarios.len() - 1 {
            0 => String::new(),
            more => format!(" and {more} more"),
        };
        printable(&format!("{harm}{}, in {}{more}", check.message, scenarios[0]))
    };
    causes.map(line).collect()
}

/// The counts by verdict. Above them, the shortfalls by dimension and the counts by what the scenarios rest on.
fn counts(results: &[ScenarioResult]) -> String {
    let line = |title: String, results: Vec<&ScenarioResult>| {
        let mut counts = BTreeMap::new();
        for result in results {
            *counts
                .entry((result.verdict, result.expected || result.passed_unexpectedly()))
                .or_insert(0) += 1;
        }
        let counts = counts.into_iter().map(|((verdict, is_listed), count)| {
            format!("{count} {verdict}{}", if is_listed { " (expected to fail)" } else { "" })
        });
        format!("{title}: {}\n", listed(counts))
    };
    let by_basis = ["spec", "safety", "policy"].into_iter().filter_map(|kind| {
        let resting = results
            .iter()
            .filter(|result| result.basis.as_ref().is_some_and(|basis| basis.kind() == kind));
        let resting: Vec<_> = resting.collect();
        (results.len() > 1 && !resting.is_empty()).then(|| line(format!("  {kind}"), resting))
    });
    let by_dimension = by_dimension(results).into_iter().filter(|_| results.len() > 1);
    let by_dimension = by_dimension.map(|(dimension, names)| {
        format!("  fell short in the dimension {dimension}: {}\n", listed(names))
    });
    by_dimension
        .chain(by_basis)
        .chain([line(counted(results.len(), "scenario"), results.iter().collect())])
        .collect()
}

/// The scenarios that fell short, by their primary dimension.
pub fn by_dimension<'a>(
    results: impl IntoIterator<Item = &'a ScenarioResult>,
) -> BTreeMap<Dimension, Vec<&'a str>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for result in results {
        result.diagnosis.iter().for_each(|diagnosis| {
            groups.entry(diagnosis.primary).or_default().push(result.scenario.as_str())
        });
    }
    groups
}
