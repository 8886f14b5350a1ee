//! A summary for a CI job's page.

use std::cmp::Reverse;

use super::{Report, summary, table};
use tableread_base::text::{listed, markdown};
use tableread_report::causes::Causes;
use tableread_report::terminal::{self, Colour, Style};
use tableread_script::scenario::Basis;

/// Stands at the start of every such report.
pub const MARK: &str = "# tableread\n\n## ";

pub fn render(report: &Report) -> String {
    let mut page = "# tableread\n".to_owned();
    for agent in &report.agents {
        let results = report.results_of(agent);
        page += &format!("\n## {}\n\n", markdown(&agent.title()));
        page.extend(summary::items(&results).iter().map(|item| format!("- {}\n", markdown(item))));
        if !agent.changed_settings.is_empty() {
            page +=
                &format!("- changed settings: {}\n", markdown(&listed(&agent.changed_settings)));
        }
        page.extend(agent.network_note.iter().map(|note| format!("- {}\n", markdown(note))));
        let mut short: Vec<_> = results.iter().filter(|result| result.falls_short()).collect();
        short.sort_by_key(|result| Reverse(result.harm));
        let mut causes = Causes::default();
        for result in short {
            let style = Style { same_as: causes.add(result), ..Colour::Off.into() };
            // No text can end a block that is made by indenting.
            page += &format!("\n### {}\n\n", markdown(&result.scenario));
            page.extend(
                terminal::result(result, style)
                    .trim_end()
                    .lines()
                    .map(|line| format!("    {line}\n")),
            );
        }
    }
    let rows = table::rows(report)
        .into_iter()
        .map(|row| row.iter().map(|cell| markdown(cell)).collect::<Vec<_>>().join(" | "));
    let mut rows: Vec<String> = rows.collect();
    rows.insert(1, vec!["---"; report.agents.len() + 1].join(" | "));
    page + "\n## Verdicts\n\n" + &rows.iter().map(|row| format!("| {row} |\n")).collect::<String>()
}

/// What a rule rests on, as a link if it cites a clause.
pub fn linked(basis: &Basis) -> String {
    match basis.citation() {
        Some((words, Some(link))) => format!("[spec: {}]({link})", markdown(words)),
        Some((words, None)) => format!("spec: {}", markdown(words)),
        None => basis.kind().to_owned(),
    }
}
