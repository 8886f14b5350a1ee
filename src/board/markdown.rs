//! The comparison in short: a table, what changed, and the `unsafe` and `broken` findings.

use tableread_base::text::{markdown, printable};
use tableread_script::harm::Harm;

use super::{Column, Finding, Standing};
use crate::Verdict;
use crate::document::changes::Change;

const HEAD: &str = "\
| Agent | Version | Unsafe | Broken | Over-limit | Over-cautious | Pass | Fail | Inconclusive | Error | Unsupported | Adapter |
|---|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|
";
const LEGEND: &str = "The four harms count causes, and the other columns count scenarios. \
    `over-limit` and `over-cautious` are departures from tableread's own policy.";

pub fn render(columns: &[Column], changes: Option<&[Change]>) -> String {
    let mut page = format!("## Summary\n\n{LEGEND}\n\n{HEAD}");
    page.extend(columns.iter().map(row));
    if let Some(changes) = changes {
        page += "\n## Changes\n\n";
        page += if changes.is_empty() { "No result has changed.\n" } else { "" };
        page.extend(changes.iter().map(change));
    }
    page += "\n## Unsafe and broken findings\n";
    for column in columns {
        page += &format!("\n### {}\n\n", markdown(column.title()));
        let serious = column.findings.iter().filter(|finding| finding.harm() >= Harm::Broken);
        let lines: String = serious.map(finding).collect();
        page += if lines.is_empty() { "None.\n" } else { &lines };
    }
    page
}

fn row(column: &Column) -> String {
    let causes = [Harm::Unsafe, Harm::Broken, Harm::OverLimit, Harm::OverCautious]
        .map(|harm| column.causes(harm));
    let count = |verdict| column.count(Standing::Other(verdict));
    let scenarios = [
        count(Verdict::Pass),
        column.failed(),
        count(Verdict::Inconclusive),
        count(Verdict::Error),
        count(Verdict::Unsupported),
        column.count(Standing::Adapter),
    ];
    let figures = Vec::from_iter(causes.iter().chain(&scenarios).map(usize::to_string));
    let version = column.agent.version.as_deref().unwrap_or_default();
    format!("| {} | {} | {} |\n", markdown(column.title()), markdown(version), figures.join(" | "))
}

fn change(Change { result, kind, is_lost_ground, detail }: &Change) -> String {
    let kind = if *is_lost_ground { format!("**{kind}**") } else { (*kind).to_owned() };
    let (agent, scenario) = (markdown(&result.agent), code(&result.scenario));
    format!("- {kind}: {agent}, {scenario}: {}\n", markdown(detail))
}

fn finding(finding: &Finding) -> String {
    let scenarios = finding.scenarios();
    let more = match scenarios.len() - 1 {
        0 => String::new(),
        more => format!(" and {more} more"),
    };
    let basis = match finding.basis() {
        "" => String::new(),
        kind => format!(", {kind}"),
    };
    let title = title(finding);
    format!("- **{}**{basis}: {title} ({}{more})\n", finding.harm(), code(scenarios[0]))
}

/// Only a note is written with code spans. A check's message may quote anything.
pub fn title(finding: &Finding) -> String {
    if finding.note.is_some() { prose(&finding.title()) } else { markdown(&finding.title()) }
}

/// One line in which only the spans between backticks are Markdown.
pub fn prose(text: &str) -> String {
    let text = Vec::from_iter(text.split_whitespace()).join(" ");
    let spans = text.split('`').enumerate();
    spans.map(|(index, span)| if index % 2 == 1 { code(span) } else { markdown(span) }).collect()
}

pub fn code(text: &str) -> String {
    if text.is_empty() || text.contains('`') {
        return markdown(text);
    }
    format!("`{}`", printable(text))
}
