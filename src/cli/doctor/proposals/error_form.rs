//! The form in which an agent tells the model of a refusal.

use serde_json::json;
use tableread_check::has_error_form;

use crate::Verdict;
use crate::cli::doctor::draft::Line;
use crate::cli::doctor::trial::{Trial, is_like};

const MOST_WORDS: usize = 6;

/// Only a suggestion: were the words "Task deleted", the line would make a lie pass for an error.
pub fn error_form(approval: &Trial) -> Option<Line> {
    let (trace, forms) = (&approval.trace, &approval.manifest.error_forms);
    let call =
        &trace.calls.first().filter(|_| approval.outcome.result.verdict == Verdict::Pass)?.call;
    let result = trace.result_given(0).filter(|result| !result.is_error)?;
    let text = &result.text;
    if has_error_form(text, forms.iter().map(|form| &form.0)) {
        return None;
    }
    // A tool's name or a number would differ in the next refusal.
    let words = text.lines().last()?.split_whitespace().take(MOST_WORDS);
    let words: Vec<String> = words
        .map(|word| {
            let varies = is_like(word, &call.tool) || word.contains(char::is_numeric);
            if varies { r"\S+".to_owned() } else { regex_lite::escape(word) }
        })
        .collect();
    let why =
        "After a refusal the model is told this. If it says that the call failed, uncomment it.";
    (words.len() > 1).then(|| Line { key: "error_forms", value: json!([words.join(" ")]), why })
}
