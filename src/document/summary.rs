//! The lines that sum up one agent's results.

use std::collections::BTreeMap;

use tableread_base::text::{counted, listed};
use tableread_report::ScenarioResult;
use tableread_script::scenario::Dimension;

/// The counts by verdict. Above them, the shortfalls by dimension and the counts by what the scenarios rest on.
pub fn lines(results: &[ScenarioResult]) -> String {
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
    let by_dimension = by_dimension
        .map(|(dimension, names)| format!("  short in {dimension}: {}\n", listed(names)));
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
