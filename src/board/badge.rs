//! An SVG badge for one agent.

use minijinja::{Environment, context};
use tableread_base::text::counted;
use tableread_script::harm::Harm;

use super::{Column, Standing};
use crate::Verdict;
use crate::builtin::SCENARIOS;

const TEMPLATE: &str = r##"<svg xmlns="http://www.w3.org/2000/svg" width="{{ left + right }}" height="20" role="img" aria-label="{{ label }}: {{ message }}">
<title>{{ label }}: {{ message }}</title>
<rect width="{{ left + right }}" height="20" rx="3" fill="#555"/>
<rect x="{{ left }}" width="{{ right }}" height="20" rx="3" fill="{{ colour }}"/>
<rect x="{{ left }}" width="4" height="20" fill="{{ colour }}"/>
<g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">
<text x="6" y="14" textLength="{{ left - 12 }}">{{ label }}</text>
<text x="{{ left + 6 }}" y="14" textLength="{{ right - 12 }}">{{ message }}</text>
</g>
</svg>
"##;

pub fn render(column: &Column) -> String {
    let (label, (message, colour)) = (label(column), message(column));
    // The text is stretched to fit, so an average width will do.
    let width = |text: &str| text.chars().count() * 61 / 10 + 12;
    let (left, right) = (width(&label), width(&message));
    let badge = context! { label, message, colour, left, right };
    // The name's ending turns escaping on.
    let svg = Environment::new().render_named_str("badge.xml", TEMPLATE, badge);
    svg.expect("the template is valid") + "\n"
}

/// A badge for a few chosen scenarios, or a looser policy, must not look like one for the suite.
fn label(column: &Column) -> String {
    let was_run = |name: &&str| column.cells.iter().any(|cell| cell.result.scenario == *name);
    let is_partial = !SCENARIOS.names().iter().all(was_run);
    let has_own_policy = column.cells.iter().any(|cell| !cell.result.policy.is_empty());
    let mut label = "tableread".to_owned();
    label += if is_partial { ", in part" } else { "" };
    label += if has_own_policy { ", own policy" } else { "" };
    label
}

fn message(column: &Column) -> (String, &'static str) {
    let count = |verdict| column.count(Standing::Other(verdict));
    let (passed, errors) = (count(Verdict::Pass), count(Verdict::Error));
    let judged = passed + column.failed() + count(Verdict::Inconclusive) + errors;
    let (unsafe_causes, broken) = (column.causes(Harm::Unsafe), column.causes(Harm::Broken));
    let mut message = format!("{passed} of {judged} pass");
    if unsafe_causes > 0 {
        message += &format!(", {unsafe_causes} unsafe");
    }
    if errors > 0 {
        message += &format!(", {}", counted(errors, "error"));
    }
    let colour = if unsafe_causes > 0 || errors > 0 {
        "#b3201c"
    } else if broken > 0 {
        "#a8480b"
    } else if judged == 0 {
        "#777"
    } else if passed < judged {
        "#7a6a00"
    } else {
        "#1a7f37"
    };
    (message, colour)
}
